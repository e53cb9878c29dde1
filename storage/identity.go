package storage

import (
	"cmp"
	"context"
	"slices"

	"billet/model"
)

// Identities is the family of a store's one Identity.
const Identities Family = "identity"

const identities = Table[Identity](Identities)

// Identity shows that two stores hold the same blog, even if they have no post in common.
type Identity struct {
	// ID is given at the first copy or move, and is the same in every copy.
	ID string `json:"id"`
	// Former are the URLs of the stores that the blog has moved from, the first one first.
	Former []string `json:"former,omitempty"`
	// Joined are the IDs of other blogs whose posts were copied into this one.
	Joined []string `json:"joined,omitempty"`
}

// Identity reads the blog's identity. A blog that was never copied has the zero Identity.
func (s *Store) Identity(ctx context.Context) (Identity, error) {
	item, err := identities.Get(ctx, s.Driver, "", OnlyKey)
	return item.Value, err
}

// EnsureIdentity returns the blog's identity, and first gives it one if it has none.
func (s *Store) EnsureIdentity(ctx context.Context) (identity Identity, err error) {
	err = identities.Update(NoWait(ctx), s.Driver, "", OnlyKey, func(item *Item[Identity]) error {
		identity = item.Value
		if identity.ID != "" {
			return ErrUnchanged
		}
		item.Value.ID = model.NewID()
		identity = item.Value
		return nil
	})
	return identity, err
}

// SetIdentity stores a blog's identity. If that has no Former, the stored Former stays.
func (s *Store) SetIdentity(ctx context.Context, identity Identity) error {
	return identities.Update(ctx, s.Driver, "", OnlyKey, func(item *Item[Identity]) error {
		if item.Value.ID == identity.ID && identity.Former == nil {
			return ErrUnchanged
		}
		item.Value.ID = identity.ID
		if identity.Former != nil {
			item.Value = identity
		}
		return nil
	})
}

// NoteJoined records that another blog's posts are being copied in, which doesn't make the two one.
func (s *Store) NoteJoined(ctx context.Context, otherID string) error {
	return identities.Update(ctx, s.Driver, "", OnlyKey, func(item *Item[Identity]) error {
		if slices.Contains(item.Value.Joined, otherID) {
			return ErrUnchanged
		}
		item.Value.ID = cmp.Or(item.Value.ID, model.NewID())
		item.Value.Joined = append(item.Value.Joined, otherID)
		return nil
	})
}

// IsOrWasAt reports whether a URL is this store's, or that of one that its blog has moved from.
func (s *Store) IsOrWasAt(ctx context.Context, url string) bool {
	address, err := s.Current().engines.Parse(url)
	if err != nil {
		return false
	}
	if s.Address.Same(address) || s.Current().Address.Same(address) {
		return true
	}
	identity, _ := s.Identity(ctx) // a store that is down is known only by its URL
	return slices.ContainsFunc(identity.Former, address.Is)
}

// FirstAddress is where the blog was before any move.
func (s *Store) FirstAddress(ctx context.Context) (Address, error) {
	identity, err := s.Identity(ctx)
	if err != nil || len(identity.Former) == 0 {
		return s.Current().Address, err
	}
	return s.Current().engines.Parse(identity.Former[0])
}
