group: appmesh

kinds:
  aws_appmesh_*: "*"

versions:
  aws_appmesh_gateway_route: {cluster: v1beta2}
  aws_appmesh_mesh: {cluster: v1beta2}
  aws_appmesh_route: {cluster: v1beta2}
  aws_appmesh_virtual_gateway: {cluster: v1beta2}
  aws_appmesh_virtual_node: {cluster: v1beta2}
  aws_appmesh_virtual_router: {cluster: v1beta2}
  aws_appmesh_virtual_service: {cluster: v1beta2}

externalNames:
  aws_appmesh_mesh: {argument: name}

references:
  aws_appmesh_gateway_route:
    spec.http_route.action.target.virtual_service.virtual_service_name: aws_appmesh_virtual_service.name
    virtual_gateway_name: aws_appmesh_virtual_gateway.name
  aws_appmesh_route:
    mesh_name: aws_appmesh_mesh.id
    spec.http_route.action.weighted_target.virtual_node: aws_appmesh_virtual_node.name
    spec.tcp_route.action.weighted_target.virtual_node: aws_appmesh_virtual_node.name
    virtual_router_name: aws_appmesh_virtual_router.name
  aws_appmesh_virtual_gateway:
    spec.listener.tls.certificate.acm.certificate_arn: aws_acm_certificate.arn
  aws_appmesh_virtual_node:
    mesh_name: aws_appmesh_mesh.id
    spec.service_discovery.aws_cloud_map.namespace_name: aws_service_discovery_http_namespace.name
  aws_appmesh_virtual_router:
    mesh_name: aws_appmesh_mesh.id
  aws_appmesh_virtual_service:
    mesh_name: aws_appmesh_mesh.id
    spec.provider.virtual_node.virtual_node_name: aws_appmesh_virtual_node.name
    spec.provider.virtual_router.virtual_router_name: aws_appmesh_virtual_router.name
