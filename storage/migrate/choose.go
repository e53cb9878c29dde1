package migrate

import (
	"strings"

	"billet/model"
	"billet/storage/blog"
	"billet/storage/change"
)

// choice is the gaps that a copy closes.
type choice struct {
	posts    []postGap
	rows     []rowGap
	counters func(counterGap) bool

	steps []change.Step
	// kept counts what differs and stays, and extra what only the target has and keeps.
	kept, extra int
}

// chooser decides on the posts first, since their working copies and rows follow them.
type chooser struct {
	choice
	*gaps
	mode Mode
	// These have ids: of the posts that aren't copied, of those that stay as the
	// target has them, and of those that lose their slug there to another post.
	leftOut, staying, displaced map[string]bool
	// elsewhere has the ids of the target's posts that stay where the source doesn't have them.
	elsewhere map[string]bool
}

func choose(g *gaps, mode Mode) *choice {
	c := &chooser{
		gaps: g, mode: mode,
		leftOut: map[string]bool{}, staying: map[string]bool{}, displaced: map[string]bool{}, elsewhere: map[string]bool{},
	}
	c.choosePosts()
	c.chooseRows()
	c.chooseCounters()
	return &c.choice
}

// usual returns what the mode does about a difference, or "" for what only the target has and keeps.
func (c *chooser) usual(how How) change.Action {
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
	return ""
}

// take records a step, and reports whether it changes anything.
func (c *chooser) take(step change.Step) bool {
	switch step.Action {
	case "":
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
	for _, gap := range c.gaps.posts {
		if gap.second != nil {
			inTheWay[gap.second.Slug] = true
		}
		if gap.first != nil && !c.isTwin(gap) {
			needed[gap.first.Slug] = true
		}
	}
	var copies []postGap
	for _, gap := range c.gaps.posts {
		head := gap.head()
		if model.IsWorkingSlug(head.Slug) {
			copies = append(copies, gap)
			continue
		}
		step := change.Step{Action: c.usual(how(gap.first, gap.second)), Kind: change.PostKind, Key: head.Slug}
		switch {
		case c.isTwin(gap):
			step.Action, step.Note = change.Leave, "it is a twin of another post; see billet check"
		case step.Action == change.Add && c.mode == Add && inTheWay[head.Slug]:
			step.Action, step.Note = change.Leave, "another post has its slug there"
			c.leftOut[head.ID] = true
		case step.Action == "" && c.mode == Overwrite && needed[head.Slug]:
			step.Action, step.Note = change.Remove, "another post takes its slug"
			c.displaced[head.ID] = !c.firstIDs[head.ID]
		case step.Action == "":
			c.elsewhere[head.ID] = c.elsewhere[head.ID] || !c.firstIDs[head.ID]
		case step.Action == change.Leave:
			step.Note = gap.note("it is ")
			c.staying[head.ID], c.elsewhere[head.ID] = true, gap.renamed()
		case step.Action == change.Replace:
			step.Note, step.Publishes = gap.note("it was "), gap.second.Draft() && !gap.first.Draft()
		}
		if c.take(step) {
			c.choice.posts = append(c.choice.posts, gap)
		}
	}
	c.chooseWorkingCopies(copies)
}

// isTwin reports whether adding a post would give the target its id a second time. Only a mirror copies that.
func (c *chooser) isTwin(gap postGap) bool {
	return gap.second == nil && c.mode != Mirror && c.secondIDs[gap.first.ID] && !model.IsWorkingSlug(gap.first.Slug)
}

// note says how the target's version differs in what matters most.
func (g postGap) note(lead string) string {
	var notes []string
	if g.renamed() {
		notes = append(notes, "called "+g.second.Slug)
	}
	if g.second.Draft() && !g.first.Draft() {
		notes = append(notes, "a draft")
	}
	if !g.second.Draft() && g.first.Draft() {
		notes = append(notes, "public")
	}
	if notes == nil {
		return ""
	}
	return lead + strings.Join(notes, " and ") + " there"
}

func (c *chooser) chooseWorkingCopies(copies []postGap) {
	for _, gap := range copies {
		head := gap.head()
		action := c.usual(how(gap.first, gap.second))
		if action == change.Add && (c.leftOut[head.ID] || c.staying[head.ID]) {
			continue
		}
		if c.displaced[head.ID] {
			action = change.Remove
		}
		if c.take(change.Step{Action: action, Kind: "working copy", Key: "of “" + head.Name() + "”"}) {
			c.choice.posts = append(c.choice.posts, gap)
		}
	}
}

func (c *chooser) chooseRows() {
	// A file's chunks follow the row that names it.
	unwanted, dropped := map[string]bool{}, map[string]bool{}
	var chunks []rowGap
	for _, gap := range c.gaps.rows {
		if blog.FileIDOf(gap.row().RowKey) != "" {
			chunks = append(chunks, gap)
			continue
		}
		taken := c.chooseRow(gap)
		if gap.first != nil && !taken {
			unwanted[blog.FileOf(*gap.first).ID] = true
		}
		if gap.second != nil && taken {
			dropped[blog.FileOf(*gap.second).ID] = true
		}
	}
	for _, gap := range chunks {
		file, action := blog.FileIDOf(gap.row().RowKey), c.usual(how(gap.first, gap.second))
		if action == change.Add && unwanted[file] {
			continue
		}
		if action == "" && dropped[file] {
			action = change.Remove
		}
		if c.take(rowStep(action, gap)) {
			c.choice.rows = append(c.choice.rows, gap)
		}
	}
}

func (c *chooser) chooseRow(gap rowGap) (taken bool) {
	row, action := gap.row(), c.usual(how(gap.first, gap.second))
	post := blog.PostIDOf(*row)
	if gap.first != nil && (c.leftOut[post] || c.elsewhere[post] && blog.LocatesPost(row.RowKey)) {
		return false
	}
	if action == "" && c.displaced[post] {
		action = change.Remove
	}
	taken = c.take(rowStep(action, gap))
	if taken {
		c.choice.rows = append(c.choice.rows, gap)
	}
	return taken
}

func rowStep(action change.Action, gap rowGap) change.Step {
	kind := blog.KindOf(change.Trashed{Row: gap.row()})
	if kind == "" {
		kind = rows.name
	}
	return change.Step{Action: action, Kind: kind, Key: rows.label(gap.row().RowKey)}
}

func (c *chooser) chooseCounters() {
	for _, gap := range c.gaps.counters {
		c.take(change.Step{Action: c.usual(gap.How), Kind: gap.Kind, Key: gap.Key})
	}
	c.choice.counters = func(gap counterGap) bool {
		action := c.usual(gap.How)
		return action != "" && action != change.Leave
	}
}
