group: kinesisvideo

kinds:
  aws_kinesis_video_stream: Stream

references:
  aws_kinesis_video_stream:
    kms_key_id: aws_kms_key
