package sshd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"
	"github.com/charmbracelet/colorprofile"
	gossh "golang.org/x/crypto/ssh"

	"billet/internal/history"
	"billet/model"
	"billet/storage/blog"
	"billet/ui"
	"billet/ui/screen"
	"billet/ui/text"
)

// visit is one session.
type visit struct {
	// author is "" for a guest.
	author string
	conn   *gossh.ServerConn
	over   chan struct{}
}

func (s *Server) session(session ssh.Session) {
	v := &visit{conn: session.Context().Value(ssh.ContextKeyConn).(*gossh.ServerConn), over: make(chan struct{})}
	v.author = v.conn.Permissions.Extensions[authorKey]
	earlier, admitted := s.admit(v)
	if !admitted {
		wish.Fatalln(session, "There are too many visitors just now; try again later.")
		return
	}
	defer s.dismiss(v)

	var err error
	_, _, hasTerminal := session.Pty()
	switch args := session.Command(); {
	case len(args) >= 2 && args[0] == "photo":
		err = addPhoto(session, blog.New(s.Store, v.author, nil), args[1], strings.Join(args[2:], " "))
	case len(args) > 0 || !hasTerminal:
		err = errors.New(
			"this is a blog and no shell: connect without a command, or send a photo with: photo ALBUM [CAPTION] < FILE",
		)
	default:
		for _, other := range earlier {
			other.endIfDropped()
		}
		err = s.run(session, v.author)
	}
	if err != nil {
		wish.Fatalln(session, "billet: "+text.Clean(err.Error()))
	}
}

// admit counts a visit in, and returns the same author's others.
func (s *Server) admit(v *visit) (earlier []*visit, admitted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.visits == nil || len(s.visits) >= s.Visitors { // one connection can open many sessions
		return nil, false
	}
	for other := range s.visits {
		if other.author == v.author && v.author != "" && other.conn != v.conn {
			earlier = append(earlier, other)
		}
	}
	s.visits[v] = true
	s.running.Add(1)
	return earlier, true
}

func (s *Server) dismiss(v *visit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.visits, v)
	close(v.over)
	s.running.Done()
}

// endIfDropped ends a visit whose client has gone without a word, so that its
// unsaved text can be offered to the author who has just come back.
func (v *visit) endIfDropped() {
	giveUp := time.AfterFunc(2*time.Second, func() { _ = v.conn.Close() })
	_, _, err := v.conn.SendRequest("keepalive@openssh.com", true, nil)
	giveUp.Stop()
	if err != nil {
		<-v.over
	}
}

func addPhoto(session ssh.Session, b *blog.Blog, album, caption string) error {
	if b.Me() == "" {
		return errors.New("guests can only read")
	}
	data, err := io.ReadAll(io.LimitReader(session, model.MaxFileBytes+1))
	if err != nil {
		return err
	}
	photo, err := b.Albums().AddPhoto(session.Context(), album, caption, data)
	if err == nil {
		wish.Println(session, photo.ID)
	}
	return err
}

var errIdle = errors.New("you were idle for too long; any unsaved text is kept")

func (s *Server) run(session ssh.Session, author string) error {
	env, inputLimit := screen.Env{Blog: blog.New(s.Store, "", nil)}, int64(4<<20)
	if author != "" {
		// A handle on another blog is another person. On one that has moved, it is the same.
		first, err := s.Store.FirstAddress(session.Context())
		if err != nil {
			return err
		}
		env.History = history.Open(filepath.Join(s.Dir, model.SHA256([]byte(first.StableName()))[:16]), author)
		env.History.HidePaths = true
		env.Blog, inputLimit = blog.New(s.Store, author, env.History), 64<<20
	}
	ctx, end := context.WithCancelCause(session.Context())
	defer end(nil)
	idle := time.AfterFunc(s.Idle, func() { end(errIdle) })
	defer idle.Stop()

	terminal, resizes, _ := session.Pty()
	// Only what describes the terminal: Bubble Tea acts on other variables, on this machine.
	environment := []string{"TERM=" + terminal.Term, "SSH_TTY=1"}
	for _, variable := range session.Environ() {
		if strings.HasPrefix(variable, "COLORTERM=") || strings.HasPrefix(variable, "NO_COLOR=") {
			environment = append(environment, variable)
		}
	}
	noteActivity := func(_ tea.Model, msg tea.Msg) tea.Msg {
		switch msg.(type) {
		case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
			idle.Reset(s.Idle)
		}
		return msg
	}
	root := ui.New(env, "auto", screen.ToFeed{})
	size := bounded(terminal.Window)
	program := tea.NewProgram(root,
		tea.WithContext(ctx),
		tea.WithoutSignalHandler(),
		tea.WithOutput(session),
		tea.WithInput(input{io.LimitReader(session, inputLimit), end}),
		tea.WithEnvironment(environment),
		tea.WithColorProfile(colorprofile.Env(environment)),
		tea.WithWindowSize(size.Width, size.Height),
		tea.WithFilter(noteActivity),
	)
	go func() {
		for window := range resizes {
			program.Send(bounded(window))
		}
	}()
	_, runErr := program.Run()
	if err := root.Shutdown(); err != nil {
		// The visitor may be gone, and then only the operator can be told.
		fmt.Fprintf(os.Stderr, "billet: in a visit of @%s: %s\n", author, text.Clean(err.Error()))
		return err
	}
	switch {
	case errors.Is(context.Cause(ctx), errIdle):
		return errIdle
	case runErr != nil:
		return errors.New("the connection has ended") // the cause may tell of the machine
	}
	return nil
}

// bounded keeps a client from claiming a screen that would fill the memory.
func bounded(window ssh.Window) tea.WindowSizeMsg {
	return tea.WindowSizeMsg{Width: min(cmp.Or(window.Width, 80), 400), Height: min(cmp.Or(window.Height, 24), 150)}
}

// input ends the visit when it ends itself, which Bubble Tea would sit out.
type input struct {
	io.Reader
	end context.CancelCauseFunc
}

func (in input) Read(b []byte) (int, error) {
	n, err := in.Reader.Read(b)
	if err != nil {
		in.end(err)
	}
	return n, err
}
