group: confidentialledger

kinds:
  azurerm_confidential_ledger: Ledger

externalNames:
  azurerm_confidential_ledger:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ConfidentialLedger/ledgers/{externalName}"
