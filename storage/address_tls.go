package storage

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
)

// certificateOptions name files, and each of them turns TLS on.
var certificateOptions = []string{"ca", "cert", "key"}

// TLSOptions are the options that Address.TLS reads.
var TLSOptions = slices.Concat([]string{"tls"}, certificateOptions)

// AsksForTLS reports whether the scheme or one of the TLSOptions does.
func (a Address) AsksForTLS() bool {
	byScheme := !a.IsZero() && a.Scheme == a.Engine().TLSScheme
	return byScheme || a.Options.Get("tls") == "true" || slices.ContainsFunc(certificateOptions, a.Options.Has)
}

// CheckSwitch refuses an option that is given, but is neither true nor false.
func (a Address) CheckSwitch(option string) error {
	value := a.Options.Get(option)
	if value != "" && value != "true" && value != "false" {
		return fmt.Errorf("%s is true or false", option)
	}
	return nil
}

func (a Address) checkTLS() error {
	if a.Options.Get("tls") == "false" && a.AsksForTLS() {
		return errors.New("tls=false contradicts the rest of the URL, which asks for TLS")
	}
	if a.Options.Has("key") && !a.Options.Has("cert") {
		return errors.New("key= needs the cert= that it belongs to")
	}
	return a.CheckSwitch("tls")
}

// TLS returns how to verify the server, or nil for a plain connection. Naming
// a certificate turns TLS on, and nothing turns verification off.
func (a Address) TLS(always bool) (*tls.Config, error) {
	if err := a.checkTLS(); err != nil {
		return nil, Refusal(ErrInvalid, err)
	}
	if !always && !a.AsksForTLS() {
		return nil, nil //nolint:nilnil // no TLS is what a nil *tls.Config means to every client
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if ca := a.Options.Get("ca"); ca != "" {
		pem, err := os.ReadFile(absolutePath(ca))
		if err != nil {
			return nil, Refusal(ErrInvalid, err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, Refusal(ErrInvalid, fmt.Errorf("%s holds no PEM certificate", ca))
		}
	}
	if cert := a.Options.Get("cert"); cert != "" {
		key := cmp.Or(a.Options.Get("key"), cert)
		pair, err := tls.LoadX509KeyPair(absolutePath(cert), absolutePath(key))
		if err != nil {
			return nil, Refusal(ErrInvalid, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
