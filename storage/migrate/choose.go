package migrate

import (
	"strings"

	"billet/model"
	"billet/storage/blog"
	"billet/storage/change"
)

// choice is the differences that a copy removes.
type choice struct {
	posts    []postDiff
	rows     []rowDiff
	counters func(counterDiff) bool

	steps []change.Step
	// kept counts what differs and stays, and extra what only the target has and keeps.
	kept, extra int
}

// chooser decides on the posts first, since their working copies and rows follow them.
// In each diff, first is the source's version and second the target's.
type chooser struct {
	choice
	*diffs
	mode Mode

	// The rest are sets of posts' ids.

	// leftOut aren't copied.
	leftOut map[string]bool
	// staying stay as the target has them.
	staying map[string]bool
	// displaced lose their slug in the target to another post.
	displaced map[string]bool
	// elsewhere stay in the target under a slug that they don't have in the source.
	elsewhere map[string]bool
}

// noAction is for what only the target has, and keeps.
const noAction change.Action = ""

func choose(found *diffs, mode Mode) *choice {
	c := &chooser{
		diffs:     found,
		mode:      mode,
		leftOut:   map[string]bool{},
		staying:   map[string]bool{},
		displaced: map[string]bool{},
		elsewhere: map[string]bool{},
	}
	c.choosePosts()
	c.chooseRows()
	c.chooseCounters()
	return &c.choice
}

// defaultAction returns what the mode does about a difference.
func (c *chooser) defaultAction(how How) change.Action {
	switch {
	case how == OnlyInFirst:
		return change.Add
	case how == Differs && c.mode == Add:
		return change.Leave
	case how == Differs:
		return change.Replace
	case c.mode == Mirror:
		return change.Remove
	}
	return noAction
}

// addStep records a step, and reports whether it changes anything.
func (c *chooser) addStep(step change.Step) bool {
	switch step.Action {
	case noAction:
		c.extra++
		return false
	case change.Leave:
		c.kept++
	}
	c.steps = append(c.steps, step)
	return step.Action != change.Leave
}

func (c *chooser) choosePosts() {
	// inTheWay has the target's slugs that differ, and needed those that the source's posts want.
	inTheWay, needed := map[string]bool{}, map[string]bool{}
	for _, diff := range c.diffs.posts {
		if diff.second != nil {
			inTheWay[diff.second.Slug] = true
		}
		if diff.first != nil && !c.isTwin(diff) {
			needed[diff.first.Slug] = true
		}
	}
	var copies []postDiff
	for _, diff := range c.diffs.posts {
		slug := diff.head().Slug
		if model.IsWorkingSlug(slug) {
			copies = append(copies, diff)
			continue
		}
		step := c.postStep(diff, inTheWay[slug], needed[slug])
		if c.addStep(step) {
			c.choice.posts = append(c.choice.posts, diff)
		}
	}
	c.chooseWorkingCopies(copies)
}

// postStep decides on one post, and notes in the sets of ids what its rows must follow.
func (c *chooser) postStep(diff postDiff, slugInTheWay, slugNeeded bool) change.Step {
	head := diff.head()
	action := c.defaultAction(how(diff.first, diff.second))
	step := change.Step{Action: action, Kind: change.PostKind, Key: head.Slug}
	switch {
	case c.isTwin(diff):
		step.Action = change.Leave
		step.Note = "it is a twin of another post; see billet check"
	case action == change.Add && c.mode == Add && slugInTheWay:
		step.Action = change.Leave
		step.Note = "another post has its slug there"
		c.leftOut[head.ID] = true
	case action == noAction && c.mode == Overwrite && slugNeeded:
		step.Action = change.Remove
		step.Note = "another post takes its slug"
		c.displaced[head.ID] = !c.firstIDs[head.ID]
	case action == noAction:
		if !c.firstIDs[head.ID] {
			c.elsewhere[head.ID] = true
		}
	case action == change.Leave:
		step.Note = diff.note("it is ")
		c.staying[head.ID] = true
		c.elsewhere[head.ID] = diff.renamed()
	case action == change.Replace:
		step.Note = diff.note("it was ")
		step.Publishes = diff.second.Draft() && !diff.first.Draft()
	}
	return step
}

