group: gamelift

kinds:
  aws_gamelift_*: "*"

plurals:
  aws_gamelift_fleet: fleet

versions:
  aws_gamelift_alias: {cluster: v1beta2}
  aws_gamelift_build: {cluster: v1beta2}
  aws_gamelift_fleet: {cluster: v1beta2}
  aws_gamelift_script: {cluster: v1beta2}

externalNames:
  aws_gamelift_game_session_queue: {argument: name}

references:
  aws_gamelift_build:
    storage_location.bucket: aws_s3_bucket
    storage_location.key: aws_s3_object.key
  aws_gamelift_fleet:
    build_id: aws_gamelift_build
    instance_role_arn: aws_iam_role.arn
  aws_gamelift_game_session_queue:
    destinations: aws_gamelift_fleet.arn
    notification_target: aws_sns_topic.arn
  aws_gamelift_script:
    storage_location.bucket: aws_s3_bucket
    storage_location.key: aws_s3_object.key

fields:
  aws_gamelift_script:
    localAccess: [zip_file]
