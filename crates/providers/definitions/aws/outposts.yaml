group: outposts

kinds:
  aws_outposts_*: "*"

externalNames:
  aws_outposts_capacity_task:
    fromState: "{capacity_task_id}"
    unverified: true