// isTwin reports whether adding a post would give the target its id a second time. Only a mirror copies that.
func (c *chooser) isTwin(diff postDiff) bool {
	if diff.second != nil || c.mode == Mirror {
		return false
	}
	return c.secondIDs[diff.first.ID] && !model.IsWorkingSlug(diff.first.Slug)
}

// note says how the target's version differs in what matters most.
func (d postDiff) note(lead string) string {
	var notes []string
	if d.renamed() {
		notes = append(notes, "called "+d.second.Slug)
	}
	if d.second.Draft() && !d.first.Draft() {
		notes = append(notes, "a draft")
	}
	if !d.second.Draft() && d.first.Draft() {
		notes = append(notes, "public")
	}
	if notes == nil {
		return ""
	}
	return lead + strings.Join(notes, " and ") + " there"
}

func (c *chooser) chooseWorkingCopies(copies []postDiff) {
	for _, diff := range copies {
		head := diff.head()
		action := c.defaultAction(how(diff.first, diff.second))
		if action == change.Add && (c.leftOut[head.ID] || c.staying[head.ID]) {
			continue
		}
		if c.displaced[head.ID] {
			action = change.Remove
		}
		if c.addStep(change.Step{Action: action, Kind: "working copy", Key: "of “" + head.Name() + "”"}) {
			c.choice.posts = append(c.choice.posts, diff)
		}
	}
}

func (c *chooser) chooseRows() {
	// A file's chunks follow the row that names it.
	unwanted, dropped := map[string]bool{}, map[string]bool{}
	var chunks []rowDiff
	for _, diff := range c.diffs.rows {
		if blog.FileIDOf(diff.row().RowKey) != "" {
			chunks = append(chunks, diff)
			continue
		}
		taken := c.chooseRow(diff)
		if diff.first != nil && !taken {
			unwanted[blog.FileOf(*diff.first).ID] = true
		}
		if diff.second != nil && taken {
			dropped[blog.FileOf(*diff.second).ID] = true
		}
	}
	for _, diff := range chunks {
		file := blog.FileIDOf(diff.row().RowKey)
		action := c.defaultAction(how(diff.first, diff.second))
		if action == change.Add && unwanted[file] {
			continue
		}
		if action == noAction && dropped[file] {
			action = change.Remove
		}
		if c.addStep(rowStep(action, diff)) {
			c.choice.rows = append(c.choice.rows, diff)
		}
	}
}

func (c *chooser) chooseRow(diff rowDiff) (taken bool) {
	row := diff.row()
	action := c.defaultAction(how(diff.first, diff.second))
	post := blog.PostIDOf(*row)
	misleads := c.elsewhere[post] && blog.LocatesPost(row.RowKey)
	if diff.first != nil && (c.leftOut[post] || misleads) {
		return false
	}
	if action == noAction && c.displaced[post] {
		action = change.Remove
	}
	taken = c.addStep(rowStep(action, diff))
	if taken {
		c.choice.rows = append(c.choice.rows, diff)
	}
	return taken
}

func rowStep(action change.Action, diff rowDiff) change.Step {
	kind := blog.KindOf(change.Trashed{Row: diff.row()})
	if kind == "" {
		kind = rows.name
	}
	return change.Step{Action: action, Kind: kind, Key: rows.label(diff.row().RowKey)}
}

func (c *chooser) chooseCounters() {
	for _, diff := range c.diffs.counters {
		c.addStep(change.Step{Action: c.defaultAction(diff.How), Kind: diff.Kind, Key: diff.Key})
	}
	c.choice.counters = func(diff counterDiff) bool {
		action := c.defaultAction(diff.How)
		return action != noAction && action != change.Leave
	}
}
