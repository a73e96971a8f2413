group: videoindexer

kinds:
  azurerm_video_indexer_*: "*"
