package comparison

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/disk"
	"billet/storage"
	"billet/storage/compare"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

// results runs a comparison, and shows its figures as they come.
type results struct {
	*screen.Env
	stores   []*storage.Store
	workload compare.Workload

	running bool
	result  compare.Result
	cursor  list.Cursor
	// plotting puts the plot in place of the table, where only one of them fits.
	plotting bool
}

type (
	runEnded struct {
		result  compare.Result
		err     error
		stopped bool
	}
	fileNamed struct{ name string }
)

// Init runs the comparison as a job, so that billet waits for it to remove its scratch blogs.
func (r *results) Init() screen.Cmd {
	r.running = true
	r.result.Phase = "Starting"
	r.layout()
	engines, stores, workload := r.Operator.Engines, r.stores, r.workload
	return screen.Job{What: "end the comparison", Run: func(ctx context.Context, report func(tea.Msg)) screen.Outcome {
		result, err := compare.Run(ctx, engines, stores, workload, func(soFar compare.Result) { report(soFar) })
		for _, store := range stores {
			_ = store.Close()
		}
		stopped := errors.Is(err, context.Canceled) && ctx.Err() != nil
		return screen.Outcome{Reply: runEnded{result, err, stopped}}
	}}
}

func (r *results) Update(msg tea.Msg) screen.Cmd {
	defer r.layout()
	switch msg := msg.(type) {
	case *keys.Action:
		return r.act(msg)
	case tea.MouseMsg:
		r.cursor.Mouse(msg, screen.HeaderRows+len(r.legend())+1, 1)
	case compare.Result:
		r.result = msg
	case runEnded:
		r.running = false
		r.result = msg.result
		if msg.stopped {
			return screen.Notify("Stopped")
		}
		if msg.err != nil {
			return screen.Fail{Err: msg.err}
		}
	case fileNamed:
		result := r.result
		return screen.WriteLocal{What: "save " + msg.name, Run: func() screen.Outcome {
			return screen.Outcome{Err: save(msg.name, result), Notice: "Saved " + msg.name, Subject: "save the result"}
		}}
	case screen.Closed:
		return screen.StopJobs{}
	}
	return nil
}

func (r *results) act(a *keys.Action) screen.Cmd {
	switch {
	case a == keys.Back && r.running:
		return screen.StopJobs{}
	case a == keys.Back:
		return screen.Close{}
	case a == keys.AboutStores:
		var about []string
		for _, s := range r.result.Stores {
			about = append(about, strings.TrimSpace(s.Name+": "+s.Summary()+". "+s.LastError))
		}
		about = append(about, r.result.Verdict())
		return dialog.Tell(r.Env, "The stores", strings.Join(about, "\n\n"))
	case a == keys.Plot:
		r.plotting = !r.plotting
	case a == keys.SaveResult:
		return r.askForFile()
	default:
		r.cursor.Move(a)
	}
	return nil
}

func (r *results) askForFile() screen.Cmd {
	file := form.NewField(r.Env, "File", time.Now().Format("comparison-2006-01-02-1504.md"), "")
	return dialog.Fill(r.Env, dialog.Form{
		Title:  "Save the result",
		Note:   "A name that ends in .json gets JSON, and any other Markdown.",
		Fields: []*form.Field{file},
		Parse:  func() (tea.Msg, error) { return fileNamed{file.String()}, nil },
	})
}

func save(name string, result compare.Result) error {
	if !strings.HasSuffix(name, ".json") {
		return disk.Create(name, []byte(result.Markdown()))
	}
	data, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return err
	}
	return disk.Create(name, data)
}

func (r *results) layout() {
	r.cursor.Fit(len(r.result.Operations), r.Height-screen.HeaderRows-len(r.legend())-len(r.detail())-2)
}

func (r *results) Keys() keys.Scope {
	return keys.Scope{
		Groups: []*keys.Group{keys.Results, keys.Moving},
		Hints:  []*keys.Action{keys.Plot, keys.AboutStores, keys.SaveResult, keys.Back},
	}
}
