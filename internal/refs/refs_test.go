package refs

import (
	"slices"
	"testing"

	"billet/model"
)

func TestIn(t *testing.T) {
	post := model.Post{
		Extra: "cover:\n  image: ./cover.webp\n",
		Body: "![](a.png?x#y) [b](<b c.JPG>) ![][r] <img src='/d.gif'> " +
			"{{< figure src=\"e.svg\" >}} {{ pic(src=\"f.png\") }}\n" +
			"![](https://x/no.png) ![](//x/no.png) `![](no.png)` no.png\n\n[r]: {{ site.baseurl }}/r%20.png\n",
	}
	if got, want := In(
		post,
	), []string{
		"./cover.webp",
		"a.png",
		"b c.JPG",
		"/r%20.png",
		"/d.gif",
		"e.svg",
		"f.png",
	}; !slices.Equal(
		got,
		want,
	) {
		t.Errorf("got %q, want %q", got, want)
	}
}
