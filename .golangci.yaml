version: "2"

linters:
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nilnil
    - nolintlint
    - revive
    - sqlclosecheck
    - unconvert
    - usetesting
  settings:
    misspell:
      ignore-rules: [ete]
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [billet]
