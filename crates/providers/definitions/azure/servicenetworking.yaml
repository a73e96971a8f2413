group: servicenetworking

kinds:
  azurerm_application_load_*: ApplicationLoad*

externalNames:
  azurerm_application_load_balancer:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ServiceNetworking/trafficControllers/{externalName}"
  azurerm_application_load_balancer_frontend:
    argument: name
    id: "{application_load_balancer_id}/frontends/{externalName}"
  azurerm_application_load_balancer_security_policy:
    argument: name
    id: "{application_load_balancer_id}/securityPolicies/{externalName}"
  azurerm_application_load_balancer_subnet_association:
    argument: name
    id: "{application_load_balancer_id}/associations/{externalName}"

references:
  azurerm_application_load_balancer_frontend:
    application_load_balancer_id: azurerm_application_load_balancer.id
  azurerm_application_load_balancer_security_policy:
    application_load_balancer_id: azurerm_application_load_balancer.id
    web_application_firewall_policy_id: azurerm_web_application_firewall_policy.id
  azurerm_application_load_balancer_subnet_association:
    application_load_balancer_id: azurerm_application_load_balancer.id
