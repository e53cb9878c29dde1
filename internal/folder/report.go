package folder

import (
	"errors"
	"fmt"
	"os"

	"billet/model"
	"billet/storage"
)

// Outcome is what became of a file.
type Outcome string

const (
	Added     Outcome = "added"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Skipped   Outcome = "skipped"
	// Failed files count as skipped too.
	Failed  Outcome = "failed"
	Removed Outcome = "removed"
)

// Entry is one file's outcome, and anything that the author should know of it.
type Entry struct {
	Name    string  `json:"file"`
	Outcome Outcome `json:"outcome"`
	Slug    string  `json:"slug,omitempty"`
	Note    string  `json:"note,omitempty"`
}

// Counts sum up the entries.
type Counts struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Skipped   int `json:"skipped"`
	Failed    int `json:"failed"`
	Removed   int `json:"removed,omitempty"`
}

func (c Counts) String() string {
	text := fmt.Sprintf("%d added, %d updated, %d unchanged, %d skipped", c.Added, c.Updated, c.Unchanged, c.Skipped)
	if c.Failed > 0 {
		text += fmt.Sprintf(" (%d of them failed)", c.Failed)
	}
	if c.Removed > 0 {
		text += fmt.Sprintf(", %d removed", c.Removed)
	}
	return text
}

// Options are common to importing, exporting and syncing.
type Options struct {
	// DryRun only reports.
	DryRun bool
	// Tell, if set, gets every entry, and Report the progress.
	Tell   func(Entry)
	Report storage.Report
}

// reporter counts the entries, and passes them on to Tell.
type reporter struct {
	Options
	counts Counts
}

func (r *reporter) tell(e Entry) {
	switch e.Outcome {
	case Added:
		r.counts.Added++
	case Updated:
		r.counts.Updated++
	case Unchanged:
		r.counts.Unchanged++
	case Skipped:
		r.counts.Skipped++
	case Failed:
		r.counts.Failed++
		r.counts.Skipped++
	case Removed:
		r.counts.Removed++
	}
	if r.Tell != nil {
		r.Tell(e)
	}
}

// Conflict is a post that has changed both in the store and in its file.
type Conflict struct {
	Name       string
	Post, File model.Post
	source     source
	link       *link
}

// cause is an error without the name of the file, which the entry has.
func cause(err error) string {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err.Error()
	}
	if failure, ok := errors.AsType[*storage.Error](err); ok {
		return failure.Reason
	}
	return err.Error()
}
