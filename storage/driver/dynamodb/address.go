package dynamodb

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"

	"billet/storage"
)

func validate(a storage.Address) error {
	if len(a.Hosts) != 1 || strings.Contains(a.Hosts[0], ":") || a.Path != "" {
		return errors.New("the URL names one table, as dynamodb://billet does, and endpoint= names a server")
	}
	if !a.Options.Has("endpoint") {
		return nil
	}
	endpoint, err := url.Parse(a.Options.Get("endpoint"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return errors.New("endpoint= must look like https://example.org or http://localhost:8000")
	}
	if endpoint.User != nil || endpoint.RawQuery != "" || endpoint.Fragment != "" {
		return errors.New("endpoint= takes no user, options or #fragment")
	}
	return nil
}

func sameTable(a, b storage.Address) bool {
	// Two profiles may be two accounts.
	bothHaveProfiles := a.Options.Has("profile") && b.Options.Has("profile")
	if bothHaveProfiles && a.Options.Get("profile") != b.Options.Get("profile") {
		return false
	}
	return slices.Equal(a.Hosts, b.Hosts) && a.Options.Get("region") == b.Options.Get("region") &&
		sameEndpoint(a.Options.Get("endpoint"), b.Options.Get("endpoint"))
}

func sameEndpoint(first, second string) bool {
	a, firstErr := url.Parse(first)
	b, secondErr := url.Parse(second)
	if firstErr != nil || secondErr != nil {
		return first == second
	}
	samePath := strings.TrimSuffix(a.Path, "/") == strings.TrimSuffix(b.Path, "/")
	return samePath && storage.ShareServer([]string{serverOf(a)}, []string{serverOf(b)})
}

// serverOf returns HOST:PORT, without the port if it is the usual one of HTTP or HTTPS.
func serverOf(endpoint *url.URL) string {
	port := endpoint.Port()
	if port == "80" || port == "443" {
		port = ""
	}
	return net.JoinHostPort(endpoint.Hostname(), port)
}
