package feed

import (
	"slices"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/posts"
)

const latest = "Latest"

func (f *feed) Keys() keys.Scope {
	groups := []*keys.Group{keys.Navigation, keys.Post, keys.Feed, keys.Moving}
	hints := []*keys.Action{keys.Open, keys.New, keys.Search, keys.Tags, keys.Drafts, keys.Settings}
	if f.filter.Drafts {
		hints = []*keys.Action{keys.Open, keys.Edit, keys.Publish, keys.Delete, keys.Back}
	}
	if f.Shared {
		groups = slices.Insert(groups, 2, keys.Social)
		hints = slices.Insert(hints, 2, keys.Inbox, keys.People)
	}
	return keys.Scope{Groups: groups, Hints: hints}
}

func (f *feed) name() string {
	name := latest
	switch {
	case f.title != "":
		name = f.title
	case f.ofFriends:
		name = "Friends' posts"
	case f.filter.Drafts:
		name = "Drafts"
	case len(f.filter.Tags) > 0:
		name = posts.TagNames(f.filter.Tags, f.filter.AnyTag)
	}
	if f.filter.Lang != "" {
		name += " in " + f.filter.Lang
	}
	return name
}

func (f *feed) View() screen.View {
	note, position := "", f.list.Position()
	if f.total >= len(f.list.Items) && f.total > 0 {
		note = text.Count(f.total, "post")
		position = text.Number(f.list.Index+1) + "/" + text.Number(f.total)
	} else if f.list.More {
		position += "+"
	}
	return screen.View{Rows: append(f.Header(f.name(), note), f.body()...), Position: position}
}

func (f *feed) body() []string {
	switch {
	case len(f.list.Items) > 0:
		return f.list.View()
	case f.failure != nil:
		return f.Message(f.failure.Error(), keys.Settings, keys.Refresh, keys.History)
	case f.list.Busy() || f.preparing.Busy():
		return f.Message("Loading from "+f.Blog.Name()+"…", keys.Settings)
	case f.filter.Drafts:
		return f.Message("You have no drafts.", keys.New, keys.Back)
	case f.ofFriends:
		return f.Message("No friend of yours has published anything.", keys.People, keys.Back)
	case f.name() != latest:
		return f.Message("No post matches.", keys.Back)
	}
	return f.Message("Nothing has been published here yet.", keys.New, keys.Import, keys.Drafts, keys.Settings)
}
