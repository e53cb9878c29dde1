package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"billet/internal/shortcode"
	"billet/model"
	"billet/ui/text"
)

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
	if b.gap != nil {
		above := Position{Line: b.line, Block: number, Letters: -1}
		r.page.Rows = append(r.page.Rows, Row{Line: *b.gap, Position: above, Margin: len(b.gap.Text)})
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
		if width > 20 {
			indent := text.Plain("  ", "")
			b.first, b.rest = b.first.Plus(indent), b.rest.Plus(indent)
			width -= len(indent.Text)
		}
	case *ast.Heading:
		words := text.Clean(plainText(n, b.source))
		r.page.Anchors = append(r.page.Anchors, Anchor{model.Slugify(words), words, n.Level, len(r.page.Rows)})
		content = r.prose(b, 0)
		content = content.Mark(0, len(content.Text), r.headingStyle(n.Level))
	case *east.Table:
		content = r.dimRules(r.prose(b, width))
	case *east.DefinitionTerm:
		content = r.prose(b, 0)
		content = content.Mark(0, len(content.Text), text.Bold)
	default:
		content = r.prose(b, 0)
	}
	r.addRows(number, b, content, width)
}

func (r *builder) headingStyle(level int) text.Style {
	switch level {
	case 1, 2:
		return r.Theme.Title
	case 3:
		return text.Bold
	}
	return text.Bold + text.Italic
}

// addRows wraps a block's content, behind its markers.
func (r *builder) addRows(number int, b block, content text.Line, width int) {
	position := Position{Line: b.line, Block: number}
	margin := b.first
	previousEnd := -1
	for _, span := range content.Rows(width) {
		row := content.Slice(span.Start, span.End)
		r.page.Rows = append(r.page.Rows, Row{margin.Plus(row), position, len(margin.Text), span.Start == previousEnd})
		previousEnd = span.End
		position.Letters += max(1, len(row.Text)-strings.Count(row.Text, " "))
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
		cell := row.FirstChild()
		for i := 0; i < len(columns) && cell != nil; i++ {
			columns[i] = max(columns[i], text.Width(string(cell.Lines().Value(source))))
			cell = cell.NextSibling()
		}
	}
	width := 0
	for _, column := range columns {
		width += column + 4
	}
	return width
}

// restoreLinks replaces the numbers that Glamour was given for links with their addresses.
func (r *builder) restoreLinks(line text.Line, links []Link) text.Line {
	if len(links) == 0 {
		return line
	}
	var spelled strings.Builder
	runs := slices.Clone(line.Runs)
	start := 0
	for i, run := range line.Runs {
		spelled.WriteString(line.Text[start:run.End])
		start = run.End
		if n, err := strconv.Atoi(strings.TrimPrefix(run.Link, "link:")); err == nil && n < len(links) {
			runs[i].Link = links[n].URL
			last := i+1 == len(runs) || line.Runs[i+1].Link != run.Link
			if r.SpellLinks && last && worthSpelling(links[n]) {
				spelled.WriteString(" (" + links[n].URL + ")")
			}
		}
		runs[i].End = spelled.Len()
	}
	return text.Line{Text: spelled.String(), Runs: runs}
}

// worthSpelling reports whether a link's address tells more than its text.
func worthSpelling(link Link) bool {
	return !strings.HasSuffix(link.URL, link.Text) && !strings.HasPrefix(link.URL, "#")
}

// dimPlaceholders dims the names of unknown shortcodes. Each costs a copy of the line, so only the first few.
func (r *builder) dimPlaceholders(line text.Line) text.Line {
	end := 0
	for range 20 {
		skipped, rest, opened := strings.Cut(line.Text[end:], shortcode.Open)
		_, after, closed := strings.Cut(rest, shortcode.Close)
		if !opened || !closed {
			break
		}
		start := end + len(skipped)
		end = len(line.Text) - len(after)
		line = line.Mark(start, end, r.Theme.Faint)
	}
	return line
}

// dimRules dims a table's lines, which Glamour has no colour for.
func (r *builder) dimRules(table text.Line) text.Line {
	var runs []text.Run
	start := 0
	for _, run := range table.Runs {
		for i, c := range table.Text[start:run.End] {
			if strings.ContainsRune("─│┼", c) {
				before := run
				before.End = start + i
				runs = append(runs, before, text.Run{End: before.End + len("─"), Style: r.Theme.Rule})
			}
		}
		runs = append(runs, run)
		start = run.End
	}
	table.Runs = runs
	return table
}
