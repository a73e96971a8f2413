group: oam

kinds:
  aws_oam_*: "*"
