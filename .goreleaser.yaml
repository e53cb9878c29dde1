version: 2
project_name: billet

before:
  hooks:
    - make extras

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - LICENSE
      - CHANGELOG.md
      - docs
      - src: build/*
        dst: extras
        strip_parent: true

nfpms:
  - formats: [deb]
    description: A blog that you write and read in the terminal
    maintainer: The billet authors
    license: MIT
    section: text
    suggests: [hunspell]
    contents:
      - { src: build/billet.1.gz, dst: /usr/share/man/man1/billet.1.gz }
      - { src: build/billet.bash, dst: /usr/share/bash-completion/completions/billet }
      - { src: build/billet.zsh, dst: /usr/share/zsh/vendor-completions/_billet }
      - { src: build/billet.fish, dst: /usr/share/fish/vendor_completions.d/billet.fish }
      - { src: LICENSE, dst: /usr/share/doc/billet/copyright }

changelog:
  disable: true
