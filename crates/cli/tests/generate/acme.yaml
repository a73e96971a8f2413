# Für die Tests.
provider:
  name: acme
  domain: acme.example.org

externalNames:
  acme_string:
    argument: name
    id: "{zone}/{externalName}"

references:
  acme_widget:
    string_id: acme_string.id

fields:
  acme_widget:
    indexed: [rule]

connection:
  acme_widget:
    url: "https://{namespace}.example.org"
