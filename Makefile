.PHONY: build test lint docs extras faults bench

build:
	CGO_ENABLED=0 go build -trimpath -o billet .

# Every test, with the race detector, on real servers.
test:
	scripts/test

lint:
	golangci-lint run
	go vet ./...

# The lists of keys and commands.
docs:
	go test -run TestTheDocsAreCurrent . -update

# The man page and completions that go in a package.
extras: build
	mkdir -p build
	./billet manual man | gzip -9n >build/billet.1.gz
	for shell in bash zsh fish; do ./billet completion $$shell >build/billet.$$shell; done
	./billet completion powershell >build/billet.ps1

# The tests of faults and moves at their full size.
faults:
	BILLET_FAULTS=1 scripts/test -v ./e2e ./ui ./storage/...

bench:
	scripts/bench
