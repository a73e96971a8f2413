group: mediaconvert

kinds:
  aws_media_convert_queue: Queue

versions:
  aws_media_convert_queue: {cluster: v1beta2}

externalNames:
  aws_media_convert_queue: {argument: name}
