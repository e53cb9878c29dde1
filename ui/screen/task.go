package screen

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Reply is the message that ends some work. The root model calls it in the Elm
// loop. It knows its screen, and so its store, and does nothing if that screen
// has closed: a late reply can't show after a switch.
type Reply func()

// Task is a kind of work of which only the latest counts: starting it again
// cancels the run before. The zero Task is idle.
type Task struct{ cancel context.CancelFunc }

// Busy reports whether a run is under way.
func (t *Task) Busy() bool { return t.cancel != nil }

// Cancel ends the run, whose reply is then dropped.
func (t *Task) Cancel() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}

func (t *Task) start(b *Base) context.Context {
	t.Cancel()
	ctx, cancel := context.WithCancel(b.life)
	t.cancel = cancel
	return ctx
}

func (t *Task) reply(ctx context.Context, done func()) Reply {
	return func() {
		if ctx.Err() == nil {
			t.Cancel()
			done()
		}
	}
}

// Run does work off the loop, and then calls done in it. work must use nothing
// that the loop changes.
func Run[T any](b *Base, t *Task, work func(context.Context) (T, error), done func(T, error)) {
	ctx := t.start(b)
	b.Do(func() tea.Msg {
		result, err := work(ctx)
		return t.reply(ctx, func() { done(result, err) })
	})
}

// Load is Run for work whose error need only be shown.
func Load[T any](b *Base, t *Task, work func(context.Context) (T, error), done func(T)) {
	Run(b, t, work, func(result T, err error) {
		if err != nil {
			b.Fail(err)
		} else {
			done(result)
		}
	})
}

// Write makes a change to the blog, says so, and calls done.
func (b *Base) Write(notice string, change func(context.Context) error, done func()) {
	Load(b, new(Task), func(ctx context.Context) (string, error) { return notice, change(ctx) }, func(string) {
		b.Writes++
		b.Notify(notice)
		done()
	})
}

// Watch is Run for work that reports as it goes. Reports that come faster than
// they can be shown are skipped, but for the latest.
func Watch[P, T any](b *Base, t *Task, work func(ctx context.Context, report func(P)) (T, error), progress func(P), done func(T, error)) {
	ctx := t.start(b)
	reports := make(chan P, 1)
	var listen tea.Cmd
	listen = func() tea.Msg {
		select {
		case p := <-reports:
			return Reply(func() {
				if ctx.Err() == nil {
					progress(p)
					b.Do(func() tea.Msg { sleep(ctx, 30*time.Millisecond); return listen() })
				}
			})
		case <-ctx.Done():
			return nil
		}
	}
	b.Do(listen)
	b.Do(func() tea.Msg {
		result, err := work(ctx, func(p P) {
			select {
			case <-reports:
			default:
			}
			select {
			case reports <- p:
			default:
			}
		})
		return t.reply(ctx, func() { done(result, err) })
	})
}

// After calls do when some time has passed.
func (b *Base) After(t *Task, delay time.Duration, do func()) {
	ctx := t.start(b)
	b.Do(func() tea.Msg {
		if sleep(ctx, delay); ctx.Err() != nil {
			return nil
		}
		return t.reply(ctx, do)
	})
}

func sleep(ctx context.Context, delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
}
