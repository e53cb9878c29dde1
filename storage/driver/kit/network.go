package kit

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"billet/storage"
)

// Delay is how long to wait after some failed attempts: a random time, so that
// rivals part, under a bound that doubles up to a fraction of any deadline.
func Delay(attempts int) time.Duration {
	return rand.N(10 * time.Millisecond << min(attempts, 5))
}

// Repeat calls try, ever more slowly, for as long as it asks for that.
func Repeat(ctx context.Context, try func() (again bool, err error)) error {
	for attempts := 1; ; attempts++ {
		again, err := try()
		if !again {
			return err
		}
		select {
		case <-time.After(Delay(attempts)):
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		}
	}
}

// CheckOneHost refuses a list of hosts.
func CheckOneHost(a storage.Address) error {
	if len(a.Hosts) > 1 {
		return errors.New("a " + a.Scheme + " URL takes one host")
	}
	return nil
}

// HTTPServer returns a client for the address's server, and the server's URL.
func HTTPServer(a storage.Address) (*http.Client, string, error) {
	config, err := a.TLS(false)
	if err != nil {
		return nil, "", err
	}
	scheme := "http://"
	if config != nil {
		scheme = "https://"
	}
	return HTTPClient(http.DefaultTransport.(*http.Transport).Clone(), config), scheme + a.Servers()[0], nil
}

// HTTPClient returns a client that keeps enough connections for a batch. It follows
// no redirect, which could lead the credentials to another server.
func HTTPClient(transport *http.Transport, config *tls.Config) *http.Client {
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost = 32, 32
	if config != nil {
		transport.TLSClientConfig = config
	}
	return &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
