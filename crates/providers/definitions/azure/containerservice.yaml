group: containerservice

kinds:
  azurerm_kubernetes_*: Kubernetes*

versions:
  azurerm_kubernetes_cluster: {cluster: v1beta2}
  azurerm_kubernetes_cluster_node_pool: {cluster: v1beta2}
  azurerm_kubernetes_fleet_manager: {cluster: v1beta2}

externalNames:
  azurerm_kubernetes_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerService/managedClusters/{externalName}"
  azurerm_kubernetes_cluster_extension:
    argument: name
    id: "{cluster_id}/providers/Microsoft.KubernetesConfiguration/extensions/{externalName}"
  azurerm_kubernetes_cluster_node_pool:
    argument: name
    id: "{kubernetes_cluster_id}/agentPools/{externalName}"
  azurerm_kubernetes_fleet_manager:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerService/fleets/{externalName}"

references:
  azurerm_kubernetes_cluster:
    aci_connector_linux.subnet_name: azurerm_subnet
    default_node_pool.pod_subnet_id: azurerm_subnet.id
    default_node_pool.vnet_subnet_id: azurerm_subnet.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    private_dns_zone_id: azurerm_private_dns_zone.id
  azurerm_kubernetes_cluster_extension:
    cluster_id: azurerm_kubernetes_cluster.id
  azurerm_kubernetes_cluster_node_pool:
    kubernetes_cluster_id: azurerm_kubernetes_cluster.id
    pod_subnet_id: azurerm_subnet.id
    vnet_subnet_id: azurerm_subnet.id

connection:
  azurerm_kubernetes_cluster:
    kubeconfig: "{kube_config_raw}"
    kubeconfig.clustercacertificate: "{base64:kube_config.0.cluster_ca_certificate}"
    kubeconfig.clientcertificate: "{base64:kube_config.0.client_certificate}"
    kubeconfig.clientkey: "{base64:kube_config.0.client_key}"
