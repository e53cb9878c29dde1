version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilnil
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    # Imports run down the list in docs/architecture.md. Tests may reach anywhere.
    depguard:
      rules:
        model:
          files: ["${base-path}/model/**", "!$test"]
          deny: [{pkg: billet/storage}, {pkg: billet/internal}, {pkg: billet/ui}, {pkg: billet/cmd}]
        storage:
          files: ["${base-path}/storage/**", "!$test"]
          deny: [{pkg: billet/internal}, {pkg: billet/ui}, {pkg: billet/cmd}]
        store:
          files: ["${base-path}/storage/*.go", "!$test"]
          deny: [{pkg: billet/storage/}]
        drivers:
          files: ["${base-path}/storage/driver/**", "!$test"]
          deny: [{pkg: billet/storage/blog}, {pkg: billet/storage/change}, {pkg: billet/storage/migrate}]
        only-main-names-a-driver:
          files: ["${base-path}/*/**", "!${base-path}/storage/driver/**", "!${base-path}/storage/storagetest/**", "!$test"]
          deny: [{pkg: billet/storage/driver}]
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny: [{pkg: billet/ui}, {pkg: billet/cmd}]
        ui:
          files: ["${base-path}/ui/**", "!$test"]
          deny: [{pkg: billet/cmd}]
        only-the-root-names-a-screen:
          files: ["${base-path}/ui/*/**", "!$test"]
          deny: [{pkg: billet/ui$}, {pkg: billet/ui/screens/}]
        below-widgets:
          files: ["${base-path}/ui/{screen,keys,text,theme}/**", "!$test"]
          deny: [{pkg: billet/ui/widgets}]
    errcheck:
      # It returns the error that it has just checked.
      exclude-functions: [(*billet/storage/storagetest.fixture).fails]
    gocritic:
      # A side effect gets a line of its own, not the header of an if.
      enabled-checks: [initClause]
    staticcheck:
      # The defaults, less QF1008: naming an embedded part often reads better.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports, golines]
  settings:
    goimports:
      local-prefixes: [billet]
    golines:
      max-len: 120
      tab-len: 4
      chain-split-dots: false
      reformat-tags: false

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
