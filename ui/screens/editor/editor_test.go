package editor

import (
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/theme"
)

// open returns the editor of a new post, on an empty blog.
func open(t *testing.T) *editor {
	store, err := storage.Engines{memory.Engine}.Dial("test", "memory:", blog.Recover)
	storagetest.Must(t, err)
	t.Cleanup(func() { _ = store.Close() })
	h := history.Open(t.TempDir(), model.DefaultOwner)
	env := &screen.Env{
		Blog:    blog.New(store, model.DefaultOwner, h),
		History: h,
		Theme:   theme.Dark,
		Width:   80,
		Height:  23,
	}
	e := New(env, screen.ToEditor{}).(*editor)
	e.Init()
	return e
}

func (e *editor) paste(text string) { e.Update(tea.PasteMsg{Content: text}) }

// commandsOf returns the commands of one type.
func commandsOf[T screen.Cmd](cmd screen.Cmd) (found []T) {
	switch cmd := cmd.(type) {
	case screen.Cmds:
		for _, each := range cmd {
			found = append(found, commandsOf[T](each)...)
		}
	case T:
		found = append(found, cmd)
	}
	return found
}

func TestSavesBuildOnEachOther(t *testing.T) {
	e := open(t)
	var queue []screen.Enqueue
	for _, text := range []string{"Tea", " and", " cake"} {
		e.paste(text)
		queue = append(queue, commandsOf[screen.Enqueue](e.Update(keys.Save))...)
	}
	for _, enqueued := range queue {
		outcome := enqueued.Write.Apply(t.Context(), e.Blog)
		storagetest.Must(t, outcome.Err)
		e.Update(outcome.Reply)
	}
	got, err := e.Blog.Get(t.Context(), "tea")
	if err != nil || got.Title != "Tea and cake" || e.dirty() || e.slug.String() != "tea" {
		t.Errorf("got %+v, %v, and the editor is %s", got.Head, err, e.state())
	}
	if again := commandsOf[screen.Enqueue](e.Update(keys.Save)); len(again) > 0 {
		t.Error("an unchanged text is saved again")
	}
}

func TestABadDateIsRefusedBeforeAnyWrite(t *testing.T) {
	e := open(t)
	e.date.SetText("soon")
	cmd := e.Update(keys.Save)
	if len(commandsOf[screen.Enqueue](cmd)) > 0 || len(commandsOf[screen.Fail](cmd)) != 1 ||
		e.header.Focused() != e.date {
		t.Errorf("got %v", cmd)
	}
}

func TestLeavingAsksOnlyAboutTextThatDiffers(t *testing.T) {
	e := open(t)
	e.paste("Tea")
	if cmd := e.Update(keys.Back); len(commandsOf[screen.Push](cmd)) != 1 || len(commandsOf[screen.Close](cmd)) > 0 {
		t.Errorf("got %v", cmd)
	}
	e.Update(keys.Undo)
	if cmd := e.Update(keys.Back); len(commandsOf[screen.Close](cmd)) != 1 {
		t.Errorf("got %v", cmd)
	}
}

func TestViewLeavesTheLayoutToUpdate(t *testing.T) {
	e := open(t)
	before := e.layout
	e.Width = 140
	e.View()
	if e.layout != before {
		t.Error("View has changed the layout")
	}
	e.Update(screen.Resized{})
	if e.layout.previewWidth == 0 {
		t.Error("a wide screen has no preview")
	}
}

func TestTagsSurviveTheirField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tags := model.CleanTags(rapid.SliceOf(rapid.StringMatching(`[ab ,"山]{1,5}`)).Draw(t, "tags"))
		if got := splitTags(joinTags(tags)); !slices.Equal(got, tags) {
			t.Fatalf("got %q", got)
		}
	})
}
