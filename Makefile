.PHONY: build test lint docs faults bench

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

# The tests of faults and moves at their full size.
faults:
	BILLET_FAULTS=1 scripts/test -v ./e2e ./ui

bench:
	scripts/bench
