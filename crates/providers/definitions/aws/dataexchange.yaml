group: dataexchange

kinds:
  aws_dataexchange_*: "*"

references:
  aws_dataexchange_revision:
    data_set_id: aws_dataexchange_data_set.id
