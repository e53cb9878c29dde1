package markdown

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"billet/internal/shortcode"
	"billet/model"
	"billet/ui/text"
	"billet/ui/theme"
)

// Options say how to render.
type Options struct {
	Theme *theme.Theme
	Width int
	// Title is left out if the post opens with it as a heading.
	Title string
	// Hasty leaves code uncoloured, which saves the milliseconds that a language takes to load.
	Hasty bool
	// SpellLinks writes each link's address after it, for output without hyperlinks.
	SpellLinks bool
}

// Page is a rendered post.
type Page struct {
	Rows    []Row
	Anchors []Anchor
	Links   []PlacedLink
}

// Row is one row of a page.
type Row struct {
	text.Line
	Place Place
	// Margin is the length of the markers before the row's own text.
	Margin int
	// Joined rows go on from the row above with no space between.
	Joined bool
}

// Place is a spot in a post that stays the same at every width.
type Place struct {
	// Line is where the block starts in the source, and Block is its number.
	Line, Block int
	// Letters counts the block's bytes before the spot, spaces aside.
	Letters int
}

// Anchor is a heading, or with Level 0 a footnote.
type Anchor struct {
	ID, Text   string
	Level, Row int
}

// PlacedLink is a link and the row of its block.
type PlacedLink struct {
	Link
	Row int
}

// RowAt returns the row that holds a place.
func (p Page) RowAt(place Place) int {
	return max(0, sort.Search(len(p.Rows), func(i int) bool {
		at := p.Rows[i].Place
		return cmp.Or(at.Block-place.Block, at.Letters-place.Letters) > 0
	})-1)
}

// Strings paints the rows from start to end, as far as there are any.
func (p Page) Strings(start, end int) []string {
	var rows []string
	for i := max(0, start); i < min(end, len(p.Rows)); i++ {
		rows = append(rows, p.Rows[i].String())
	}
	return rows
}

// Render renders a whole post, unless ctx ends first.
func Render(ctx context.Context, body string, o Options) (Page, error) {
	blocks := o.blocks(body)
	parts := make([]Page, min(runtime.GOMAXPROCS(0), 1+len(blocks)/50))
	var group sync.WaitGroup
	for i := range parts {
		group.Go(func() {
			r := newBuilder(o)
			for b := i * len(blocks) / len(parts); b < (i+1)*len(blocks)/len(parts) && ctx.Err() == nil; b++ {
				r.add(b, blocks[b])
			}
			parts[i] = r.page
		})
	}
	group.Wait()
	page := parts[0]
	for _, part := range parts[1:] {
		for _, anchor := range part.Anchors {
			anchor.Row += len(page.Rows)
			page.Anchors = append(page.Anchors, anchor)
		}
		for _, link := range part.Links {
			link.Row += len(page.Rows)
			page.Links = append(page.Links, link)
		}
		page.Rows = append(page.Rows, part.Rows...)
	}
	return page, ctx.Err()
}

// Opening renders about the first rows of a post, in a time that doesn't grow
// with it. A link or footnote that is defined much further down shows as it was written.
func Opening(body string, rows int, o Options) Page {
	if enough := 16<<10 + rows*o.Width; len(body) > enough {
		body = strings.ToValidUTF8(body[:enough], "")
	}
	r := newBuilder(o)
	for i, b := range o.blocks(body) {
		if len(r.page.Rows) >= rows {
			break
		}
		r.add(i, b)
	}
	return r.page
}

// Around renders the blocks near a line of the source, and returns the row that shows it.
func Around(body string, line, rows int, o Options) (page Page, row int) {
	blocks := o.blocks(body)
	at := max(0, sort.Search(len(blocks), func(i int) bool { return blocks[i].line > line })-1)
	r := newBuilder(o)
	for i := max(0, at-rows); i < len(blocks) && (i <= at || len(r.page.Rows) < row+rows); i++ {
		start := len(r.page.Rows)
		if r.add(i, blocks[i]); i == at {
			if row = start; blocks[i].gap != nil {
				row++
			}
			row = max(start, min(row+line-blocks[i].line, len(r.page.Rows)-1))
		}
	}
	return r.page, row
}

func (o Options) blocks(body string) []block {
	blocks := split(body, o.Theme)
	if len(blocks) > 0 && blocks[0].node.Kind() == ast.KindHeading && o.Title != "" &&
		model.Fold(plainText(blocks[0].node, blocks[0].source)) == model.Fold(strings.TrimSpace(o.Title)) {
		if blocks = blocks[1:]; len(blocks) > 0 {
			blocks[0].gap = nil
		}
	}
	return blocks
}

// builder adds blocks to a page.
type builder struct {
	Options
	painter *painter
	page    Page
}

func newBuilder(o Options) *builder {
	return &builder{Options: o, painter: newPainter(o.Theme.Palette)}
}

