package fromhtml

import "testing"

func TestEmphasisLeavesNoStrayAsterisks(t *testing.T) {
	for fragment, want := range map[string]string{
		`a <b>bold</b> word`:                    "a **bold** word",
		`un<i>believ</i>able`:                   "un*believ*able",
		`<b>Note:</b> text`:                     "**Note:** text",
		`<b>Note:</b>text`:                      "<b>Note:</b>text",
		`これは<em>「茶」</em>です`:                     "これは<em>「茶」</em>です",
		`<strong><img src="a.png"></strong>Tea`: "<strong>![](a.png)</strong>Tea",
	} {
		if got, err := Markdown(fragment); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", fragment, got, err, want)
		}
	}
}
