//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// terminal runs a program on a pseudo-terminal of 120 by 40, and answers its queries at once.
type terminal struct {
	b       *testing.B
	program *exec.Cmd
	pty     *os.File
	painted chan []byte
	started time.Time
}

var answers = []struct{ query, answer string }{
	{"\x1b]10;?", "\x1b]10;rgb:ffff/ffff/ffff\x1b\\"},
	{"\x1b]11;?", "\x1b]11;rgb:0000/0000/0000\x1b\\"},
	{"\x1b[6n", "\x1b[1;1R"},
	{"\x1b[c", "\x1b[?62;22c"},
}

func start(b *testing.B, program *exec.Cmd) *terminal {
	program.Env = append(os.Environ(), "TERM=xterm-256color", "LANG=C.UTF-8", "CI=", "TMUX=", "MICRO_CONFIG_HOME="+work)
	t := &terminal{b: b, program: program, painted: make(chan []byte, 1000), started: time.Now()}
	var err error
	t.pty, err = pty.StartWithSize(program, &pty.Winsize{Cols: 120, Rows: 40})
	must(b, err)
	go func() {
		defer close(t.painted)
		for buffer := make([]byte, 1<<16); ; {
			n, err := t.pty.Read(buffer)
			if err != nil {
				return
			}
			for _, a := range answers {
				if bytes.Contains(buffer[:n], []byte(a.query)) {
					_, _ = t.pty.WriteString(a.answer)
				}
			}
			t.painted <- bytes.Clone(buffer[:n])
		}
	}()
	return t
}

// watch returns the time from a moment to when a text is painted, spaces aside.
func (t *terminal) watch(text string, from time.Time) (time.Duration, error) {
	wanted := strings.ReplaceAll(text, " ", "")
	var seen []byte
	for deadline := time.After(time.Minute); ; {
		select {
		case chunk, open := <-t.painted:
			took := time.Since(from)
			seen = append(seen, chunk...)
			if strings.Contains(strings.ReplaceAll(ansi.Strip(string(seen)), " ", ""), wanted) {
				return took, nil
			}
			if open {
				continue
			}
		case <-deadline:
		}
		return 0, fmt.Errorf("%s didn't paint %q, but %q", t.program, text, ansi.Strip(string(seen)))
	}
}

func (t *terminal) until(text string, from time.Time) time.Duration {
	took, err := t.watch(text, from)
	must(t.b, err)
	return took
}

// rest lets the program finish what it is doing.
func (t *terminal) rest(d time.Duration) {
	time.Sleep(d)
	for len(t.painted) > 0 {
		<-t.painted
	}
}

// press returns the time from some keys to the paint of a text.
func (t *terminal) press(keys, text string) time.Duration {
	// Unevenly, as people type: a steady beat would fall in step with a program's own timers.
	t.rest(20*time.Millisecond + rand.N(50*time.Millisecond))
	pressed := time.Now()
	_, _ = t.pty.WriteString(keys)
	return t.until(text, pressed)
}

// status returns a number from a program's /proc/PID/status or schedstat.
func status(pid int, file, after string) float64 {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, rest, _ := strings.Cut(string(data), after)
	n, _ := strconv.ParseFloat(strings.Fields(rest + " 0")[0], 64)
	return n
}

func (t *terminal) cpu() (total time.Duration) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", t.program.Process.Pid))
	for _, thread := range threads {
		total += time.Duration(status(t.program.Process.Pid, "task/"+thread.Name()+"/schedstat", ""))
	}
	return total
}

func (t *terminal) end() {
	_ = t.program.Process.Kill()
	_ = t.program.Wait()
	_ = t.pty.Close()
	// Or the next run would be offered the unsaved text.
	_ = os.RemoveAll(filepath.Join(work, "XDG_DATA_HOME", "billet", "history"))
}

