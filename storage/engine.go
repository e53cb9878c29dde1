package storage

import (
	"cmp"
	"context"
	"fmt"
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
		if schemes = append(schemes, engine.Schemes...); !slices.Contains(engine.Schemes, address.Scheme) {
			continue
		}
		// A mistyped tls=true must not pass for a plain connection.
		known := append([]string{"blog", "password_env"}, engine.Options...)
		for option := range address.Options {
			if !slices.Contains(known, option) {
				return engine, address, fmt.Errorf("%s has no option %q, only %s", address.Scheme, option, strings.Join(known, ", "))
			}
		}
		return engine, address, nil
	}
	return Engine{}, address, fmt.Errorf("billet knows no %q stores, only %s", address.Scheme, strings.Join(schemes, ", "))
}

// Open connects to a store and makes it ready. Messages call it by name, or by
// its URL if it has none.
func (es Engines) Open(ctx context.Context, name, url string) (*Store, error) {
	s, err := es.connect(ctx, name, url)
	if err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Probe tells what answers at a URL, and how quickly, without creating a blog there.
func (es Engines) Probe(ctx context.Context, name, url string) (Info, time.Duration, error) {
	s, err := es.connect(ctx, name, url)
	if err != nil {
		return Info{}, 0, err
	}
	defer s.Close()
	info, err := s.Driver.Describe(ctx)
	return info, s.Latency(), err
}

func (es Engines) connect(ctx context.Context, name, url string) (*Store, error) {
	engine, address, err := es.Check(url)
	if err != nil {
		return nil, &Error{Kind: ErrInvalid, Store: cmp.Or(name, "store"), Reason: err.Error(), Next: "correct the URL"}
	}
	s := newStore(cmp.Or(name, address.String()), address)
	return s, s.call(ctx, connectTime, func(ctx context.Context) error {
		secret, err := address.Secret("password_env")
		if err != nil {
			return err
		}
		address.Password = cmp.Or(secret, address.Password)
		s.password = address.Password
		s.raw, err = engine.Connect(ctx, address)
		return err
	})
}
