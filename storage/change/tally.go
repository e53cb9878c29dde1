package change

import (
	"fmt"
	"strings"
)

// Tally counts things by their kind, in the order in which the kinds came.
type Tally []counted

type counted struct {
	kind string
	n    int
}

// Add counts one more of a kind.
func (t *Tally) Add(kind string) {
	for i := range *t {
		if (*t)[i].kind == kind {
			(*t)[i].n++
			return
		}
	}
	*t = append(*t, counted{kind, 1})
}

// String reads as "2 posts, 1 row".
func (t Tally) String() string {
	parts := make([]string, len(t))
	for i, c := range t {
		kind := c.kind
		if c.n != 1 {
			kind = plural(kind)
		}
		parts[i] = fmt.Sprintf("%d %s", c.n, kind)
	}
	return strings.Join(parts, ", ")
}

func plural(kind string) string {
	if start, ok := strings.CutSuffix(kind, "copy"); ok {
		return start + "copies"
	}
	return kind + "s"
}
