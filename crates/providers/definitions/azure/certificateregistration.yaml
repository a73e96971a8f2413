group: certificateregistration

kinds:
  azurerm_app_service_certificate_order: AppServiceCertificateOrder

externalNames:
  azurerm_app_service_certificate_order:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.CertificateRegistration/certificateOrders/{externalName}"
