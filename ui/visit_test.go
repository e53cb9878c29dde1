package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"go.uber.org/goleak"

	"billet/internal/config"
	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/driver/sqlite"
	"billet/storage/storagetest"
	"billet/ui/keys"
	"billet/ui/screen"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var must = storagetest.Must

// machine is someone's folders, with the local store in them.
type machine struct {
	testing.TB
	folders config.Folders
	engines storage.Engines
	// down makes the local store stop answering.
	down atomic.Bool
	// beforePut, if set, is called before each write of posts to the local store, and may fail it.
	beforePut atomic.Pointer[putHook]
	keyMap    keys.Map
}

type putHook func(context.Context, []storage.PostWrite) error

func (m *machine) onPut(hook putHook) { m.beforePut.Store(&hook) }

func newMachine(tb testing.TB, posts ...model.Post) *machine {
	m := &machine{TB: tb, folders: config.Folders{Config: tb.TempDir(), Data: tb.TempDir()}}
	local, silent := sqlite.Engine, storage.Engine{
		Schemes: []string{"silent"},
		Connect: func(ctx context.Context, _ storage.Address) (storage.Driver, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		},
	}
	local.Connect = func(ctx context.Context, a storage.Address) (storage.Driver, error) {
		if m.down.Load() {
			return nil, errDown
		}
		d, err := sqlite.Engine.Connect(ctx, a)
		return switchable{d, m}, err
	}
	m.engines = storage.Engines{local, memory.Engine, silent}
	_, err := m.blog(model.DefaultOwner).AddAll(tb.Context(), posts)
	must(tb, err)
	return m
}

var errDown = errors.New("connection refused")

type switchable struct {
	storage.Driver
	machine *machine
}

func (d switchable) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	if d.machine.down.Load() {
		return nil, errDown
	}
	if hook := d.machine.beforePut.Load(); hook != nil {
		if err := (*hook)(ctx, writes); err != nil {
			return nil, err
		}
	}
	return d.Driver.PutPosts(ctx, writes)
}

func (m *machine) store() (*storage.Store, config.Config) {
	c, err := m.folders.Load()
	must(m, err)
	store, err := m.engines.Dial(c.Store, c.Stores[c.Store], blog.Recover)
	must(m, err)
	store.Known = m.folders.Known
	m.Cleanup(func() { _ = store.Close() })
	return store, c
}

func (m *machine) blog(handle string) *blog.Blog {
	store, _ := m.store()
	return blog.New(store, handle, nil)
}

func (m *machine) post(slug string) model.Post {
	m.Helper()
	post, err := m.blog(model.DefaultOwner).Get(m.Context(), slug)
	must(m, err)
	return post
}

// desktop stands for the machine's other programs.
type desktop struct {
	browsed chan string
	edit    func(file string) string
}

func (*desktop) Copy(string) error      { return nil }
func (*desktop) Paste() (string, error) { return "", errors.New("no clipboard") }

func (d *desktop) Browse(url string) error {
	select {
	case d.browsed <- url:
	default:
	}
	return nil
}

func (d *desktop) Edit(path string, done func(error) tea.Msg) tea.Cmd {
	return func() tea.Msg {
		data, _ := os.ReadFile(path)
		return done(os.WriteFile(path, []byte(d.edit(string(data))), 0o600))
	}
}

// visit is the program, run as Bubble Tea would run it but on the test's goroutine.
type visit struct {
	testing.TB
	*Model
	desktop *desktop
	replies chan tea.Msg
	over    chan struct{}
	quit    bool
	// exitErr is what the program would print on its way out.
	exitErr error
}

func (m *machine) open(route screen.Route) *visit { return m.openAs(model.DefaultOwner, route) }

func (m *machine) openAs(handle string, route screen.Route) *visit {
	store, c := m.store()
	v := &visit{
		TB:      m.TB,
		desktop: &desktop{make(chan string, 1), strings.Clone},
		replies: make(chan tea.Msg),
		over:    make(chan struct{}),
	}
	store = store.Following()
	h := history.OpenAsOperator(m.folders.Data, handle)
	operator := &screen.Operator{Store: store, Engines: m.engines, Folders: m.folders, Config: c, Desktop: v.desktop}
	v.Model = New(
		screen.Env{Blog: blog.New(store, handle, h), History: h, Operator: operator, KeyMap: m.keyMap},
		"dark",
		route,
	)
	m.Cleanup(v.end)
	v.run(v.Init())
	return v.resize(80, 24)
}

