group: mediapackage

kinds:
  aws_media_package_channel: Channel
