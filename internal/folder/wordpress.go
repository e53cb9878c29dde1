package folder

import (
	"fmt"
	"iter"
	"os"

	"billet/internal/wordpress"
	"billet/storage/blog"
)

func fromWordPress(name string) iter.Seq[source] {
	return func(yield func(source) bool) {
		file, err := os.Open(name)
		if err != nil {
			yield(source{name: name, err: err})
			return
		}
		defer file.Close()
		for item, err := range wordpress.Read(file) {
			src := source{
				name:     name,
				post:     item.Post,
				notes:    item.Notes,
				comments: item.Comments,
				undated:  item.Undated,
				skip:     item.Skip,
				err:      err,
			}
			if item.Key != "" {
				src.name = fmt.Sprintf("%s: %s", name, item.Post.Name())
			}
			src.origin = blog.Origin{
				File:     item.Key,
				FileHash: item.Sum,
				Wanted:   item.Post.Slug,
				Address:  item.Address,
				Imported: true,
			}
			if !yield(src) {
				return
			}
		}
	}
}
