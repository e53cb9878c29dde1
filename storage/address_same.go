package storage

import (
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Same reports whether two addresses name one blog, however they sign in and whether or not they use TLS.
// It asks no server, so two names of one host are two hosts. Each memory: store is a blog of its own.
func (a Address) Same(b Address) bool {
	if a.kind() != b.kind() || a.Blog != b.Blog {
		return false
	}
	switch a.kind() {
	case "memory":
		return false
	case fileScheme:
		return sameFile(a.File(), b.File())
	case "dynamodb":
		sameRegion := a.Options.Get("region") == b.Options.Get("region")
		// Two profiles may be two accounts.
		if a.Options.Has("profile") && b.Options.Has("profile") && a.Options.Get("profile") != b.Options.Get("profile") {
			return false
		}
		return slices.Equal(a.Hosts, b.Hosts) && sameRegion && a.plainEndpoint() == b.plainEndpoint()
	}
	if a.plainDatabase() != b.plainDatabase() || a.Options.Get("master") != b.Options.Get("master") {
		return false
	}
	// The hosts of a URL are of one cluster, so one in common is enough.
	others := b.plainServers()
	return slices.ContainsFunc(a.plainServers(), func(server string) bool { return slices.Contains(others, server) })
}

// kind is the scheme, less its request for TLS.
func (a Address) kind() string {
	if a.Scheme == "rediss" {
		return "redis"
	}
	return a.Scheme
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// The plain forms are one spelling for all that mean the same.

func (a Address) plainDatabase() string {
	switch a.kind() {
	case "redis":
		return strings.TrimLeft(a.Database(), "0")
	case "cassandra", "neo4j":
		return strings.ToLower(a.Database())
	}
	return a.Database()
}

func (a Address) plainServers() []string {
	usual := defaults[a.Scheme]
	servers := a.Servers()
	for i, server := range servers {
		parsed := url.URL{Host: server}
		port := parsed.Port()
		if port == usual.tlsPort {
			port = usual.port
		}
		servers[i] = net.JoinHostPort(plainHost(parsed.Hostname()), port)
	}
	return servers
}

func (a Address) plainEndpoint() string {
	text := a.Options.Get("endpoint")
	endpoint, err := url.Parse(text)
	if err != nil {
		return text
	}
	port := endpoint.Port()
	if port == "80" || port == "443" {
		port = ""
	}
	return net.JoinHostPort(plainHost(endpoint.Hostname()), port) + strings.TrimSuffix(endpoint.Path, "/")
}

func plainHost(name string) string {
	if name == "127.0.0.1" || name == "::1" {
		return "localhost"
	}
	return strings.TrimSuffix(strings.ToLower(name), ".")
}
