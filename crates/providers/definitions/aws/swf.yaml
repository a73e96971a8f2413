group: swf

kinds:
  aws_swf_domain: Domain

externalNames:
  aws_swf_domain: {argument: name}
