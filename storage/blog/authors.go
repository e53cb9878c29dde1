package blog

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/ssh"

	"billet/model"
	"billet/storage"
)

// People are the profiles, the ways to sign in, and the friendships.
type People struct{ blog *Blog }

// People returns that part of the blog.
func (b *Blog) People() People { return People{b} }

const (
	// authors lists who has an account. Owner: none. Key: the handle.
	authors = storage.Table[model.Author]("author")
	// secrets are kept apart, so that no list of authors carries them. Owner: the handle.
	secrets = storage.Table[secret]("secret")
)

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
	return argon2.IDKey([]byte(password), h.Salt, max(1, min(h.Passes, 10)), min(h.KiB, 256<<10), 1, 32)
}

func newPasswordHash() passwordHash {
	return passwordHash{Salt: []byte(rand.Text()), KiB: 19 << 10, Passes: 2}
}

// AddAuthor makes an account. Only the operator can.
func (ad Admin) AddAuthor(ctx context.Context, a model.Author) error {
	if a.Age = 0; a.Check(time.Now()) != nil {
		return ad.store.Invalid(a.Check(time.Now()))
	}
	applied, err := storage.PutRow(ctx, ad.store.Driver, authors.At("", a.Handle).Put(a))
	if !applied && err == nil {
		return ad.store.Fail(storage.ErrExists, "choose another", "the handle %q is taken", a.Handle)
	}
	return err
}

// author returns an account. The default owner has one without being added.
func (s *core) author(ctx context.Context, handle string) (model.Author, error) {
	if model.CheckHandle(handle) == nil {
		item, err := authors.Get(ctx, s.Driver, "", handle)
		if item.Value.Handle = handle; err != nil || item.Exists() || handle == model.DefaultOwner {
			return item.Value, err
		}
	}
	return model.Author{}, s.Fail(storage.ErrNotFound, "see billet author list", "there is no author %q", handle)
}

// CheckAuthor refuses a handle without an account, so that a typo can't own posts.
func (b *Blog) CheckAuthor(ctx context.Context) (err error) {
	if b.me != model.DefaultOwner && b.me != "" {
		_, err = b.store.author(ctx, b.me)
	}
	b.unvouched.Store(err != nil)
	return err
}

// CheckAuthorLater leaves CheckAuthor to the first save, for a program that
// must open while the store is down.
func (b *Blog) CheckAuthorLater() { b.unvouched.Store(true) }

func (b *Blog) vouch(ctx context.Context) error {
	if !b.unvouched.Load() {
		return nil
	}
	return b.CheckAuthor(ctx)
}

// Profile is an author as another may see them.
type Profile struct {
	model.Author
	Relation model.Relation `json:"relation,omitempty"`
}

func (pe People) profile(a model.Author, relation model.Relation) Profile {
	if a.Born != 0 && (relation == model.Friend || a.Handle == pe.blog.me) {
		a.Age = time.Now().Year() - a.Born
	}
	if a.Handle != pe.blog.me {
		a.Born = 0
	}
	return Profile{a, relation}
}

// Profile returns an author.
func (pe People) Profile(ctx context.Context, handle string) (Profile, error) {
	a, err := pe.blog.store.author(ctx, handle)
	if err != nil {
		return Profile{}, err
	}
	relation, err := pe.relation(ctx, handle)
	return pe.profile(a, relation), err
}

// HasAccounts reports whether the blog has accounts. Without any, it is one person's.
func (pe People) HasAccounts(ctx context.Context) (bool, error) {
	first, err := authors.Slice(ctx, pe.blog.d, storage.RowRange{Limit: 1})
	return len(first) > 0, err
}

// List returns everyone, by handle.
func (pe People) List(ctx context.Context) ([]Profile, error) {
	items, err := authors.All(ctx, pe.blog.d, "")
	if err != nil {
		return nil, err
	}
	relations, err := pe.Relations(ctx)
	var profiles []Profile
	for _, item := range items {
		profiles = append(profiles, pe.profile(item.Value, relations[item.Key]))
	}
	listed := slices.ContainsFunc(items, func(item storage.Item[model.Author]) bool { return item.Key == model.DefaultOwner })
	if !listed && err == nil {
		// The default owner counts among them once they have done anything.
		var heads []model.Head
		heads, err = pe.blog.Page(ctx, Filter{Owners: []string{model.DefaultOwner}}, model.Cursor{}, 1)
		if relation := relations[model.DefaultOwner]; len(heads) > 0 || relation != model.Stranger || pe.blog.me == model.DefaultOwner {
			profiles = append(profiles, pe.profile(model.Author{Handle: model.DefaultOwner}, relation))
		}
	}
	return profiles, err
}

// ChangeProfile changes the author's name, year of birth or bio.
func (pe People) ChangeProfile(ctx context.Context, change func(*model.Author)) error {
	if err := pe.blog.signedIn(); err != nil {
		return err
	}
	return authors.Update(ctx, pe.blog.d, "", pe.blog.me, func(item *storage.Item[model.Author]) error {
		change(&item.Value)
		item.Value.Handle, item.Value.Age = pe.blog.me, 0
		if err := item.Value.Check(time.Now()); err != nil {
			return pe.blog.store.Invalid(err)
		}
		return nil
	})
}

// CheckPassword refuses one that is too short or too long. "" is no password.
func CheckPassword(password string) error {
	if n := utf8.RuneCountInString(password); n > 0 && n < 8 || n > 1000 {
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
	var keys []string
	for line := range strings.Lines(written) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil || len(options) > 0 { // a restriction that billet would ignore
			keys = nil
			break
		}
		keys = append(keys, keyText(key))
	}
	if keys == nil {
		return pe.blog.store.Invalid(errors.New("that isn't a plain SSH public key, as in a file that ends in .pub"))
	}
	return pe.changeSecret(ctx, func(s *secret) {
		if s.Keys = slices.DeleteFunc(s.Keys, func(key string) bool { return slices.Contains(keys, key) }); allowed {
			s.Keys = append(s.Keys, keys...)
		}
	})
}

func keyText(key ssh.PublicKey) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

// Keys returns the author's SSH public keys.
func (pe People) Keys(ctx context.Context) ([]string, error) {
	item, err := secrets.Get(ctx, pe.blog.d, pe.blog.me, storage.OnlyKey)
	return item.Value.Keys, err
}

func (pe People) changeSecret(ctx context.Context, change func(*secret)) error {
	if err := pe.blog.signedIn(); err != nil {
		return err
	}
	return secrets.Update(ctx, pe.blog.d, pe.blog.me, storage.OnlyKey, func(item *storage.Item[secret]) error { change(&item.Value); return nil })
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

func (s *core) secretOf(ctx context.Context, handle string) secret {
	if model.CheckHandle(handle) != nil {
		return secret{}
	}
	item, _ := secrets.Get(ctx, s.Driver, handle, storage.OnlyKey) // a store that is down lets nobody in
	return item.Value
}
