package migrate

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// copyAndVerify makes the first copy, while FROM still takes writes.
func (m *move) copyAndVerify(ctx context.Context) (err error) {
	if m.onlyCounters {
		return m.catchUp(ctx)
	}
	_ = m.to.Recover(ctx) // an earlier run may have died halfway through a write
	m.postRevs, err = posts.revisions(ctx, m.to)
	if err != nil {
		return err
	}
	m.rowRevs, err = rows.revisions(ctx, m.to)
	if err != nil {
		return err
	}
	if err := m.catchUp(ctx); err != nil {
		return err
	}

	// Every post and row was read back as it was written. That leaves the lists.
	verifying := func(p storage.Progress) { m.progress.report.At("Verifying", p.Done, p.Total) }
	if err := blog.NewAdmin(m.to).RepairLists(ctx, verifying); err != nil {
		return err
	}
	for range 2 {
		if _, err := m.copyRound(ctx, "Catching up"); err != nil {
			return err
		}
	}
	return nil
}

// catchUp copies in rounds until little is left.
func (m *move) catchUp(ctx context.Context) error {
	const maxRounds, little = 10, 50
	phase := "Copying"
	last := math.MaxInt
	for range maxRounds {
		n, err := m.copyRound(ctx, phase)
		if err != nil {
			return err
		}
		// Once a round is no smaller than the last, more of them won't help.
		if n < little || n >= last {
			break
		}
		phase = "Catching up"
		last = n
	}
	return nil
}

// copyLast waits for the writes that began before the pause, and copies all that is left.
func (m *move) copyLast(ctx context.Context) error {
	m.progress.start("Pausing writes", 0)
	select {
	case <-time.After(storage.StateAge + storage.WriteTime + 200*time.Millisecond):
	case <-ctx.Done():
	}
	if err := m.from.Recover(ctx); err != nil {
		return err
	}
	// A server may apply a write that its client has given up on, so only a
	// round that finds nothing is the last.
	for {
		n, err := m.copyRound(ctx, "Copying the last")
		if err != nil || n == 0 {
			return err
		}
	}
}

// copyRound copies what has changed, and returns how many posts and rows that was.
func (m *move) copyRound(ctx context.Context, phase string) (int, error) {
	if m.onlyCounters {
		return 0, m.copyCounters(ctx)
	}
	changedPosts, err := posts.copyChanged(ctx, m, phase, m.postRevs)
	if err != nil {
		return 0, err
	}
	changedRows, err := rows.copyChanged(ctx, m, phase, m.rowRevs)
	if err != nil {
		return 0, err
	}
	// From here on TO has only what came from FROM, which needs no trash.
	m.bin = change.NoTrash.NewBin(m.to, "")
	return changedPosts + changedRows, m.copyCounters(ctx)
}

func (m *move) copyCounters(ctx context.Context) error {
	var source, target storage.Counters = m.from.Driver, m.to.OwnCounters()
	if m.back {
		source, target = m.to.OwnCounters(), m.from.OwnCounters()
	}
	diffs, _, err := counterDiffs(ctx, source, target)
	if err != nil {
		return err
	}
	return evenOutCounters(ctx, target, diffs)
}

func (k kind[K, V]) revisions(ctx context.Context, store *storage.Store) (map[K]model.Revision, error) {
	revs := map[K]model.Revision{}
	err := k.walk(ctx, store, func(versions []storage.Version[K]) error {
		for _, v := range versions {
			revs[v.Key] = v.Rev
		}
		return nil
	})
	return revs, err
}

// copyChanged copies the keys whose revisions in FROM aren't those that TO is known to have.
func (k kind[K, V]) copyChanged(ctx context.Context, m *move, phase string, known map[K]model.Revision) (int, error) {
	now, err := k.revisions(ctx, m.from)
	if err != nil {
		return 0, err
	}
	for key := range known {
		if _, ok := now[key]; !ok {
			now[key] = "" // it was deleted
		}
	}
	maps.DeleteFunc(now, func(key K, rev model.Revision) bool { return known[key] == rev })
	m.progress.start(phase+" "+k.name+"s", len(now))
	changed := slices.Collect(maps.Keys(now))
	err = k.inBatches(ctx, m.from, keysOf(changed), func(ctx context.Context, b batch[K, V]) error {
		r, err := k.sync(ctx, b, target[K]{Store: m.to, bin: m.bin, files: m.files})
		m.progress.add(len(b.keys), func() {
			for _, key := range b.keys {
				delete(known, key)
			}
			for _, v := range r.held {
				known[v.Key] = v.Rev
			}
		})
		return err
	})
	return len(changed), err
}
