package migrate

import (
	"context"
	"fmt"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// target is a store, and what may be done to it.
type target[K comparable] struct {
	*storage.Store
	// blank is taken to have nothing yet, and isn't read before it is written.
	blank bool
	// bin takes what is removed or replaced. Without one, only what is missing is added.
	bin   change.Bin
	files fileOwners
	// planned, if set, has what each key must still hold.
	planned map[K]plannedFor
}

// plannedFor is the revision that a plan found under a key, and the one that it puts in its place.
type plannedFor struct{ old, by model.Revision }

// syncResult is what sync did, and what the target holds now.
type syncResult[K comparable] struct {
	written, same, removed int
	held                   []storage.Version[K]
}

// sync makes a store agree with a batch from the source, and reads back what it wrote.
func (k kind[K, V]) sync(ctx context.Context, source batch[K, V], to target[K]) (r syncResult[K], err error) {
	var there map[K]V
	if !to.blank {
		there, err = k.get(to.Driver, ctx, source.keys)
		if err != nil {
			return r, err
		}
	}
	var changes []pending[K, V]
	for _, key := range source.keys {
		c := pending[K, V]{key: key, next: k.lookUp(source.found, key)}
		if old, ok := there[key]; ok {
			c.old = &old
		}
		switch {
		case c.next == nil && c.old == nil:
		case c.next != nil && c.old != nil && k.same(*c.old, *c.next):
			r.same++
			r.held = append(r.held, storage.Version[K]{Key: key, Rev: k.rev(*c.old)})
		case c.old != nil && to.planned != nil && k.rev(*c.old) != to.planned[key].old:
			return r, k.changedMeanwhile(to.Store, key, "was changed meanwhile")
		case c.old == nil || to.bin != nil:
			changes = append(changes, c)
		}
	}
	if err := k.keepOld(to, changes); err != nil {
		return r, err
	}
	if _, err := k.put(ctx, to.Driver, changes); err != nil {
		return r, err
	}
	err = k.verify(ctx, to.Store, changes, &r)
	return r, err
}

func (k kind[K, V]) keepOld(to target[K], changes []pending[K, V]) error {
	var things []change.Trashed
	for _, c := range changes {
		if c.old == nil {
			continue
		}
		by := to.planned[c.key].by
		if c.next != nil {
			by = k.rev(*c.next)
		}
		if thing, ok := k.trashed(*c.old, by, to.files); ok {
			things = append(things, thing)
		}
	}
	return change.Keep(to.Store, to.bin, things)
}

func (k kind[K, V]) verify(ctx context.Context, to *storage.Store, changes []pending[K, V], r *syncResult[K]) error {
	keys := make([]K, len(changes))
	for i, c := range changes {
		keys[i] = c.key
	}
	stored, err := k.get(to.Driver, ctx, keys)
	if err != nil {
		return err
	}
	for _, c := range changes {
		value, ok := stored[c.key]
		switch {
		case c.next == nil && !ok:
			r.removed++
		case c.next != nil && ok && k.same(*c.next, value):
			r.held = append(r.held, storage.Version[K]{Key: c.key, Rev: k.rev(value)})
			r.written++
		default:
			return k.changedMeanwhile(to, c.key, "doesn't read back as it was written")
		}
	}
	return nil
}

func (k kind[K, V]) changedMeanwhile(to *storage.Store, key K, how string) error {
	return &storage.Error{
		Kind:   storage.ErrConflict,
		Store:  to.Name,
		Reason: fmt.Sprintf("the %s %s %s", k.name, k.label(key), how),
		Next:   "see that nothing else writes there, and run this again",
	}
}
