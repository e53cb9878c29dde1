package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/screen"
)

func manyPosts(n int) (posts []model.Post) {
	for i := range n {
		posts = append(posts, post(fmt.Sprintf("p%03d", i), i, fmt.Sprint("two", i%2), fmt.Sprint("three", i%3)))
	}
	return posts
}

func TestTheFeedLoadsAsItScrolls(t *testing.T) {
	v := newMachine(t, manyPosts(130)...).open(screen.ToFeed{}).sees("1/130").seesNo("Text of")
	v.resize(140, 40).sees("Text of p000").send(tea.MouseWheelMsg{Button: tea.MouseWheelDown}).sees("Text of p001")
	v.until("the last post", func() bool { return strings.Contains(v.presses("G").shown(), "130/130") })
	v.presses("enter").
		sees("Text of p129").
		presses("right").
		sees("the oldest").
		presses("left").
		sees("Text of p128").
		presses("q").
		sees("129/130")
}

func TestOneEscTooManyStaysOnTheFeed(t *testing.T) {
	newMachine(
		t,
		manyPosts(2)...).open(screen.ToFeed{}).
		sees("1/2").
		presses("t").
		sees("4 tags").
		presses("esc esc esc down").
		sees("2/2")
}

func TestBrowsingAndRenamingTags(t *testing.T) {
	v := newMachine(
		t,
		manyPosts(12)...).open(screen.ToFeed{}).
		presses("t").
		sees("5 tags").
		types("zz").
		sees("No tag matches")
	v.presses("ctrl+u").
		types("TWO1").
		presses("enter").
		sees("6 posts", "On p001").
		presses("enter").
		sees("Text of p001").
		presses("t down enter").
		sees("#three1  4 posts")
	v.presses("q q q").
		sees("5 tags").
		presses("tab").
		types("three0").
		presses("tab enter").
		sees("On p003", "On p009").
		seesNo("On p001")
	v.presses("q").
		sees("Tags").
		presses("ctrl+r").
		types("two1").
		presses("enter").
		sees("replace 6 posts").
		presses("y").
		sees("Renamed on 6 posts", "4 tags")
}

func TestSearchingAsYouType(t *testing.T) {
	found := post("found", 99)
	found.Body = strings.Repeat("Filler.\n\n", 200) + "Un bel été."
	v := newMachine(t, append(manyPosts(50), found)...).open(screen.ToFeed{}).presses("/").types("text").sees("1/30+")
	v.presses("ctrl+u").
		types("ete").
		sees("Un bel été", "1/1").
		presses("enter").
		sees("100%", "Un bel été").
		presses("q").
		types("x").
		sees("No published post matches")
}

func TestTheReaderFindsJumpsAndKeepsItsPlace(t *testing.T) {
	long := post("long", 0)
	long.Body = "A note[^n] and [a link](https://example.org/a).\n\n"
	for i := range 600 {
		long.Body += fmt.Sprintf("## Part %d\n\n%s\n\n", i, strings.Repeat("some words ", 20))
	}
	long.Body += "[^n]: The note itself."
	v := newMachine(t, long).open(screen.ToFeed{}).sees("On long").presses("enter").sees("A note[1]", "0%")
	v.presses("l enter").sees("The note itself").presses("backspace l down enter").sees("Opened")
	if got := <-v.desktop.browsed; got != "https://example.org/a" {
		t.Errorf("opened %q", got)
	}
	v.presses("o").types("part 345").presses("enter").sees("Part 345", "57%")
	v.resize(50, 24).until("a reflow", func() bool { return !strings.Contains(v.shown(), "…") }).sees("Part 345")
	v.presses("q enter").
		sees("Part 345").
		presses("/").
		types("PART 59").
		sees("match 2 of 11", "Part 590").
		presses("enter n").
		sees("match 3 of 11")
}

func TestStoredEscapesNeverReachTheTerminal(t *testing.T) {
	evil := post("evil", 0, "\x1b[2Jtag")
	evil.Title, evil.Byline, evil.Summary = "\x1b[2Jtitle", "\x1b[2J", "\x1b[2J"
	evil.Body = "&#27;[2J \x1b[2J [x](http://a/\x1b[2J)\n\n# \x1b[2J"
	v := newMachine(t, evil).open(screen.ToFeed{}).resize(140, 40)
	for _, step := range []struct{ keys, sees string }{
		{"", "␛[2J ␛[2J"}, {"enter", "␛[2J ␛[2J"}, {"l", "http://a"}, {"esc o", "Outline"},
		{"esc x", "removed"}, {"esc e", "&#27;"},
		{"esc q t", "␛[2jtag"}, {"enter", "1 post"}, {"/ 2 j", "&#27;"},
	} {
		v.presses(step.keys).sees(step.sees)
		if strings.Contains(strings.ToUpper(v.View().Content), "\x1b[2J") {
			t.Fatalf("after %q:\n%q", step.keys, v.View().Content)
		}
	}
}
