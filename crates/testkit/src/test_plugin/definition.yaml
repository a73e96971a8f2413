format: 1

provider:
  name: test
  typePrefix: test_
  domain: test.jetbridge.io

lifecycle:
  "*":
    tags: tags
