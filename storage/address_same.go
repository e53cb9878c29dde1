package storage

import (
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Same reports whether two addresses name one blog, however they sign in and whether or not they use TLS.
// It asks no server, so two names of one host are two hosts. Each store in memory is a blog of its own.
func (a Address) Same(b Address) bool {
	engine := a.Engine()
	sameEngine := a.Scheme == b.Scheme || slices.Contains(engine.Schemes, b.Scheme)
	switch {
	case !sameEngine || a.Blog != b.Blog || a.InMemory():
		return false
	case a.InFile():
		return sameFile(a.File(), b.File())
	case engine.SameDatabase != nil:
		return engine.SameDatabase(a, b)
	}
	sameName := a.Database() == b.Database() || engine.CaselessDatabase && strings.EqualFold(a.Database(), b.Database())
	return sameName && ShareServer(a.serversWithoutTLS(), b.serversWithoutTLS())
}

// serversWithoutTLS is Servers, with the engine's usual port in place of its port for TLS.
func (a Address) serversWithoutTLS() []string {
	engine := a.Engine()
	servers := a.Servers()
	for i, server := range servers {
		if host, found := strings.CutSuffix(server, ":"+engine.TLSPort); found {
			servers[i] = host + ":" + engine.Port
		}
	}
	return servers
}

// ShareServer reports whether two lists of HOST:PORT have a server in common.
// The hosts of a URL are of one cluster, so one is enough.
func ShareServer(first, second []string) bool {
	for _, a := range first {
		for _, b := range second {
			if canonicalServer(a) == canonicalServer(b) {
				return true
			}
		}
	}
	return false
}

// canonicalServer is one spelling for all that mean the same HOST:PORT.
func canonicalServer(server string) string {
	parsed := url.URL{Host: server}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	if host == "127.0.0.1" || host == "::1" {
		host = "localhost"
	}
	return net.JoinHostPort(host, parsed.Port())
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Is reports whether a URL names the same blog.
func (a Address) Is(url string) bool {
	other, err := Engines{a.Engine()}.Parse(url)
	return err == nil && a.Same(other)
}