func firstPaint(b *testing.B, name, text string, program func() *exec.Cmd) side {
	return side{name, func() time.Duration {
		for tries := 1; ; tries++ {
			t := start(b, program())
			took, err := t.watch(text, t.started)
			b.ReportMetric(status(t.program.Process.Pid, "status", "VmHWM:")/1024, name+"-MB")
			t.end()
			// glow dies now and then, of a race of its own.
			if err == nil || name != "glow" || tries == 3 {
				must(b, err)
				return took
			}
		}
	}}
}

func BenchmarkFeedFirstPaint(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		store := blogURL(b, posts, 0)
		race(b, 21, firstPaint(b, "billet", "Entry 0", func() *exec.Cmd { return billet(b, "--store", store) }),
			peer(firstPaint(b, "glow", "entry-", func() *exec.Cmd {
				glow := exec.Command("glow")
				glow.Dir = folder(b, posts, 0)
				return glow
			}), posts)...)
	})
}

func eachLength(b *testing.B, lengths []int, run func(b *testing.B, store, file string)) {
	for _, bytes := range lengths {
		b.Run(
			fmt.Sprint("bytes=", bytes),
			func(b *testing.B) { run(b, blogURL(b, 1, bytes), filepath.Join(folder(b, 1, bytes), "entry-0.md")) },
		)
	}
}

func BenchmarkReaderFirstPaint(b *testing.B) {
	eachLength(b, []int{50_000, 1_000_000}, func(b *testing.B, store, file string) {
		read := func() *exec.Cmd { return billet(b, "--store", store, "read", "entry-0") }
		glow := func() *exec.Cmd { return exec.Command("glow", "-t", file) }
		race(b, 11, firstPaint(b, "billet", "Opening", read), peer(firstPaint(b, "glow", "Opening", glow), 1)...)
	})
}

// typing presses letters that no screen shows by itself, in turn, so that each paint is told from the last.
func typing(b *testing.B, name string, program func() *exec.Cmd) side {
	letters := []rune("ђѓєѕіїјљњћќўџѡѣѥѧѩѫѭ")
	n := 0
	var t *terminal
	return side{name, func() time.Duration {
		if t == nil {
			t = start(b, program())
			b.Cleanup(t.end)
			t.until("Opening", t.started)
			t.rest(time.Second)
		}
		n++
		letter := string(letters[n%len(letters)])
		return t.press(letter, letter)
	}}
}

func BenchmarkKeyToPaint(b *testing.B) {
	eachLength(b, []int{5000, 1_000_000}, func(b *testing.B, store, file string) {
		edit := func() *exec.Cmd { return billet(b, "--store", store, "edit", "entry-0") }
		micro := func() *exec.Cmd { return exec.Command("micro", "-backup", "false", "-clipboard", "internal", file) }
		race(b, 200, typing(b, "billet", edit), peer(typing(b, "micro", micro), 1)...)
	})
}

func BenchmarkIdle(b *testing.B) {
	t := start(b, billet(b, "--store", blogURL(b, 1, 1_000_000), "edit", "entry-0"))
	defer t.end()
	t.until("Opening", t.started)
	t.rest(2 * time.Second)
	before := t.cpu()
	t.rest(10 * time.Second)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(t.cpu()-before).Seconds()/10, "%CPU")
}

// BenchmarkScreens times each screen from the key that opens it to its content.
func BenchmarkScreens(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		t := start(b, billet(b, "--store", blogURL(b, posts, 0)))
		defer t.end()
		t.until("Entry 0", t.started)
		for _, screen := range []struct{ name, keys, shows string }{
			{"reader", "\r", "#topic"}, {"tags", "t", "━"}, {"search", "/" + commonWord(b, posts), "#topic"},
			{"editor", "e", "words"}, {"settings", "s", "Theme"},
		} {
			race(b, 11, side{screen.name, func() time.Duration {
				defer t.press("\x1b", "Latest")
				return t.press(screen.keys, screen.shows)
			}})
		}
	})
}
