group: account

kinds:
  aws_account_*: "*"

externalNames:
  aws_account_alternate_contact: {id: "{alternate_contact_type}"}
  aws_account_region: {id: "{region_name}"}
