package storagetest

import (
	"errors"
	"strings"
	"testing"

	"billet/storage"
	"billet/storage/blog"
)

// Credentials tests signing in, at a url with a user and password.
func Credentials(t *testing.T, engine storage.Engine, url string) {
	address, err := storage.Engines{engine}.Parse(FreshBlog(t, url))
	Must(t, err)
	right := address.Password

	address.Password = "wrong-s3cret"
	_, err = storage.Engines{engine}.Open(t.Context(), "", address.URL(), blog.Recover)
	if !errors.Is(err, storage.ErrDenied) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("a wrong password gave %v", err)
	}

	t.Setenv("BILLET_TEST_PASSWORD", right)
	address.Password = ""
	address.Options.Set("password_env", "BILLET_TEST_PASSWORD")
	_, err = blog.New(Open(t, engine, address.URL()), "ann", nil).Save(t.Context(), Post("a", 0))
	Must(t, err)
}

// TLS tests that a server is verified, at a url whose ca= vouches for it.
func TLS(t *testing.T, engine storage.Engine, url string) {
	_, err := blog.New(Open(t, engine, url), "ann", nil).Save(t.Context(), Post("a", 0))
	Must(t, err)

	address, err := storage.Engines{engine}.Parse(url)
	Must(t, err)
	address.Options.Del("ca")
	address.Options.Set("tls", "true")
	_, _, err = storage.Engines{engine}.Probe(t.Context(), "", address.URL())
	if err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an unknown certificate gave %v", err)
	}
}
