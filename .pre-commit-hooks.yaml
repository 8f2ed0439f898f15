# A change to a table, an included file, a header or the config can fail a page that did not change.
# So each hook looks at the whole project, which is quick.
- id: termpin-check
  name: termpin check
  description: Report unknown words in the docs.
  entry: termpin check --format short
  language: python
  files: .
  pass_filenames: false

- id: termpin-pin
  name: termpin pin --check
  description: Report links that are not pinned to the release. It passes where no release is named.
  entry: termpin pin --check --if-release --format short
  language: python
  files: .
  pass_filenames: false
