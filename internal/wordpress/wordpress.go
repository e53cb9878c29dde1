// Package wordpress reads a WordPress export, one post at a time.
package wordpress

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"iter"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"billet/model"
)

// Item is a post of an export.
type Item struct {
	Post model.Post
	// Key names the post in any export of its site, and Sum changes when it does.
	Key, Sum string
	// Address is its path on that site.
	Address  string
	Comments []Comment
	Notes    []string
	Undated  bool
	// Skip is why it is no post, if it isn't.
	Skip string
}

// Comment is an approved comment, with its number on the site.
type Comment struct {
	model.Note
	Number int
}

// item has no field for a commenter's e-mail or IP address, so none is ever read.
type item struct {
	Title   string `xml:"title"`
	Link    string `xml:"link"`
	GUID    string `xml:"guid"`
	Creator string `xml:"creator"`
	Encoded []struct {
		XMLName xml.Name
		HTML    string `xml:",chardata"`
	} `xml:"encoded"`
	ID         string `xml:"post_id"`
	Date       string `xml:"post_date"`
	GMT        string `xml:"post_date_gmt"`
	Name       string `xml:"post_name"`
	Status     string `xml:"status"`
	Type       string `xml:"post_type"`
	Password   string `xml:"post_password"`
	Categories []struct {
		Domain string `xml:"domain,attr"`
		Name   string `xml:",chardata"`
	} `xml:"category"`
	Comments []struct {
		ID       int    `xml:"comment_id"`
		Author   string `xml:"comment_author"`
		Date     string `xml:"comment_date"`
		GMT      string `xml:"comment_date_gmt"`
		HTML     string `xml:"comment_content"`
		Approved string `xml:"comment_approved"`
		Type     string `xml:"comment_type"`
	} `xml:"comment"`
}

// withoutControls blanks the characters that XML forbids, but WordPress exports if its database has them.
type withoutControls struct{ io.Reader }

func (r withoutControls) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	for i, c := range b[:n] {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' {
			b[i] = ' '
		}
	}
	return n, err
}

// maxItemBytes is far more than a post within the limits takes, with thousands of comments.
const maxItemBytes = 64 << 20

// Read yields the posts. An error that isn't one post's ends them.
func Read(r io.Reader) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		e := newExport(r)
		for {
			it, line, err := e.next()
			if errors.Is(err, io.EOF) && e.recognised {
				return
			}
			if err != nil {
				yield(Item{}, explain(err))
				return
			}
			converted, err := it.convert(e.site, e.names)
			if err != nil {
				err = fmt.Errorf("line %d: %w", line, err)
			}
			if !yield(converted, err) {
				return
			}
		}
	}
}

func explain(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("line %d: invalid XML: %s", syntax.Line, syntax.Msg)
	}
	if errors.Is(err, io.EOF) {
		return errors.New("it is no WordPress export")
	}
	return err
}

// export is a file that is being read, and what it has said of its site so far.
type export struct {
	limited *io.LimitedReader
	decoder *xml.Decoder
	// recognised is set once the file has shown that it is an export.
	recognised bool
	site       string
	// names gives each author's name by login.
	names map[string]string
}

func newExport(r io.Reader) *export {
	limited := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), N: maxItemBytes}
	decoder := xml.NewDecoder(withoutControls{limited})
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // already decoded, by its byte-order mark
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return &export{limited: limited, decoder: decoder, names: map[string]string{}}
}

// next returns the next post or page, and the line on which it starts.
func (e *export) next() (item, int, error) {
	for {
		token, err := e.decoder.Token()
		start, _ := token.(xml.StartElement)
		line, _ := e.decoder.InputPos()
		e.limited.N = maxItemBytes
		var it item
		switch start.Name.Local {
		case "wxr_version":
			e.recognised = true
		case "base_blog_url":
			err = e.decoder.DecodeElement(&e.site, &start)
		case "author":
			err = e.readAuthor(start)
		case "item":
			err = e.decoder.DecodeElement(&it, &start)
		}
		if err != nil {
			return item{}, 0, err
		}
		if it.Type == "post" || it.Type == "page" {
			e.recognised = true
			return it, line, nil
		}
	}
}

func (e *export) readAuthor(start xml.StartElement) error {
	var author struct {
		Login string `xml:"author_login"`
		Name  string `xml:"author_display_name"`
	}
	err := e.decoder.DecodeElement(&author, &start)
	e.names[author.Login] = html.UnescapeString(author.Name)
	return err
}
