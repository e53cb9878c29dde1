package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Engine is a kind of database, and the way to open one.
type Engine struct {
	Schemes []string
	// Example is a typical URL.
	Example string
	// Options are those that its URLs may have, beside blog and password_env.
	Options []string
	// Kind says where it keeps a blog. Only a Server takes a host, user or password.
	Kind Kind
	// TLSScheme is the one of the Schemes that asks for TLS, if any.
	TLSScheme string
	// Port and Database are what a URL may leave out. TLSPort is set if TLS has a port of its own.
	Port, TLSPort, Database string
	// CaselessDatabase engines ignore the case of a database's name.
	CaselessDatabase bool
	// SameDatabase, if set, tells whether two addresses name one database. Without
	// it they do if they have the same name for it, and a server in common.
	SameDatabase func(a, b Address) bool
	// PasswordAlone engines can sign in without a user.
	PasswordAlone bool
	// Validate, if set, refuses an address that has a part that Connect couldn't obey. It asks no server.
	Validate func(a Address) error
	// Connect reaches the server and signs in, but creates nothing there.
	Connect func(ctx context.Context, a Address) (Driver, error)
}

// Kind is where an engine keeps a blog.
type Kind int

const (
	// Server engines are reached over the network.
	Server Kind = iota
	// File engines keep a blog in the file that the URL names.
	File
	// Memory engines start a new blog with each connection, and lose it at the end.
	Memory
)

// Engines are the databases that a program was built with.
type Engines []Engine

// Check returns the engine for a URL, or what is wrong with the URL.
func (es Engines) Check(url string) (Engine, Address, error) {
	address, err := es.Parse(url)
	if err != nil {
		return Engine{}, address, err
	}
	if address.engine != nil {
		return *address.engine, address, address.engine.check(address)
	}
	var schemes []string
	for _, engine := range es {
		schemes = append(schemes, engine.Schemes...)
	}
	known := strings.Join(schemes, ", ")
	return Engine{}, address, fmt.Errorf("billet knows no %q stores, only %s", address.Scheme, known)
}

// check refuses what the engine would ignore: a mistyped tls=true must not pass for a plain connection.
func (e Engine) check(a Address) error {
	known := []string{"blog"}
	if e.Kind == Server {
		known = append(known, "password_env")
	}
	known = append(known, e.Options...)
	for _, option := range slices.Sorted(maps.Keys(a.Options)) {
		if !slices.Contains(known, option) {
			return fmt.Errorf("%s has no option %q, only %s", a.Scheme, option, strings.Join(known, ", "))
		}
	}
	if err := cmp.Or(e.checkSignIn(a), a.checkTLS()); err != nil {
		return err
	}
	if e.Validate == nil {
		return nil
	}
	return e.Validate(a)
}

func (e Engine) checkSignIn(a Address) error {
	inURL := a.Password != ""
	inEnv := a.Options.Has("password_env")
	switch {
	case e.Kind != Server && (len(a.Hosts) > 0 || a.User != "" || inURL):
		return fmt.Errorf("a %s store has no host, user or password", a.Scheme)
	case inURL && inEnv:
		return errors.New("the URL has both a password and password_env=, and only one can count")
	case (inURL || inEnv) && a.User == "" && !e.PasswordAlone:
		return fmt.Errorf("a password needs its user, as in %s://USER@HOST", a.Scheme)
	}
	return nil
}

// Dial returns a store that connects when it is first used, and keeps trying
// with each use until it has. Messages call it by name, or else by its URL.
func (es Engines) Dial(name, url string, recovery Recovery) (*Store, error) {
	engine, address, err := es.Check(url)
	if err != nil {
		return nil, &Error{Kind: ErrInvalid, Store: cmp.Or(name, "store"), Reason: err.Error(), Next: "correct the URL"}
	}
	s := newStore(cmp.Or(name, address.String()), engine, address, recovery)
	s.engines = es
	return s, nil
}

// Unusable returns a store whose every call fails with the error that Dial returned.
// It lets a program start although its settings have a bad URL.
func Unusable(name string, reason error) *Store {
	if _, ok := errors.AsType[*Error](reason); !ok {
		reason = Refusal(ErrInvalid, reason)
	}
	engine := Engine{Connect: func(context.Context, Address) (Driver, error) { return nil, reason }}
	return newStore(name, engine, Address{}, func(ctx context.Context, s *Store) error {
		_, err := s.ready(ctx)
		return err
	})
}

// Open returns a store that is connected and ready.
func (es Engines) Open(ctx context.Context, name, url string, recovery Recovery) (*Store, error) {
	s, err := es.Dial(name, url, recovery)
	if err != nil {
		return nil, err
	}
	if _, err := s.ready(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Probe tells what answers at a URL, and how quickly, without creating a blog there.
func (es Engines) Probe(ctx context.Context, name, url string) (info Info, latency time.Duration, err error) {
	s, err := es.Dial(name, url, nil) // it never becomes ready, and so recovers nothing
	if err != nil {
		return info, 0, err
	}
	driver, err := s.connect(ctx)
	if err != nil {
		return info, 0, err
	}
	defer driver.Close()
	info, err = s.describe(ctx, driver)
	return info, s.Latency(), err
}
