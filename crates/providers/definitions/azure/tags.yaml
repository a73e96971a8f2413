format: 1

refusedTags:
  keys:
    '.*[<>%&\\?/].*': holds one of `<>%&\?/`, which Azure does not take
    ".{513,}": is longer than 512 characters
  values:
    ".{257,}": is longer than 256 characters

lifecycle:
  "*": {tagField: tags, tagKeysIgnoreCase: true}