func (r *builder) add(number int, b block) {
	place := Place{Line: b.line, Block: number}
	if b.gap != nil {
		r.page.Rows = append(r.page.Rows, Row{*b.gap, Place{b.line, number, -1}, len(b.gap.Text), false})
	}
	if note, ok := b.node.Parent().(*east.Footnote); ok && b.node.PreviousSibling() == nil {
		r.page.Anchors = append(r.page.Anchors, Anchor{ID: footnoteAnchor(note.Index), Row: len(r.page.Rows)})
	}
	if text.Width(b.rest.Text) > r.Width/2 {
		b.first, b.rest = text.Line{}, text.Line{}
	}
	width := r.Width - text.Width(b.rest.Text)
	var content text.Line
	switch n := b.node.(type) {
	case *ast.ThematicBreak:
		content = text.Plain(strings.Repeat("─", max(1, min(width, 12))), r.Theme.Rule)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		content = r.code(b)
		if indent := text.Plain("  ", ""); width > 20 {
			b.first, b.rest, width = b.first.Plus(indent), b.rest.Plus(indent), width-2
		}
	case *ast.Heading:
		words := text.Clean(plainText(n, b.source))
		r.page.Anchors = append(r.page.Anchors, Anchor{model.Slugify(words), words, n.Level, len(r.page.Rows)})
		content = r.prose(b, 0)
		content = content.Mark(0, len(content.Text), []text.Style{r.Theme.Title, text.Bold, text.Bold + text.Italic}[min(max(n.Level-2, 0), 2)])
	case *east.Table:
		content = r.dimRules(r.prose(b, width))
	case *east.DefinitionTerm:
		content = r.prose(b, 0)
		content = content.Mark(0, len(content.Text), text.Bold)
	default:
		content = r.prose(b, 0)
	}
	margin := b.first
	end := -1
	for _, span := range content.Rows(width) {
		row := content.Slice(span.Start, span.End)
		r.page.Rows = append(r.page.Rows, Row{margin.Plus(row), place, len(margin.Text), span.Start == end})
		end = span.End
		place.Letters += max(1, len(row.Text)-strings.Count(row.Text, " "))
		margin = b.rest
	}
}

func (r *builder) code(b block) text.Line {
	code := strings.TrimRight(text.CleanLines(string(b.node.Lines().Value(b.source))), "\n")
	if fenced, ok := b.node.(*ast.FencedCodeBlock); ok {
		language, _, _ := strings.Cut(strings.ToLower(string(fenced.Language(b.source))), ",")
		if !r.Hasty && canColour(language, code) {
			c := copier{}
			node := c.code(language, code+"\n")
			if painted, err := r.painter.paint(node, c.to, 0); err == nil {
				return painted
			}
		}
	}
	return text.Plain(code, r.Theme.Code)
}

// prose paints a block of inline text, or within a width a table.
func (r *builder) prose(b block, width int) text.Line {
	c := copier{from: b.source, lineBreak: "\n"}
	var node ast.Node
	if table, ok := b.node.(*east.Table); ok {
		node = c.table(table)
		// Squeezed any further, a table would drop letters. Its rows wrap instead.
		width = max(min(width, naturalWidth(table, b.source)), 7*len(table.Alignments))
	} else {
		node = c.inlines(ast.NewTextBlock(), b.node)
	}
	line, err := r.painter.paint(node, c.to, width)
	if err != nil {
		return text.Plain(text.Clean(plainText(b.node, b.source)), "")
	}
	for _, link := range c.links {
		r.page.Links = append(r.page.Links, PlacedLink{link, len(r.page.Rows)})
	}
	return r.dimPlaceholders(r.restoreLinks(line, c.links))
}

func naturalWidth(table *east.Table, source []byte) int {
	columns := make([]int, len(table.Alignments))
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(columns); i, cell = i+1, cell.NextSibling() {
			columns[i] = max(columns[i], text.Width(string(cell.Lines().Value(source))))
		}
	}
	width := 0
	for _, column := range columns {
		width += column + 4
	}
	return width
}

// restoreLinks gives the runs their addresses back, for their numbers.
func (r *builder) restoreLinks(line text.Line, links []Link) text.Line {
	if len(links) == 0 {
		return line
	}
	var spelled strings.Builder
	runs, start := slices.Clone(line.Runs), 0
	for i, run := range line.Runs {
		spelled.WriteString(line.Text[start:run.End])
		start = run.End
		if n, err := strconv.Atoi(strings.TrimPrefix(run.Link, "link:")); err == nil && n < len(links) {
			runs[i].Link = links[n].URL
			last := i+1 == len(runs) || line.Runs[i+1].Link != run.Link
			if r.SpellLinks && last && !strings.HasSuffix(links[n].URL, links[n].Text) && !strings.HasPrefix(links[n].URL, "#") {
				spelled.WriteString(" (" + links[n].URL + ")")
			}
		}
		runs[i].End = spelled.Len()
	}
	return text.Line{Text: spelled.String(), Runs: runs}
}

func (r *builder) dimPlaceholders(line text.Line) text.Line {
	for from, marked := 0, 0; marked < 20; marked++ {
		start := strings.Index(line.Text[from:], shortcode.Open)
		length := strings.Index(line.Text[from+max(0, start):], shortcode.Close)
		if start < 0 || length < 0 {
			break
		}
		start, from = from+start, from+start+length+len(shortcode.Close)
		line = line.Mark(start, from, r.Theme.Faint)
	}
	return line
}

// dimRules takes a table's lines back, which Glamour has no colour for.
func (r *builder) dimRules(table text.Line) text.Line {
	var runs []text.Run
	start := 0
	for _, run := range table.Runs {
		for i, c := range table.Text[start:run.End] {
			if end := start + i + len("─"); strings.ContainsRune("─│┼", c) {
				before := run
				before.End = start + i
				runs = append(runs, before, text.Run{End: end, Style: r.Theme.Rule})
			}
		}
		runs, start = append(runs, run), run.End
	}
	table.Runs = runs
	return table
}
