group: pinpointsmsvoicev2

kinds:
  aws_pinpointsmsvoicev2_*: "*"
