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

	// engine is nil if no engine has the scheme.
	engine *Engine
}

// Engine returns the address's engine, or the zero Engine if none has its scheme.
func (a Address) Engine() Engine {
	if a.engine == nil {
		return Engine{}
	}
	return *a.engine
}

// IsZero reports whether the address is that of an Unusable store.
func (a Address) IsZero() bool { return a.Scheme == "" }

// OnServer reports whether the blog is reached over the network.
func (a Address) OnServer() bool { return a.Engine().Kind == Server }

// InFile reports whether Path is the blog's file.
func (a Address) InFile() bool { return a.Engine().Kind == File }

// InMemory reports whether the blog lasts only as long as its connection.
func (a Address) InMemory() bool { return a.Engine().Kind == Memory }

// DefaultBlog is the blog that a URL without blog= means.
const DefaultBlog = "main"

// URL writes the address out again, with its password.
func (a Address) URL() string {
	text := a.Scheme + ":"
	if a.InFile() {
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

// AbsoluteURL is a URL that means the same store whichever folder billet is started in.
func (a Address) AbsoluteURL() string {
	if a.InFile() {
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

// StableName is the same for all URLs of one blog that differ only in how they sign in.
// Folders are named after it, so its text must never change. To compare addresses, use Same.
func (a Address) StableName() string {
	if a.InFile() {
		a.Path = a.File()
	}
	return fmt.Sprint(a.Scheme, a.Hosts, a.Path, " ", a.Blog)
}

// Database is the name that follows the hosts, or else the engine's default.
func (a Address) Database() string { return cmp.Or(a.Path, a.Engine().Database) }

// Servers returns the hosts, with the usual port added to those that name none.
func (a Address) Servers() []string {
	engine := a.Engine()
	if a.AsksForTLS() && engine.TLSPort != "" {
		return a.HostsOr(engine.TLSPort)
	}
	return a.HostsOr(engine.Port)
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

// PublicURL is the URL to tell others and later runs: from any folder, and without the password.
func (a Address) PublicURL() string {
	a.Password = ""
	return a.AbsoluteURL()
}
