package shortcode

import (
	"strings"
	"testing"

	"billet/model"
)

var examples = map[string]string{
	"a{% comment %}b\n{% c %}{% endcomment %}d{{% comment %}}e{{% /comment %}}": "a\nd",
	`{{< figure src="a b.png" caption="A *cat*" >}}`:                            `![A \*cat\*](<a b.png>)<br>*A *cat**`,
	`[x]({{< relref "/blog/soup/index.md#stock" >}})`:                           `[x](post:soup#stock)`,
	`[x]({{ site.baseurl }}{% post_url 2020-01-02-soup %})`:                     `[x](post:soup)`,
	"{% highlight go %}\n{{< x >}}\n{% endhighlight %}\n{% y %}":                "~~~~go\n{{< x >}}\n~~~~\n‹y›",
	`{{< youtube abc >}}`:     `[▶ Video on YouTube](<https://www.youtube.com/watch?v=abc>)`,
	`{{ youtube(id="abc") }}`: `[▶ Video on YouTube](<https://www.youtube.com/watch?v=abc>)`,

	`[caption id="a" caption="Cat"]![](c.png)[/caption]`:  `![](c.png)<br>*Cat*`,
	"{{% note\n a=1 %}}Hi{{% /note %}}":                   "‹note›\nHi",
	"`{{< a >}}` and\n```\n{% b %}\n```\n{{</* c */>}}":   "`{{< a >}}` and\n```\n{% b %}\n```\n{{< c >}}",
	`{% raw %}{% a %}{% endraw %} {{ x }} [video](v.mp4)`: `{% a %} {{ x }} [video](v.mp4)`,
	`[a]({{ "/b/" | relative_url }})`:                     `[a](/b/)`,
}

func TestExpand(t *testing.T) {
	for source, want := range examples {
		if got, _ := Expand(source); got != want {
			t.Errorf("%q\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestAnyLineEndGivesTheSame(t *testing.T) {
	for source, want := range examples {
		for _, end := range []string{"\r\n", "\r"} {
			if got, _ := Expand(strings.ReplaceAll(source, "\n", end)); got != want {
				t.Errorf("%q with %q\n got %q\nwant %q", source, end, got, want)
			}
		}
	}
}

func FuzzLinesStayInPlace(f *testing.F) {
	for source := range examples {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got, _ := Expand(source); strings.Count(got, "\n") != strings.Count(model.Newlines(source), "\n") {
			t.Errorf("%q became %q", source, got)
		}
	})
}
