package comparison

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/disk"
	"billet/storage"
	"billet/storage/compare"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

type results struct {
	screen.Base
	result compare.Result
	cursor list.Cursor
	// plotting puts the plot in place of the table, where only one of them fits.
	plotting bool
	cancel   context.CancelFunc
	running  screen.Task
}

func newResults(env *screen.Env, engines storage.Engines, stores []*storage.Store, w compare.Workload) *results {
	r := &results{Base: screen.NewBase(env), result: compare.Result{Phase: "Starting"}}
	// The run has a context of its own, so that a cancel still ends in a reply,
	// and the program waits for it to clear up even if the screen has gone.
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel = cancel
	reports, over := make(chan compare.Result, 1), make(chan struct{})
	var final compare.Result
	var failure error
	env.Finally(func() {
		defer close(over)
		final, failure = compare.Run(ctx, engines, stores, w, func(so compare.Result) {
			select {
			case reports <- so:
			default:
			}
		})
		for _, store := range stores {
			_ = store.Close()
		}
	})
	screen.Watch(&r.Base, &r.running, func(_ context.Context, report func(compare.Result)) (compare.Result, error) {
		for {
			select {
			case so := <-reports:
				report(so)
			case <-over:
				return final, failure
			}
		}
	}, r.show, func(final compare.Result, err error) {
		if r.show(final); errors.Is(err, context.Canceled) && ctx.Err() != nil {
			r.Notify("Stopped")
		} else if err != nil {
			r.Fail(err)
		}
	})
	return r
}

func (r *results) show(result compare.Result) {
	r.result = result
	r.Layout()
}

func (r *results) Close() { r.cancel() }

func (r *results) Layout() {
	r.cursor.Fit(len(r.result.Operations), r.Height-screen.HeaderRows-len(r.legend())-len(r.detail())-2)
}

func (r *results) Scope() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Results, keys.Moving}, Hints: []*keys.Action{keys.Plot, keys.AboutStores, keys.SaveResult, keys.Back}}
}

func (r *results) Act(a *keys.Action) bool {
	switch {
	case a == keys.Back && r.running.Busy():
		r.cancel()
	case a == keys.AboutStores:
		var about []string
		for _, s := range r.result.Stores {
			about = append(about, strings.TrimSpace(s.Name+": "+s.Summary()+". "+s.LastError))
		}
		dialog.Tell(r.Env, "The stores", strings.Join(append(about, r.result.Verdict()), "\n\n"))
	case a == keys.Plot:
		r.plotting = !r.plotting
	case a == keys.SaveResult:
		r.save()
	default:
		return r.cursor.Act(a)
	}
	return true
}

func (r *results) save() {
	field := form.NewField(r.Env, "File", time.Now().Format("comparison-2006-01-02-1504.md"), "")
	dialog.Fill(r.Env, "Save the result", "A name that ends in .json gets JSON, and any other Markdown.", func() error {
		name, result := field.String(), r.result
		r.Write("Saved "+name, func(context.Context) (err error) {
			data := []byte(result.Markdown())
			if strings.HasSuffix(name, ".json") {
				data, err = json.MarshalIndent(result, "", "  ")
			}
			return errors.Join(err, disk.Create(name, data))
		}, func() {})
		return nil
	}, field)
}

func (r *results) Input(msg tea.Msg) { r.cursor.Mouse(msg, screen.HeaderRows+len(r.legend())+1, 1) }

const nameWidth = 15

// legend has a row for each store, and one on the answers.
func (r *results) legend() (rows []string) {
	t := r.Theme
	for _, s := range r.result.Stores {
		rows = append(rows, "  "+text.Bold.Paint(text.Fit(text.Clean(s.Name), nameWidth))+t.Faint.Paint(text.Clean(s.Summary())))
	}
	switch {
	case len(r.result.Differences) > 0:
		rows = append(rows, "  "+t.Bad.Paint(text.Clean(r.result.Verdict())))
	case r.running.Busy():
		rows = append(rows, "  "+r.Meter(r.result.Fraction, nameWidth-2, t.Accent)+"  "+text.Clean(r.result.Phase)+"…")
	default:
		rows = append(rows, "  "+t.Good.Paint(r.result.Verdict()))
	}
	return append(rows, "")
}

