package storage

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Address is a store's URL, taken apart.
type Address struct {
	Scheme         string
	Hosts          []string
	User, Password string
	// Path is a file, or what follows the hosts.
	Path    string
	Blog    string
	Options url.Values
}

// DefaultBlog is the blog that a URL without blog= means.
const DefaultBlog = "main"

// fileScheme is that of the URLs that name a file, and no server.
const fileScheme = "sqlite"

// defaults are what the URLs of each scheme may leave out.
var defaults = map[string]struct{ port, tlsPort, database string }{
	"redis":     {port: "6379", database: "0"},
	"rediss":    {port: "6379", database: "0"},
	"cassandra": {port: "9042", database: "billet"},
	"mysql":     {port: "3306", database: "billet"},
	"mongodb":   {port: "27017", database: "billet"},
	"couchdb":   {port: "5984", tlsPort: "6984", database: "billet"},
	"neo4j":     {port: "7474", tlsPort: "7473", database: "neo4j"},
}

const sentinelPort = "26379"

// URL writes the address out again, with its password.
func (a Address) URL() string {
	text := a.Scheme + ":"
	if a.Scheme == fileScheme {
		text += a.Path
	} else if server := a.server(); server != "" {
		text += "//" + server
	}
	options := url.Values{}
	maps.Copy(options, a.Options)
	options.Del("blog")
	if a.Blog != DefaultBlog {
		options.Set("blog", a.Blog)
	}
	if len(options) > 0 {
		text += "?" + strings.NewReplacer("%2F", "/", "%3A", ":").Replace(options.Encode())
	}
	return text
}

// server is the part of the URL between // and the options.
func (a Address) server() string {
	text := strings.Join(a.Hosts, ",")
	if a.Password != "" {
		text = url.UserPassword(a.User, a.Password).String() + "@" + text
	} else if a.User != "" {
		text = url.User(a.User).String() + "@" + text
	}
	if a.Path != "" {
		text += "/" + escapePath.Replace(a.Path)
	}
	return text
}

// String is the URL without its password.
func (a Address) String() string {
	a.Password = ""
	return a.URL()
}

// File is Path as an absolute file name, with ~ standing for the home folder.
func (a Address) File() string { return absolutePath(a.Path) }

func absolutePath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = home + path[1:]
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Anywhere is a URL that means the same store whichever folder billet is started in.
func (a Address) Anywhere() string {
	if a.Scheme == fileScheme {
		a.Path = a.File()
	}
	a.Options = maps.Clone(a.Options)
	for _, option := range certificateOptions {
		if a.Options.Has(option) {
			a.Options.Set(option, absolutePath(a.Options.Get(option)))
		}
	}
	return a.URL()
}

// Identity is the same for all URLs of one blog that differ only in how they sign in.
// Folders are named after it, so its text must never change. To compare addresses, use Same.
func (a Address) Identity() string {
	if a.Scheme == fileScheme {
		a.Path = a.File()
	}
	return fmt.Sprint(a.Scheme, a.Hosts, a.Path, " ", a.Blog)
}

// Database is what follows the hosts, or else what that is by default.
func (a Address) Database() string { return cmp.Or(a.Path, defaults[a.Scheme].database) }

// Servers returns the hosts, with the usual port added to those that name none.
func (a Address) Servers() []string {
	usual := defaults[a.Scheme]
	switch {
	case a.Options.Has("master"):
		return a.HostsOr(sentinelPort)
	case a.AsksForTLS():
		return a.HostsOr(cmp.Or(usual.tlsPort, usual.port))
	}
	return a.HostsOr(usual.port)
}

// HostsOr returns the hosts, with the port added to those that name none.
func (a Address) HostsOr(port string) []string {
	hosts := []string{}
	for _, host := range a.Hosts {
		if _, _, err := net.SplitHostPort(host); err != nil {
			host += ":" + port
		}
		hosts = append(hosts, host)
	}
	if len(hosts) == 0 {
		return []string{"localhost:" + port}
	}
	return hosts
}

// Secret returns the value of the environment variable that an option names.
func (a Address) Secret(option string) (string, error) {
	name := a.Options.Get(option)
	secret, ok := os.LookupEnv(name)
	if name != "" && !ok {
		return "", Refusal(ErrDenied, fmt.Errorf("the variable that %s names isn't set", option))
	}
	return secret, nil
}
