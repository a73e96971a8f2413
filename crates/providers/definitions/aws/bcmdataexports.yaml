group: bcmdataexports

kinds:
  aws_bcmdataexports_*: "*"
