package migrate

import (
	"context"
	"fmt"

	"billet/storage"
)

// synced is what sync did, and what the target holds now.
type synced[K comparable] struct {
	written, same, removed int
	kept                   []Difference
	held                   []storage.Version[K]
}

// sync makes a store agree with a batch from the source, as far as the mode
// allows. A blank one is taken to have none of it.
func (s shape[K, V]) sync(ctx context.Context, source batch[K, V], to *storage.Store, mode Mode, blank bool) (r synced[K], err error) {
	var target map[K]V
	if !blank {
		if target, err = s.get(to.Driver, ctx, source.keys); err != nil {
			return r, err
		}
	}
	hold := func(key K, value V) { r.held = append(r.held, storage.Version[K]{Key: key, Rev: s.rev(value)}) }
	changes, changed := make([]change[K, V], 0, len(source.keys)), make([]K, 0, len(source.keys))
	for _, key := range source.keys {
		c := change[K, V]{key, lookUp(target, key), lookUp(source.found, key)}
		if c.next != nil && !s.belongs(storage.Version[K]{Key: key, Rev: s.rev(*c.next)}) {
			c.next = nil
		}
		switch {
		case c.next == nil && (c.old == nil || mode != Mirror):
		case c.next != nil && c.old != nil && s.same(*c.old, *c.next):
			r.same++
		case c.old != nil && mode == Add:
			r.kept = append(r.kept, Difference{s.name, s.label(key), Differs})
		default:
			changes, changed = append(changes, c), append(changed, key)
			continue
		}
		if c.old != nil {
			hold(key, *c.old)
		}
	}
	if _, err := s.put(ctx, to.Driver, changes); err != nil {
		return r, err
	}
	stored, err := s.get(to.Driver, ctx, changed)
	if err != nil {
		return r, err
	}
	for _, c := range changes {
		switch value, ok := stored[c.key]; {
		case c.next == nil && !ok:
			r.removed++
		case c.next != nil && ok && s.same(*c.next, value):
			hold(c.key, value)
			r.written++
		default:
			reason := fmt.Sprintf("the %s %s doesn't read back as it was written", s.name, s.label(c.key))
			return r, &storage.Error{Kind: storage.ErrConflict, Store: to.Name, Reason: reason, Next: "see that nothing else writes there, and run this again"}
		}
	}
	return r, nil
}

func lookUp[K comparable, V any](m map[K]V, key K) *V {
	if value, ok := m[key]; ok {
		return new(value)
	}
	return nil
}
