group: s3outposts

kinds:
  aws_s3outposts_*: "*"
