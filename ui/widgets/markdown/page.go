package markdown

import (
	"cmp"
	"context"
	"runtime"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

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
	Position Position
	// Margin is the length of the markers before the row's own text.
	Margin int
	// Joined rows go on from the row above with no space between.
	Joined bool
}

// Position is a position in a post that stays the same at every width.
type Position struct {
	// Line is where the block starts in the source, and Block is its number.
	Line, Block int
	// Letters counts the block's bytes before the position, spaces aside.
	Letters int
}

// Anchor is a heading, or with Level 0 a footnote.
type Anchor struct {
	ID, Text   string
	Level, Row int
}

// PlacedLink is a link with the row of its block.
type PlacedLink struct {
	Link
	Row int
}

// RowAt returns the row that holds a position.
func (p Page) RowAt(position Position) int {
	next := sort.Search(len(p.Rows), func(i int) bool {
		start := p.Rows[i].Position
		return cmp.Or(start.Block-position.Block, start.Letters-position.Letters) > 0
	})
	return max(0, next-1)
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
			start := i * len(blocks) / len(parts)
			end := (i + 1) * len(blocks) / len(parts)
			for b := start; b < end && ctx.Err() == nil; b++ {
				r.add(b, blocks[b])
			}
			parts[i] = r.page
		})
	}
	group.Wait()
	page := parts[0]
	for _, part := range parts[1:] {
		page.extend(part)
	}
	return page, ctx.Err()
}

// extend adds another page's rows below those of p.
func (p *Page) extend(below Page) {
	for _, anchor := range below.Anchors {
		anchor.Row += len(p.Rows)
		p.Anchors = append(p.Anchors, anchor)
	}
	for _, link := range below.Links {
		link.Row += len(p.Rows)
		p.Links = append(p.Links, link)
	}
	p.Rows = append(p.Rows, below.Rows...)
}

// Opening renders about the first rows of a post, in a time that doesn't grow
// with it. A link or footnote that is defined much further down shows as it was written.
func Opening(body string, rows int, o Options) Page {
	enough := 16<<10 + rows*o.Width
	if len(body) > enough {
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
		r.add(i, blocks[i])
		if i == at {
			row = start
			if blocks[i].gap != nil {
				row++
			}
			row = max(start, min(row+line-blocks[i].line, len(r.page.Rows)-1))
		}
	}
	return r.page, row
}

func (o Options) blocks(body string) []block {
	blocks := split(body, o.Theme)
	if len(blocks) == 0 || !o.isTitle(blocks[0]) {
		return blocks
	}
	blocks = blocks[1:]
	if len(blocks) > 0 {
		blocks[0].gap = nil
	}
	return blocks
}

func (o Options) isTitle(b block) bool {
	if o.Title == "" || b.node.Kind() != ast.KindHeading {
		return false
	}
	return model.Fold(plainText(b.node, b.source)) == model.Fold(strings.TrimSpace(o.Title))
}
