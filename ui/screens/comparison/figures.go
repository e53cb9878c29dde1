package comparison

import (
	"math"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"billet/storage/compare"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

const nameWidth = 15

// legend has a row for each store, and one on the answers.
func (r *results) legend() (rows []string) {
	t := r.Theme
	for _, s := range r.result.Stores {
		name := text.Bold.Paint(text.Fit(text.Clean(s.Name), nameWidth))
		rows = append(rows, "  "+name+t.Faint.Paint(text.Clean(s.Summary())))
	}
	switch {
	case len(r.result.Differences) > 0:
		rows = append(rows, "  "+t.Bad.Paint(text.Clean(r.result.Verdict())))
	case r.running:
		rows = append(rows, "  "+r.Progress(r.result.Fraction, nameWidth-2)+"  "+text.Clean(r.result.Phase)+"…")
	default:
		rows = append(rows, "  "+t.Good.Paint(r.result.Verdict()))
	}
	return append(rows, "")
}

// overview has the median of each store on each operation, as a bar.
func (r *results) overview() []string {
	t, column := r.Theme, min(40, (r.Inner()-nameWidth-2)/max(1, len(r.result.Stores)))
	room := max(0, column-11)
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
			figure, bar := text.Style(""), t.Faint
			if f.Errors > 0 {
				figure, bar = t.Bad, t.Bad
			} else if f.Store == o.Winner {
				figure, bar = t.Title, t.Accent
			}
			length := int(math.Ceil(float64(room) * float64(f.P50) / float64(slowest)))
			median := figure.Paint(text.Fit(compare.Latency(f.P50), 8))
			row += text.Fit(median+bar.Paint(strings.Repeat("━", length)), column)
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
	table := []string{t.Faint.Paint(cells(o.Name, compare.Columns))}
	var plot []string
	for _, f := range o.Figures {
		style := t.Faint
		if f.Store == o.Winner {
			style = t.Accent
		}
		table = append(table, cells(f.Store, f.Cells()))
		plot = append(plot, style.Paint(sparkline(f.Spread[:])))
	}
	if r.Inner() >= text.Width(table[0])+4+compare.Buckets {
		plot = slices.Insert(plot, 0, t.Faint.Paint(axis))
		both := lipgloss.JoinHorizontal(lipgloss.Top, strings.Join(table, "\n"), "    ", strings.Join(plot, "\n"))
		return strings.Split(both, "\n")
	}
	for i, f := range o.Figures {
		plot[i] = cells(f.Store, nil) + plot[i]
	}
	plot = slices.Insert(plot, 0, t.Faint.Paint(cells(o.Name, nil)+axis))
	switch {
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
	if r.running {
		note = r.Key(keys.Back) + " stops"
	}
	rows = r.Clipped(text.Indent(rows, screen.Margin))
	return screen.View{Rows: append(r.Header("Comparison", note), rows...), Position: r.cursor.Position()}
}
