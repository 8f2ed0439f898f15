name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: make test

  command-line-and-hosts:
    strategy:
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: cargo test --locked
      - run: cargo install --locked --path mdbook-plugin
      - run: cargo install --locked --version 0.5.4 mdbook
      - run: python -m pip install . sphinx myst-parser
      - run: termpin check examples
      - run: TERMPIN_RELEASE=2.1.0 mdbook build examples/mdbook
      - run: sphinx-build -W -D termpin_release=2.1.0 examples/sphinx examples/sphinx/_build

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          args: check docs examples
