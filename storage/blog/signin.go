package blog

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/ssh"

	"billet/model"
	"billet/storage"
)

// secrets are kept apart, so that no list of authors carries them. Owner: the handle.
const secrets = storage.Table[secret]("secret")

// secret is how an author signs in from afar.
type secret struct {
	Password *passwordHash `json:"password,omitempty"`
	// Keys are SSH public keys, as "type base64".
	Keys []string `json:"keys,omitempty"`
}

type passwordHash struct {
	Salt   []byte `json:"salt"`
	Argon2 []byte `json:"argon2id"`
	KiB    uint32 `json:"memory"`
	Passes uint32 `json:"passes"`
}

// hashing bounds the memory that many sign-ins at once can take.
var hashing = make(chan struct{}, 2)

func (h passwordHash) of(password string) []byte {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	// The costs come from the store, so they are bounded.
	passes := max(1, min(h.Passes, 10))
	memory := min(h.KiB, 256<<10)
	return argon2.IDKey([]byte(password), h.Salt, passes, memory, 1, 32)
}

func newPasswordHash() passwordHash {
	return passwordHash{Salt: []byte(rand.Text()), KiB: 19 << 10, Passes: 2}
}

// CheckPassword refuses one that is too short or too long. "" is no password.
func CheckPassword(password string) error {
	n := utf8.RuneCountInString(password)
	if password != "" && (n < 8 || n > 1000) {
		return errors.New("a password has from 8 to 1,000 characters")
	}
	return nil
}

// SetPassword sets the author's password; "" removes it.
func (pe People) SetPassword(ctx context.Context, password string) error {
	if err := CheckPassword(password); err != nil {
		return pe.blog.store.Invalid(err)
	}
	var hash *passwordHash
	if password != "" {
		hash = new(newPasswordHash())
		hash.Argon2 = hash.of(password)
	}
	return pe.changeSecret(ctx, func(s *secret) { s.Password = hash })
}

// AllowKeys lets SSH public keys sign in as the author, or no longer. They
// are written as in a .pub or authorized_keys file.
func (pe People) AllowKeys(ctx context.Context, written string, allowed bool) error {
	keys := parseKeys(written)
	if keys == nil {
		return pe.blog.store.Invalid(errors.New("that isn't a plain SSH public key, as in a file that ends in .pub"))
	}
	return pe.changeSecret(ctx, func(s *secret) {
		s.Keys = slices.DeleteFunc(s.Keys, func(key string) bool { return slices.Contains(keys, key) })
		if allowed {
			s.Keys = append(s.Keys, keys...)
		}
	})
}

// parseKeys returns the keys in an authorized_keys file, or nil unless all of them are plain.
func parseKeys(written string) []string {
	var keys []string
	for line := range strings.Lines(written) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil || len(options) > 0 { // an option is a restriction that billet would ignore
			return nil
		}
		keys = append(keys, keyText(key))
	}
	return keys
}

func keyText(key ssh.PublicKey) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

// Keys returns the author's SSH public keys.
func (pe People) Keys(ctx context.Context) ([]string, error) {
	item, err := secrets.Get(ctx, pe.blog.driver, pe.blog.me, storage.OnlyKey)
	return item.Value.Keys, err
}

func (pe People) changeSecret(ctx context.Context, change func(*secret)) error {
	if err := pe.blog.requireSignIn(); err != nil {
		return err
	}
	return secrets.Update(ctx, pe.blog.driver, pe.blog.me, storage.OnlyKey, func(item *storage.Item[secret]) error {
		change(&item.Value)
		return nil
	})
}

// HasPassword reports whether password is an author's. It takes as long when there is no such author.
func (ad Admin) HasPassword(ctx context.Context, handle, password string) bool {
	hash := ad.store.secretOf(ctx, handle).Password
	if hash == nil {
		hash = new(newPasswordHash())
	}
	return subtle.ConstantTimeCompare(hash.of(password), hash.Argon2) == 1
}

// HasKey reports whether an SSH public key is an author's.
func (ad Admin) HasKey(ctx context.Context, handle string, key ssh.PublicKey) bool {
	return slices.Contains(ad.store.secretOf(ctx, handle).Keys, keyText(key))
}

func (s *blogStore) secretOf(ctx context.Context, handle string) secret {
	if model.CheckHandle(handle) != nil {
		return secret{}
	}
	item, _ := secrets.Get(ctx, s.Driver, handle, storage.OnlyKey) // a store that is down lets nobody in
	return item.Value
}
