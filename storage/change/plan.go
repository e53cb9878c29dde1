// Package change plans work that can destroy, and keeps what it destroys.
//
// All such work follows one rule, on commands and screens alike:
//
//  1. It makes a Plan, and changes nothing meanwhile. Making it refuses a
//     source that is missing, empty or another blog.
//  2. A plan that is Drastic needs the operator's confirmation.
//  3. Whatever running it removes or replaces goes to the Trash first.
package change

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"billet/storage"
)

// Plan is work that is ready to run, with the changes that it will make. Running it yields an R.
type Plan[R any] struct {
	Changes
	// Work puts in the bin all that it is about to destroy.
	Work func(ctx context.Context, bin Bin, report storage.Report) (R, error)
}

// Run carries the plan out.
func (p Plan[R]) Run(ctx context.Context, trash Trash, report storage.Report) (R, error) {
	return p.Work(ctx, trash.NewBin(p.Store.Current(), p.Cause), report)
}

// Changes are what a plan will do to a store.
type Changes struct {
	Store *storage.Store
	// Cause names the work in the trash, as in "mirror of local".
	Cause string
	Steps []Step
	// Posts is how many the store has before, drafts included.
	Posts int
}

// Step is one change.
type Step struct {
	Action Action `json:"action"`
	// Kind is "post", "row", "counter", "file" or the like.
	Kind string `json:"kind"`
	Key  string `json:"key"`
	Note string `json:"note,omitempty"`
	// Publishes says that a draft is replaced by a public version.
	Publishes bool `json:"publishes,omitempty"`
}

// PostKind is the Kind of a step that changes a post.
const PostKind = "post"

// Action is what a step does.
type Action string

const (
	Add     Action = "add"
	Replace Action = "replace"
	Remove  Action = "remove"
	// Leave is a difference that stays.
	Leave Action = "leave"
)

func (s Step) String() string {
	text := fmt.Sprintf("%s %s %s", s.Action, s.Kind, s.Key)
	if s.Note != "" {
		text += " (" + s.Note + ")"
	}
	return text
}

// DescribeLeft words a step that leaves a difference, once the work is done.
func (s Step) DescribeLeft() string {
	text := s.Kind + " " + s.Key + " differs, and stays"
	if s.Note != "" {
		text += ": " + s.Note
	}
	return text
}

// Destroys reports whether anything is removed or replaced.
func (c Changes) Destroys() bool {
	return slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Action == Remove || s.Action == Replace })
}

// Drastic reports whether more than a fifth of the posts go, and more than ten.
// A folder's files count as posts.
func (c Changes) Drastic() bool {
	removed := c.Removals()
	return removed > 10 && 5*removed > c.Posts
}

// Warning says what makes the changes drastic.
func (c Changes) Warning() string {
	var gone Tally
	for _, step := range c.Steps {
		if step.removesPost() {
			gone.Add(step.Kind)
		}
	}
	return fmt.Sprintf("The %s removes %s, out of %d on %s.", c.Cause, gone, c.Posts, c.Store.Name)
}

func (s Step) removesPost() bool {
	return s.Action == Remove && (s.Kind == PostKind || s.Kind == FileKind)
}

// FileKind is the Kind of a step that changes a post's file.
const FileKind = "file"

// Removals counts the posts, and the files of posts, that go.
func (c Changes) Removals() (n int) {
	for _, step := range c.Steps {
		if step.removesPost() {
			n++
		}
	}
	return n
}

// Summary counts the steps, as in "add 2 posts, 1 row; remove 1 post".
func (c Changes) Summary() string {
	var clauses []string
	for _, action := range []Action{Add, Replace, Remove, Leave} {
		var tally Tally
		for _, step := range c.Steps {
			if step.Action == action {
				tally.Add(step.Kind)
			}
		}
		if len(tally) > 0 {
			clauses = append(clauses, string(action)+" "+tally.String())
		}
	}
	if clauses == nil {
		return "change nothing"
	}
	return strings.Join(clauses, "; ")
}

// RemovedOrPublished returns the steps that readers will notice most: posts that go, and drafts that become public.
func (c Changes) RemovedOrPublished() (steps []Step) {
	for _, step := range c.Steps {
		if step.removesPost() || step.Publishes {
			steps = append(steps, step)
		}
	}
	return steps
}
