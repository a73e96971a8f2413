group: savingsplans

kinds:
  aws_savingsplans_*: "*"

externalNames:
  aws_savingsplans_savings_plan:
    fromState: "{savings_plan_id}"
    unverified: true
