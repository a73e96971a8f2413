group: rekognition

kinds:
  aws_rekognition_*: "*"

externalNames:
  aws_rekognition_stream_processor:
    fromState: "{arn}"
    unverified: true
