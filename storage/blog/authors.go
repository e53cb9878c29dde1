package blog

import (
	"context"
	"time"

	"billet/model"
	"billet/storage"
)

// People are the profiles, the ways to sign in, and the friendships.
type People struct{ blog *Blog }

// People returns that part of the blog.
func (b *Blog) People() People { return People{b} }

// authors lists who has an account. Owner: none. Key: the handle.
const authors = storage.Table[model.Author]("author")

// AddAuthor makes an account. Only the operator can.
func (ad Admin) AddAuthor(ctx context.Context, a model.Author) error {
	a.Age = 0
	if err := a.Check(time.Now()); err != nil {
		return ad.store.Invalid(err)
	}
	applied, err := storage.PutRow(ctx, ad.store.Driver, authors.At("", a.Handle).Put(a))
	if !applied && err == nil {
		return ad.store.Fail(storage.ErrExists, "choose another", "the handle %q is taken", a.Handle)
	}
	return err
}

// author returns an account. The default owner has one without being added.
func (s *blogStore) author(ctx context.Context, handle string) (model.Author, error) {
	if model.CheckHandle(handle) == nil {
		item, err := authors.Get(ctx, s.Driver, "", handle)
		item.Value.Handle = handle
		if err != nil || item.Exists() || handle == model.DefaultOwner {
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
	b.authorUnchecked.Store(err != nil)
	return err
}

// CheckAuthorLater leaves CheckAuthor to the first save, for a program that
// must open while the store is down.
func (b *Blog) CheckAuthorLater() { b.authorUnchecked.Store(true) }

// checkAuthorIfDue runs CheckAuthor if that was put off, or has failed.
func (b *Blog) checkAuthorIfDue(ctx context.Context) error {
	if !b.authorUnchecked.Load() {
		return nil
	}
	return b.CheckAuthor(ctx)
}

// Profile is an author as another may see them.
type Profile struct {
	model.Author
	Relation model.Relation `json:"relation,omitempty"`
}

// profile hides what the viewer may not know: only friends see an age, and no one else a year of birth.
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
	first, err := authors.Slice(ctx, pe.blog.driver, storage.RowRange{Limit: 1})
	return len(first) > 0, err
}

// List returns everyone, by handle.
func (pe People) List(ctx context.Context) ([]Profile, error) {
	items, err := authors.All(ctx, pe.blog.driver, "")
	if err != nil {
		return nil, err
	}
	relations, err := pe.Relations(ctx)
	var profiles []Profile
	hasDefaultOwner := false
	for _, item := range items {
		profiles = append(profiles, pe.profile(item.Value, relations[item.Key]))
		hasDefaultOwner = hasDefaultOwner || item.Key == model.DefaultOwner
	}
	if hasDefaultOwner || err != nil {
		return profiles, err
	}
	// The default owner needs no account, and is listed once they have done anything.
	posts, err := pe.blog.Page(ctx, Filter{Owners: []string{model.DefaultOwner}}, model.Cursor{}, 1)
	relation := relations[model.DefaultOwner]
	if len(posts) > 0 || relation != model.Stranger || pe.blog.me == model.DefaultOwner {
		profiles = append(profiles, pe.profile(model.Author{Handle: model.DefaultOwner}, relation))
	}
	return profiles, err
}

// ChangeProfile changes the author's name, year of birth or bio.
func (pe People) ChangeProfile(ctx context.Context, change func(*model.Author)) error {
	if err := pe.blog.requireSignIn(); err != nil {
		return err
	}
	return authors.Update(ctx, pe.blog.driver, "", pe.blog.me, func(item *storage.Item[model.Author]) error {
		change(&item.Value)
		item.Value.Handle = pe.blog.me
		item.Value.Age = 0
		if err := item.Value.Check(time.Now()); err != nil {
			return pe.blog.store.Invalid(err)
		}
		return nil
	})
}
