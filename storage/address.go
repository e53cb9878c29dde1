package storage

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Address is a store's URL, taken apart. net/url alone won't do: it has no
// lists of hosts, and its errors quote the password.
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

// TLSOptions are the options that Address.TLS reads.
var TLSOptions = []string{"tls", "ca", "cert", "key"}

var (
	urlPattern  = regexp.MustCompile(`(?s)^([A-Za-z][A-Za-z0-9+]+):(//(?:(.*)@)?([^/?]*)/?)?(.*?)(?:\?(\w+=.*))?$`)
	filePattern = regexp.MustCompile(`(?s)^((?i:sqlite)):(//)?()()(.*?)(?:\?(\w+=.*))?$`)
	hostPattern = regexp.MustCompile(`^(\[[0-9A-Fa-f:.]+\]|[\w.-]+)(:\d{1,5})?$`)
	blogPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)
)

// IsURL tells a store's URL from its name.
func IsURL(text string) bool { return strings.Contains(text, ":") }

// ParseAddress reads a store's URL.
func ParseAddress(text string) (Address, error) {
	text = strings.TrimSpace(text)
	part := filePattern.FindStringSubmatch(text)
	if part == nil {
		part = urlPattern.FindStringSubmatch(text)
		if part == nil || part[2] == "" && part[5] != "" {
			return Address{}, errors.New("that isn't a store's URL, such as sqlite:blog.db or redis://localhost")
		}
	}
	a := Address{Scheme: strings.ToLower(part[1]), Path: part[5]}
	user, password, _ := strings.Cut(part[3], ":")
	var userErr, passwordErr, optionsErr error
	a.User, userErr = url.PathUnescape(user)
	a.Password, passwordErr = url.PathUnescape(password)
	a.Options, optionsErr = url.ParseQuery(part[6])
	if cmp.Or(userErr, passwordErr, optionsErr) != nil {
		return Address{}, errors.New("the URL has a stray % or ;, which must be written %25 or %3B")
	}
	for host := range strings.FieldsFuncSeq(part[4], func(r rune) bool { return r == ',' }) {
		if !hostPattern.MatchString(host) {
			return Address{}, errors.New("the URL's host must look like example.org or example.org:1234")
		}
		a.Hosts = append(a.Hosts, host)
	}
	if a.Options.Has("password") {
		return Address{}, errors.New("a password goes before the host, as in user:password@host, or in the variable that password_env= names")
	}
	if a.Blog = cmp.Or(a.Options.Get("blog"), DefaultBlog); !blogPattern.MatchString(a.Blog) {
		return Address{}, errors.New("a blog's name is up to 40 of a-z, 0-9, - and _")
	}
	return a, nil
}

// URL writes the address out again, with its password.
func (a Address) URL() string {
	text := a.Scheme + ":"
	if len(a.Hosts) > 0 {
		text += "//"
		if a.Password != "" {
			text += url.UserPassword(a.User, a.Password).String() + "@"
		} else if a.User != "" {
			text += url.User(a.User).String() + "@"
		}
		if text += strings.Join(a.Hosts, ","); a.Path != "" {
			text += "/"
		}
	}
	text += a.Path
	options := url.Values{}
	for name, values := range a.Options {
		options[name] = values
	}
	if options.Set("blog", a.Blog); a.Blog == DefaultBlog {
		options.Del("blog")
	}
	if len(options) > 0 {
		text += "?" + strings.NewReplacer("%2F", "/", "%3A", ":").Replace(options.Encode())
	}
	return text
}

// String is the URL without its password.
func (a Address) String() string {
	a.Password = ""
	return a.URL()
}

// File is Path as an absolute file name, with ~ standing for the home folder.
func (a Address) File() string {
	path := a.Path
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
	if a.Scheme == "sqlite" {
		a.Path = a.File()
	}
	return a.URL()
}

// Identity is the same for all URLs of one blog that differ only in how they sign in.
func (a Address) Identity() string {
	if a.Scheme == "sqlite" {
		a.Path = a.File()
	}
	return fmt.Sprint(a.Scheme, a.Hosts, a.Path, " ", a.Blog)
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

// TLS returns how to verify the server, or nil for a plain connection. Naming
// a certificate turns TLS on, and nothing turns verification off.
func (a Address) TLS(always bool) (*tls.Config, error) {
	on, ca, cert := a.Options.Get("tls"), a.Options.Get("ca"), a.Options.Get("cert")
	if on != "" && on != "true" && on != "false" {
		return nil, Refusal(ErrInvalid, errors.New("tls is true or false"))
	}
	if !always && on != "true" && ca == "" && cert == "" {
		return nil, nil //nolint:nilnil // no TLS is what a nil *tls.Config means to every client
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if ca != "" {
		pem, err := os.ReadFile(ca)
		if err != nil {
			return nil, Refusal(ErrInvalid, err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, Refusal(ErrInvalid, fmt.Errorf("%s holds no PEM certificate", ca))
		}
	}
	if cert != "" {
		pair, err := tls.LoadX509KeyPair(cert, cmp.Or(a.Options.Get("key"), cert))
		if err != nil {
			return nil, Refusal(ErrInvalid, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