// overview has the median of each store on each operation, as a bar.
func (r *results) overview() []string {
	t, column := r.Theme, min(40, (r.Inner()-nameWidth-2)/max(1, len(r.result.Stores)))
	head := text.Fit("  p50", nameWidth+2)
	for _, s := range r.result.Stores {
		head += text.Fit(text.Clean(s.Name), column)
	}
	rows := []string{t.Faint.Paint(head)}
	for i, to := r.cursor.Showing(); i < to; i++ {
		o, label := r.result.Operations[i], text.Style("")
		if i == r.cursor.Index {
			label = t.Title
		}
		row := r.Bar(i == r.cursor.Index) + label.Paint(text.Fit(o.Name, nameWidth))
		slowest := time.Duration(1)
		for _, f := range o.Figures {
			slowest = max(slowest, f.P50)
		}
		for _, f := range o.Figures {
			figure, bar, room := text.Style(""), t.Faint, max(0, column-11)
			if f.Errors > 0 {
				figure, bar = t.Bad, t.Bad
			} else if f.Store == o.Winner {
				figure, bar = t.Title, t.Accent
			}
			length := int(math.Ceil(float64(room) * float64(f.P50) / float64(slowest)))
			row += text.Fit(figure.Paint(text.Fit(compare.Latency(f.P50), 8))+bar.Paint(strings.Repeat("━", length)), column)
		}
		rows = append(rows, row)
	}
	return rows
}

// detail has all figures of the chosen operation, and how its latencies spread.
func (r *results) detail() []string {
	if len(r.result.Operations) == 0 {
		return nil
	}
	t, o := r.Theme, r.result.Operations[min(r.cursor.Index, len(r.result.Operations)-1)]
	cells := func(name string, values []string) string {
		row := "  " + text.Fit(text.Clean(name), nameWidth)
		for _, value := range values {
			row += text.Spaces(8-text.Width(value)) + value
		}
		return row
	}
	axis := ""
	for _, label := range []string{"1 µs", "10", "100", "1 ms", "10", "100"} {
		axis += text.Fit(label, compare.BucketsPerDecade)
	}
	table, plot := []string{t.Faint.Paint(cells(o.Name, compare.Columns))}, []string{}
	for _, f := range o.Figures {
		style := t.Faint
		if f.Store == o.Winner {
			style = t.Accent
		}
		table, plot = append(table, cells(f.Store, f.Cells())), append(plot, style.Paint(sparkline(f.Spread[:])))
	}
	if width := text.Width(table[0]); r.Inner() >= width+4+compare.Buckets {
		return text.Beside(table, width, "    ", append([]string{t.Faint.Paint(axis)}, plot...), len(table))
	}
	for i, f := range o.Figures {
		plot[i] = cells(f.Store, nil) + plot[i]
	}
	switch plot = append([]string{t.Faint.Paint(cells(o.Name, nil) + axis)}, plot...); {
	case r.Height >= 3*len(table)+len(r.result.Operations)+6:
		return slices.Concat(table, []string{""}, plot)
	case r.plotting:
		return plot
	}
	return table
}

func sparkline(counts []int64) string {
	levels, most := []rune(" ▁▂▃▄▅▆▇"), max(1, slices.Max(counts))
	line := make([]rune, len(counts))
	for i, n := range counts {
		line[i] = levels[(n*7+most-1)/most]
	}
	return string(line)
}

func (r *results) View() screen.View {
	rows := slices.Concat(r.legend(), r.overview(), []string{""}, r.detail())
	note := "a coloured bar is fastest beyond the noise"
	if r.running.Busy() {
		note = r.Key(keys.Back) + " stops"
	}
	return screen.View{Rows: append(r.Header("Comparison", note), r.Clipped(text.Indent(rows, screen.Margin))...), Position: r.cursor.Position()}
}
