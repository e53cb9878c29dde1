package web

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"path"
	"strings"

	"billet/model"
	"billet/model/picture"
	"billet/storage/blog"
)

// image is a stored image that a post shows.
type image struct {
	model.Attachment
	post *model.Post
}

// path is named after the bytes, so what is there never changes.
func (i image) path() string {
	return fmt.Sprintf("%s%.16s.%s", postPath(i.post.Slug), i.File.SHA256, i.File.Type)
}

func (i image) read(ctx context.Context, b *blog.Blog) ([]byte, error) {
	data, err := b.Images().Read(ctx, *i.post, i.Attachment)
	if err == nil && i.File.Type == picture.SVG {
		data = inert(data)
	}
	return data, err
}

// inert wraps a drawing in another, as an image. Browsers run and fetch nothing
// for an image, so it is safe even when opened by itself, from a host that
// sends no policy.
func inert(drawing []byte) []byte {
	given := rootAttributes(drawing)
	var size strings.Builder
	for _, name := range []string{"width", "height"} {
		if given[name] != "" {
			fmt.Fprintf(&size, ` %s="%s"`, name, given[name])
		}
	}
	if box := strings.Fields(strings.ReplaceAll(given["viewBox"], ",", " ")); len(box) == 4 {
		fmt.Fprintf(&size, ` viewBox="0 0 %s %s"`, box[2], box[3])
	}
	const wrapper = `<svg xmlns="http://www.w3.org/2000/svg"%s><image width="100%%" height="100%%" href="%s"/></svg>`
	return fmt.Appendf(nil, wrapper, size.String(), dataURL(picture.SVG, drawing))
}

// rootAttributes returns those of a drawing's outermost element, escaped.
func rootAttributes(drawing []byte) map[string]string {
	decoder := xml.NewDecoder(bytes.NewReader(drawing))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // sizes are ASCII
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil
		}
		if root, found := token.(xml.StartElement); found {
			attributes := map[string]string{}
			for _, a := range root.Attr {
				attributes[a.Name.Local] = html.EscapeString(a.Value)
			}
			return attributes
		}
	}
}

func dataURL(kind string, data []byte) string {
	return "data:" + contentType("."+kind) + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// contentType doesn't ask package mime, whose answers vary with the machine.
func contentType(file string) string {
	extension := path.Ext(file)
	switch {
	case path.Base(file) == feedFile:
		return "application/atom+xml; charset=utf-8"
	case extension == ".xml":
		return "application/xml; charset=utf-8"
	case extension == ".css", extension == ".html":
		return "text/" + extension[1:] + "; charset=utf-8"
	case extension == ".svg":
		return "image/svg+xml"
	default:
		return "image/" + strings.Replace(strings.TrimPrefix(extension, "."), "jpg", "jpeg", 1)
	}
}
