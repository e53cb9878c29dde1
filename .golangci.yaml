version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nilnil
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    errcheck:
      # It returns the error that it has just checked.
      exclude-functions: [(*billet/storage/storagetest.fixture).fails]
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [billet]
