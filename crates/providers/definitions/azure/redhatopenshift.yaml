group: redhatopenshift

kinds:
  azurerm_redhat_openshift_*: "*"
