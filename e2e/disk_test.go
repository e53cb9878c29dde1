//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// newAuthor has published the post "first".
func newAuthor(u *user) *user {
	u.runs("new", u.writes("first.md", "The first."))
	return u
}

// hasOnlyTheFirstPost checks that a failure has left the blog as it was.
func (u *user) hasOnlyTheFirstPost() {
	u.Helper()
	u.runs("check")
	if u.runs("show", "--raw", "first") != "The first." || strings.Count(u.runs("list", "--json"), "\n") != 1 {
		u.Errorf("the blog has changed:\n%s", u.runs("list"))
	}
}

func TestAFullDiskRefusesAWriteAndLosesNothing(t *testing.T) {
	suffer := func(u *user, makeRoom func()) {
		long := u.writes("posts/long.md", strings.Repeat("Many words.\n", 80_000))
		for _, args := range [][]string{{"new", long}, {"edit", "first", long}, {"import", "posts"}} {
			u.isRefused("check that the disk has room", args...)
		}
		makeRoom()
		u.hasOnlyTheFirstPost()
		u.runs("new", long)
		if u.runs("show", "--raw", "long") != u.reads(long) {
			u.Error("the post isn't whole")
		}
	}
	t.Run("a limit on files", func(t *testing.T) {
		u := newAuthor(newUser(t))
		u.limits = []string{"-f 400"}
		suffer(u, func() { u.limits = nil })
	})
	t.Run("a small file system", func(t *testing.T) {
		u := newUser(t)
		disk := filepath.Dir(u.folders().Data)
		must(t, os.Mkdir(disk, 0o700))
		out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk).CombinedOutput()
		if err != nil {
			t.Skipf("needs the right to mount one: %v, %s", err, out)
		}
		t.Cleanup(func() { must(t, exec.Command("umount", disk).Run()) })
		newAuthor(u)
		filler := filepath.Join(disk, "filler")
		if os.WriteFile(filler, make([]byte, 8<<20), 0o600) == nil {
			t.Fatal("the disk isn't full")
		}
		u.isRefused("check that the disk has room", "rm", "--yes", "first")
		suffer(u, func() { must(t, os.Remove(filler)) })
	})
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	u := newUser(t)
	if os.Geteuid() == 0 { // nothing is read-only to root
		const nobody = 65534
		u.account = &syscall.Credential{Uid: nobody, Gid: nobody}
		must(t, os.Chmod(filepath.Dir(u.home), 0o755))
		must(t, os.Chown(u.home, nobody, nobody))
	}
	allow := func(rights fs.FileMode) {
		chmod := func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, rights) }
		must(t, filepath.WalkDir(filepath.Dir(u.folders().Data), chmod))
	}
	newAuthor(u)
	allow(0o500)
	writes := [][]string{
		{"new", u.writes("second.md", "The second.")},
		{"rm", "--yes", "first"},
		{"import", "second.md"},
	}
	for _, args := range writes {
		u.isRefused(u.database()+" can't be opened for writing; check the rights", args...)
	}
	u.isRefused("choose a place that you can write to", "--store", "sqlite:"+u.database()+"2", "new", "second.md")
	allow(0o700)
	u.hasOnlyTheFirstPost()
}

// refusesToTouch gives a file some content, which each command must refuse and leave alone.
func (u *user) refusesToTouch(file, content, message string, commands ...[]string) {
	u.Helper()
	u.writes(file, content)
	for _, args := range commands {
		u.isRefused(message, args...)
		if u.reads(file) != content {
			u.Fatalf("billet %q has changed %s", args, file)
		}
	}
}

func TestADamagedConfigIsNamedAndLeftAlone(t *testing.T) {
	u := newAuthor(newUser(t))
	file := u.folders().File()
	damaged := []string{
		"[stores]\nfar = \"redis://",
		"theme = 3\n",
		"stor = \"far\"\n",
		"\x00\x00\x00\x00",
		"\xff\xfe\xfd",
	}
	for _, content := range damaged {
		u.refusesToTouch(file, content, file,
			[]string{"list"}, []string{"new", "first.md"}, []string{"move", "--yes", "local", "sqlite:other.db"})
	}
	must(t, os.Remove(file))
	u.hasOnlyTheFirstPost()
}

func TestADamagedDatabaseIsNamedAndLeftAlone(t *testing.T) {
	const page = 4096
	u := newAuthor(newUser(t))
	whole, second := u.reads(u.database()), u.writes("second.md", "The second.")
	for name, content := range map[string]string{
		"another file": "Dear diary,\n",
		"cut short":    whole[:len(whole)/2],
		"no header":    strings.Repeat("\x00", 100) + whole[100:],
		"bad pages":    whole[:page] + strings.Repeat("?", len(whole)-page),
		"bad posts":    whole[:page] + strings.Repeat("?", page) + whole[2*page:],
	} {
		t.Run(name, func(t *testing.T) {
			u := &user{T: t, home: u.home}
			u.refusesToTouch(u.database(), content, u.database()+" is damaged",
				[]string{"list"}, []string{"new", second}, []string{"import", second},
				[]string{"check", "--repair"}, []string{"copy", "local", "memory:"})
		})
	}
}
