package dialog

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/storage"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// Job is long work, which takes its turn in the queue of writes.
type Job struct {
	Title string
	// What is as in screen.Write's Describe.
	What string
	// Run works off the loop. The Reply of its outcome is the dialog's answer;
	// a job that fails or is stopped answers Cancelled.
	Run func(context.Context, storage.Report) screen.Outcome
	// ReadOnly work is stopped when billet is quit. Any other is finished first.
	ReadOnly bool
}

type running struct {
	Box
	job      Job
	progress storage.Progress
}

type jobEnded struct{ outcome screen.Outcome }

// Run shows the progress of a job, which going back stops.
func Run(env *screen.Env, job Job) screen.Cmd {
	return screen.Push{
		Screen: &running{Box: Box{env, job.Title}, job: job, progress: storage.Progress{Phase: "Starting"}},
	}
}

func (r *running) Init() screen.Cmd {
	job := r.job
	return screen.Job{What: job.What, Run: func(ctx context.Context, report func(tea.Msg)) screen.Outcome {
		outcome := job.Run(ctx, func(p storage.Progress) { report(p) })
		outcome.Handled = outcome.Handled || job.ReadOnly
		outcome.Reply = jobEnded{outcome}
		return outcome
	}}
}

func (r *running) Keys() keys.Scope { return keys.Scope{Hints: []*keys.Action{keys.Back}} }

func (r *running) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case storage.Progress:
		r.progress = msg
	case jobEnded:
		return r.end(msg.outcome)
	case *keys.Action:
		if msg == keys.Back {
			return screen.Batch(screen.StopJobs{}, r.sayStopped(), screen.CloseWith(Cancelled{}))
		}
	case screen.Closed:
		if r.job.ReadOnly {
			return screen.StopJobs{}
		}
	}
	return nil
}

// sayStopped is needed because what a job has written so far stays.
func (r *running) sayStopped() screen.Cmd {
	if r.job.ReadOnly {
		return nil
	}
	return screen.Notify("Stopped part way; run it again to go on")
}

func (r *running) end(outcome screen.Outcome) screen.Cmd {
	switch {
	case outcome.Err != nil && r.job.ReadOnly:
		return screen.Batch(screen.Fail{Err: outcome.Err}, screen.CloseWith(Cancelled{}))
	case outcome.Err != nil && !outcome.Handled: // the root shows it
		return screen.CloseWith(Cancelled{})
	}
	return screen.CloseWith(outcome.Reply)
}

func (r *running) View() screen.View {
	p := r.progress
	count := ""
	if p.Done > 0 {
		count = text.Number(p.Done)
	}
	fraction := 0.0
	if p.Total > 0 {
		count = text.Number(p.Done) + " of " + text.Number(p.Total)
		fraction = float64(p.Done) / float64(p.Total)
	}
	return r.Show(
		text.Spread(text.Clean(p.Phase)+"…", r.Theme.Faint.Paint(count), r.inner()),
		r.Progress(fraction, r.inner()),
		"",
		r.Theme.Title.Paint(r.Key(keys.Back))+" stop",
	)
}
