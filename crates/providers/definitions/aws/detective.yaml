group: detective

kinds:
  aws_detective_*: "*"

references:
  aws_detective_invitation_accepter:
    graph_arn: aws_detective_graph.graph_arn
  aws_detective_member:
    graph_arn: aws_detective_graph.graph_arn
