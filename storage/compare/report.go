package compare

import (
	"fmt"
	"strings"
	"time"
)

// Latency writes a time with three digits, and one that isn't known as a dash.
func Latency(d time.Duration) string {
	switch {
	case d == 0:
		return "–"
	case d < 999500*time.Nanosecond:
		return fmt.Sprintf("%.3g µs", float64(d)/1e3)
	case d < 999500*time.Microsecond:
		return fmt.Sprintf("%.3g ms", float64(d)/1e6)
	}
	return fmt.Sprintf("%.3g s", d.Seconds())
}

// Columns head the Cells of Figures.
var Columns = []string{"p50", "p95", "p99", "per s", "samples", "errors", "ratio"}

// Cells writes the figures.
func (f Figures) Cells() []string {
	ratio := "–"
	if f.Ratio >= 100 {
		ratio = fmt.Sprintf("%.0f×", f.Ratio)
	} else if f.Ratio > 0 {
		ratio = fmt.Sprintf("%.1f×", f.Ratio)
	}
	return []string{
		Latency(f.P50), Latency(f.P95), Latency(f.P99),
		fmt.Sprintf("%.0f", f.PerSecond), fmt.Sprint(f.Samples), fmt.Sprint(f.Errors), ratio,
	}
}

// Summary says what a store is, and what must be kept in mind beside its figures.
func (s StoreResult) Summary() string {
	parts := []string{
		strings.TrimSpace(s.Engine + " " + s.Version),
		"ping " + Latency(s.Ping),
		"a write is " + s.Durability,
	}
	if s.Emulator {
		parts[0] += " (an emulator)"
	}
	if s.Scans {
		parts = append(parts, "search scans")
	}
	return strings.Join(parts, "; ")
}

// Verdict says whether the stores answered alike.
func (r Result) Verdict() string {
	if len(r.Differences) > 0 {
		return "The answers differ: " + strings.Join(r.Differences, "; ")
	}
	if len(r.Stores) < 2 {
		return "With one store there are no answers to compare."
	}
	return fmt.Sprintf("All %d answers that were compared are the same.", r.Checked)
}

// Markdown writes the result as a page.
func (r Result) Markdown() string {
	var page strings.Builder
	w := r.Workload
	fmt.Fprintf(&page, "Workload: %s, %d posts, %d clients, %s", w.Mix, w.Posts, w.Clients, w.Duration)
	if w.Rate > 0 {
		fmt.Fprintf(&page, ", %d operations a second", w.Rate)
	}
	page.WriteString(".\n\n")
	for _, s := range r.Stores {
		fmt.Fprintf(&page, "- **%s**: %s. %.0f operations a second in all.\n", s.Name, s.Summary(), s.PerSecond)
		if s.LastError != "" {
			fmt.Fprintf(&page, "  Last error: %s\n", s.LastError)
		}
	}
	width := len("store")
	for _, s := range r.Stores {
		width = max(width, len(s.Name)+2)
	}
	row := func(operation, store string, cells []string) {
		fmt.Fprintf(&page, "| %-13s | %-*s |", operation, width, store)
		for _, cell := range cells {
			fmt.Fprintf(&page, " %7s |", cell)
		}
		page.WriteString("\n")
	}
	page.WriteString("\n")
	row("operation", "store", Columns)
	page.WriteString("|---------------|" + strings.Repeat("-", width+2) + "|")
	page.WriteString(strings.Repeat("--------:|", len(Columns)) + "\n")
	for _, o := range r.Operations {
		name := o.Name
		for _, f := range o.Figures {
			if f.Store == o.Winner {
				f.Store += " ✓"
			}
			row(name, f.Store, f.Cells())
			name = ""
		}
	}
	fmt.Fprintf(&page, "\n✓ is faster beyond the noise; – has too few samples.\n%s\n", r.Verdict())
	return page.String()
}
