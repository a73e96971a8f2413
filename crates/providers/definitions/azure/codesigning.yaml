group: codesigning

kinds:
  azurerm_trusted_signing_*: "*"
