group: servicecatalogappregistry

kinds:
  aws_servicecatalogappregistry_*: "*"

externalNames:
  aws_servicecatalogappregistry_attribute_group_association:
    fromState: "{application_id},{attribute_group_id}"
    unverified: true
