group: location

kinds:
  aws_location_*: "*"

plurals:
  aws_location_place_index: placeindices

versions:
  aws_location_place_index: {cluster: v1beta2}

externalNames:
  aws_location_geofence_collection: {argument: collection_name}
  aws_location_place_index: {argument: index_name}
  aws_location_route_calculator: {argument: calculator_name}
  aws_location_tracker: {argument: tracker_name}

references:
  aws_location_geofence_collection:
    kms_key_id: aws_kms_key
  aws_location_tracker:
    kms_key_id: aws_kms_key
  aws_location_tracker_association:
    consumer_arn: aws_location_geofence_collection.collection_arn
    tracker_name: aws_location_tracker
