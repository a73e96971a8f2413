group: vpc

kinds:
  aws_vpc_network_performance_metric_subscription: NetworkPerformanceMetricSubscription
