package bounded

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestOnlyWhatIsPastABoundStaysAsWritten(t *testing.T) {
	for _, c := range []struct {
		source, piece string
		times         int
	}{
		{strings.Repeat("*a* ", mostDelimiters/2+2), "<em>", mostDelimiters / 2},
		{strings.Repeat("*a* ", mostDelimiters/2+2), "*a*", 2},
		{strings.Repeat("- [a](b)\n", 2*mostDelimiters), "<a ", 2 * mostDelimiters},
		{"|a|\n|-|\n" + strings.Repeat("|*a*|\n", 2*mostDelimiters), "<em>", 2 * mostDelimiters},
		{strings.Repeat(">", deepest+3) + " a", "<blockquote>", deepest},
		{strings.Repeat(">", deepest+3) + " a", "&gt;&gt;&gt; a", 1},
		{strings.Repeat("[a]: b\n", mostDefinitions) + "\n[a]", "<a ", 1},
		{strings.Repeat("[a]: b\n", mostDefinitions+1), "[a]: b", mostDefinitions + 1},
		{strings.Repeat("[^a]: b c\n\n", mostDefinitions+2), ": b c", 2},
		{"a|b|c\n-|-|-\nd\ne\n", "<td>", 6},
		{strings.Repeat("|a", 99) + "\n" + strings.Repeat("|-", 99) + "\n" + strings.Repeat("|b\n", 99), "|b\n", 99},
	} {
		var html strings.Builder
		err := goldmark.New(
			Parsing(),
			goldmark.WithExtensions(extension.GFM, extension.Footnote),
		).Convert(
			[]byte(c.source),
			&html,
		)
		if got := strings.Count(html.String(), c.piece); got != c.times || err != nil {
			t.Errorf("%.20q… has %q %d times, %v; want %d", c.source, c.piece, got, err, c.times)
		}
	}
}
