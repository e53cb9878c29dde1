// Package wordpress reads a WordPress export, one post at a time.
package wordpress

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"iter"
	"net/url"
	"strings"
	"time"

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
		limited := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), N: maxItemBytes}
		decoder := xml.NewDecoder(withoutControls{limited})
		decoder.Strict, decoder.Entity, decoder.CharsetReader = false, xml.HTMLEntity, func(label string, input io.Reader) (io.Reader, error) {
			if strings.HasPrefix(strings.ToLower(label), "utf-16") { // the mark has said so already
				return input, nil
			}
			return charset.NewReaderLabel(label, input)
		}
		site, names, isExport := "", map[string]string{}, false
		for {
			token, err := decoder.Token()
			start, _ := token.(xml.StartElement)
			limited.N = maxItemBytes
			switch start.Name.Local {
			case "wxr_version":
				isExport = true
			case "base_blog_url":
				err = decoder.DecodeElement(&site, &start)
			case "author":
				var author struct {
					Login string `xml:"author_login"`
					Name  string `xml:"author_display_name"`
				}
				err = decoder.DecodeElement(&author, &start)
				names[author.Login] = html.UnescapeString(author.Name)
			case "item":
				var it item
				line, _ := decoder.InputPos()
				if err = decoder.DecodeElement(&it, &start); err == nil && (it.Type == "post" || it.Type == "page") {
					isExport = true
					post, problem := it.convert(site, names)
					if problem != nil {
						problem = fmt.Errorf("line %d: %w", line, problem)
					}
					if !yield(post, problem) {
						return
					}
				}
			}
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				err = fmt.Errorf("line %d: invalid XML: %s", syntax.Line, syntax.Msg)
			}
			if errors.Is(err, io.EOF) && !isExport {
				err = errors.New("it is no WordPress export")
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Item{}, err)
				}
				return
			}
		}
	}
}

func (it item) convert(site string, names map[string]string) (Item, error) {
	post := model.Post{Head: model.Head{Title: html.UnescapeString(it.Title), Byline: cmp.Or(names[it.Creator], it.Creator)}}
	name, _ := url.PathUnescape(it.Name)
	post.Slug = cmp.Or(model.SlugFor(name), model.Slugify(post.Title), model.Slugify("post "+it.ID))
	result := Item{Key: "wordpress:" + site + "#" + cmp.Or(it.ID, it.GUID+it.Title)}
	for _, category := range it.Categories {
		if category.Domain != "post_format" && category.Domain != "language" && category.Domain != "post_translations" {
			post.Tags = append(post.Tags, html.UnescapeString(category.Name))
		}
	}
	var err error
	for _, encoded := range it.Encoded {
		if len(encoded.HTML) > 8*model.MaxBodyBytes {
			err = fmt.Errorf("the text is far over the limit of %d bytes", model.MaxBodyBytes)
		} else if !strings.Contains(encoded.XMLName.Space, "excerpt") {
			post.Body, err = markdown(encoded.HTML)
		} else if excerpt, _ := markdown(encoded.HTML); model.CheckChars("", excerpt, model.MaxSummaryChars) == nil {
			post.Summary = strings.TrimSpace(excerpt)
		}
	}
	post.Tags, post.Date = model.CleanTags(post.Tags), date(it.Date, it.GMT)
	result.Sum = model.SHA256(fmt.Appendf(nil, "%v %s %v", post, it.Status, it.Password != ""))[:24]
	if result.Undated = post.Date.IsZero(); result.Undated {
		post.Date = model.StoredDate(time.Now())
	}
	switch post.Status = model.Draft; {
	case it.Type == "page":
		result.Skip = "it is a page"
	case it.Status == "trash" || it.Status == "auto-draft":
		result.Skip = "its status is " + it.Status
	case it.Password != "":
		result.Notes = append(result.Notes, "it had a password, so it stays a draft")
	case it.Status == "publish":
		post.Publish(time.Now())
	case it.Status == "future":
		post.Status = model.Scheduled
	case result.Undated:
		post.Status = model.Undated
	case it.Status != "draft":
		result.Notes = append(result.Notes, "its status was "+it.Status+", so it stays a draft")
	}
	if link, err := url.Parse(it.Link); err == nil && link.RawQuery == "" && len(link.Path) > 1 {
		result.Address = link.Path
	}
	result.Post = post
	result.addComments(it)
	return result, err
}

func (result *Item) addComments(it item) {
	for _, c := range it.Comments {
		if c.Approved != "1" || c.Type != "" && c.Type != "comment" {
			continue
		}
		text, err := markdown(c.HTML[:min(len(c.HTML), 8*model.MaxNoteBytes)])
		at := date(c.Date, c.GMT)
		// Some people give their address as their name.
		name, _, _ := strings.Cut(html.UnescapeString(c.Author), "@")
		note := model.Note{ID: model.TimeID(at, fmt.Sprintf("%010d", c.ID)), Byline: name, At: at, Text: strings.TrimSpace(text)}
		if err = cmp.Or(err, note.Check()); err != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("comment %d is left out: %v", c.ID, err))
		} else {
			result.Comments = append(result.Comments, Comment{note, max(1, c.ID)})
		}
	}
}

// date finds the site's offset in the difference between its two clocks.
func date(local, gmt string) time.Time {
	shown, err := model.ParseDate(local, time.UTC)
	universal, gmtErr := model.ParseDate(gmt, time.UTC)
	switch offset := shown.Sub(universal).Round(time.Minute); {
	case err != nil:
		return universal
	case gmtErr != nil || offset.Abs() > 15*time.Hour:
		return shown
	default:
		return model.StoredDate(shown.Add(-offset).In(time.FixedZone("", int(offset.Seconds()))))
	}
}
