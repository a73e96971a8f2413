group: mediapackagev2

kinds:
  aws_media_packagev2_*: "*"

externalNames:
  aws_media_packagev2_channel_group:
    fromState: "{arn}"
    unverified: true
