.PHONY: build test lint

build:
	CGO_ENABLED=0 go build -trimpath -o billet .

test:
	scripts/test

lint:
	golangci-lint run
	go vet ./...
