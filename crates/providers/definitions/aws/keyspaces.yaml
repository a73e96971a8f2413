group: keyspaces

kinds:
  aws_keyspaces_*: "*"

versions:
  aws_keyspaces_table: {cluster: v1beta2}

externalNames:
  aws_keyspaces_keyspace: {argument: name}

references:
  aws_keyspaces_table:
    keyspace_name: aws_keyspaces_keyspace
