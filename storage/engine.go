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
	// Embedded engines have no server, and so take no host, user or password.
	Embedded bool
	// PasswordAlone engines can sign in without a user.
	PasswordAlone bool
	// Validate, if set, refuses an address that has a part that Connect couldn't obey. It asks no server.
	Validate func(a Address) error
	// Connect reaches the server and signs in, but creates nothing there.
	Connect func(ctx context.Context, a Address) (Driver, error)
}

// Engines are the databases that a program was built with.
type Engines []Engine

// Check returns the engine for a URL, or what is wrong with the URL.
func (es Engines) Check(url string) (Engine, Address, error) {
	address, err := ParseAddress(url)
	if err != nil {
		return Engine{}, address, err
	}
	var schemes []string
	for _, engine := range es {
		if slices.Contains(engine.Schemes, address.Scheme) {
			return engine, address, engine.check(address)
		}
		schemes = append(schemes, engine.Schemes...)
	}
	return Engine{}, address, fmt.Errorf("billet knows no %q stores, only %s", address.Scheme, strings.Join(schemes, ", "))
}

// check refuses what the engine would ignore: a mistyped tls=true must not pass for a plain connection.
func (e Engine) check(a Address) error {
	known := []string{"blog"}
	if !e.Embedded {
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
	typed, named := a.Password != "", a.Options.Has("password_env")
	switch {
	case e.Embedded && (len(a.Hosts) > 0 || a.User != "" || typed):
		return fmt.Errorf("a %s store has no host, user or password", a.Scheme)
	case typed && named:
		return errors.New("the URL has both a password and password_env=, and only one can count")
	case (typed || named) && a.User == "" && !e.PasswordAlone:
		return fmt.Errorf("a password needs its user, as in %s://USER@HOST", a.Scheme)
	}
	return nil
}

// Dial returns a store that connects when it is first used, and keeps trying
// with each use until it has. Messages call it by name, or else by its URL.
func (es Engines) Dial(name, url string) (*Store, error) {
	engine, address, err := es.Check(url)
	if err != nil {
		return nil, &Error{Kind: ErrInvalid, Store: cmp.Or(name, "store"), Reason: err.Error(), Next: "correct the URL"}
	}
	s := newStore(cmp.Or(name, address.String()), engine, address)
	s.engines = es
	return s, nil
}

// Unusable returns a store that only ever fails, for the reason that Dial did.
// It lets a program start whose settings name a store that can't be.
func Unusable(name string, reason error) *Store {
	if _, ok := errors.AsType[*Error](reason); !ok {
		reason = Refusal(ErrInvalid, reason)
	}
	return newStore(name, Engine{Connect: func(context.Context, Address) (Driver, error) { return nil, reason }}, Address{})
}

// Open returns a store that is connected and ready.
func (es Engines) Open(ctx context.Context, name, url string) (*Store, error) {
	s, err := es.Dial(name, url)
	if err == nil {
		_, err = s.ready(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Probe tells what answers at a URL, and how quickly, without creating a blog there.
func (es Engines) Probe(ctx context.Context, name, url string) (info Info, latency time.Duration, err error) {
	s, err := es.Dial(name, url)
	if err != nil {
		return info, 0, err
	}
	driver, err := s.connect(ctx)
	if err != nil {
		return info, 0, err
	}
	defer driver.Close()
	err = s.timed(ctx, readTime, func(ctx context.Context) (err error) {
		info, err = driver.Describe(ctx)
		return err
	})
	return info, s.Latency(), err
}