func (v *visit) end() {
	select {
	case <-v.over:
	default:
		close(v.over)
		v.exitErr = v.Shutdown()
		_ = v.env.Operator.Store.Close()
	}
}

func (v *visit) run(command tea.Cmd) {
	if command != nil {
		go func() {
			msg := command()
			if msg == nil {
				return
			}
			if batch, ok := msg.(tea.BatchMsg); ok {
				for _, command := range batch {
					v.run(command)
				}
				return
			}
			select {
			case v.replies <- msg:
			case <-v.over:
			}
		}()
	}
}

func (v *visit) send(msg tea.Msg) *visit {
	_, quit := msg.(tea.QuitMsg)
	_, command := v.Update(msg)
	v.quit = v.quit || quit
	v.run(command)
	return v
}

func (v *visit) resize(width, height int) *visit {
	return v.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func keyNamed(name string) (key tea.KeyPressMsg) {
	modifiers := map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "alt+": tea.ModAlt, "shift+": tea.ModShift}
	for prefix, modifier := range modifiers {
		if strings.Contains(name, prefix) {
			name, key.Mod = strings.Replace(name, prefix, "", 1), key.Mod|modifier
		}
	}
	key.Code, _ = utf8.DecodeRuneInString(name)
	if len(name) == utf8.RuneLen(key.Code) && key.Mod == 0 {
		key.Text = name
	}
	for _, code := range []rune{
		tea.KeyEnter, tea.KeyTab, tea.KeyEscape, tea.KeySpace, tea.KeyBackspace, tea.KeyDelete,
		tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight,
		tea.KeyHome, tea.KeyEnd, tea.KeyPgUp, tea.KeyPgDown,
		tea.KeyF1, tea.KeyF2, tea.KeyF3, tea.KeyF4, tea.KeyF5, tea.KeyF6, tea.KeyF7, tea.KeyF8,
	} {
		if (tea.Key{Code: code}).String() == name {
			key.Code = code
		}
	}
	return key
}

// presses takes the names of keys, with spaces between.
func (v *visit) presses(names string) *visit {
	for name := range strings.FieldsSeq(names) {
		v.send(keyNamed(name))
	}
	return v
}

func (v *visit) types(text string) *visit {
	for _, r := range text {
		v.send(keyNamed(string(r)))
	}
	return v
}

func (v *visit) shown() string { return ansi.Strip(v.View().Content) }

// until runs the program until something holds.
func (v *visit) until(what string, holds func() bool) *visit {
	v.Helper()
	for deadline := time.After(15 * time.Second); !holds(); {
		select {
		case msg := <-v.replies:
			v.send(msg)
		case <-time.After(20 * time.Millisecond):
		case <-deadline:
			v.Fatalf("waited for %s on:\n%s", what, v.shown())
		}
	}
	return v
}

func (v *visit) sees(texts ...string) *visit {
	v.Helper()
	for _, text := range texts {
		v.until(text, func() bool { return strings.Contains(v.shown(), text) })
	}
	return v
}

// isIdle reports whether no screen has a read under way, and no write is left.
func (v *visit) isIdle() bool {
	reading := func(l *layer) bool { return l.isReading(screen.Awaited) || l.isReading(screen.Background) }
	return !v.isWaiting() && !slices.ContainsFunc(v.stack, reading)
}

func (v *visit) idles() *visit {
	v.Helper()
	return v.until("idleness", v.isIdle)
}

// seesNo holds only once the program is idle, since what hasn't loaded yet would always be absent.
func (v *visit) seesNo(text string) *visit {
	v.Helper()
	return v.until("no "+text, func() bool { return v.isIdle() && !strings.Contains(v.shown(), text) })
}

func (v *visit) ends() *visit {
	v.Helper()
	return v.until("the end", func() bool { return v.quit })
}

// holds reports whether some file under a folder has a text in it.
func holds(dir, text string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ os.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		found = found || strings.Contains(string(data), text)
		return nil
	})
	return found
}
