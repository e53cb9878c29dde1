package dialog

import (
	"context"

	"billet/storage"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

type job struct {
	box
	progress storage.Progress
	task     screen.Task
	// stopped is called if the job closes before its work is done.
	stopped func()
}

// Job shows the progress of long work, which going back cancels, and then calls done.
func Job[T any](env *screen.Env, title string, work func(context.Context, storage.Report) (T, error), done func(T, error)) {
	stoppableJob(env, title, work, func() {}, done)
}

func stoppableJob[T any](env *screen.Env, title string, work func(context.Context, storage.Report) (T, error), stopped func(), done func(T, error)) {
	j := &job{box: newBox(env, title), progress: storage.Progress{Phase: "Starting"}, stopped: stopped}
	env.Writes++ // also if it is cancelled halfway
	env.Push(j)
	screen.Watch(&j.Base, &j.task,
		func(ctx context.Context, report func(storage.Progress)) (T, error) { return work(ctx, report) },
		func(p storage.Progress) { j.progress = p },
		func(result T, err error) {
			j.stopped = func() {}
			j.Leave()
			done(result, err)
		})
}

func (j *job) Close() { j.stopped() }

func (j *job) Scope() keys.Scope { return keys.Scope{Hints: []*keys.Action{keys.Back}} }

func (j *job) View() screen.View {
	p := j.progress
	count, fraction := "", 0.0
	if p.Done > 0 {
		count = text.Number(p.Done)
	}
	if p.Total > 0 {
		count, fraction = text.Number(p.Done)+" of "+text.Number(p.Total), float64(p.Done)/float64(p.Total)
	}
	return j.view([]string{
		text.Spread(text.Clean(p.Phase)+"…", j.Theme.Faint.Paint(count), j.inner()),
		j.Meter(fraction, j.inner(), j.Theme.Accent),
		"", j.Theme.Title.Paint(j.Key(keys.Back)) + " stop",
	})
}
