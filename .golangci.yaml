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
    staticcheck:
      # The defaults, less QF1008: naming an embedded part often reads better.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [billet]
