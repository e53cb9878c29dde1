name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # The test servers come from Debian's packages, among others.
    container:
      image: golang:1.26-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: apt-get update -qq && apt-get install -y -qq bzip2
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
        env:
          GOTOOLCHAIN: auto

  vulnerabilities:
    runs-on: ubuntu-latest
    steps:
      - uses: golang/govulncheck-action@v1
        with:
          go-version-input: "1.26"
          check-latest: true
