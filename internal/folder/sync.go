package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// SyncOptions say what a sync may do beyond carrying changes across.
type SyncOptions struct {
	Options
	// Drafts lets drafts go out that the folder doesn't have yet.
	Drafts bool
	// Delete makes the deletions that are otherwise only listed.
	Delete bool
}

// Synced is what a sync did, and the conflicts that it left.
type Synced struct {
	In        Counts     `json:"in"`
	Out       Counts     `json:"out"`
	Conflicts []Conflict `json:"-"`
}

// PlanSync plans to import a folder and export to it. The steps are the deletions.
func PlanSync(ctx context.Context, b *blog.Blog, dir string, o SyncOptions) (plan change.Plan[Synced], _ error) {
	if err := refuseMissing(ctx, b, dir, o); err != nil {
		return plan, err
	}
	changes, err := b.NewChanges(ctx, "sync with "+dir)
	if err != nil {
		return plan, err
	}
	plan.Changes = changes
	trial := &syncer{blog: b, SyncOptions: SyncOptions{Options: Options{DryRun: true, Report: o.Report}}}
	if o.Delete {
		// Only an import can tell a file that was renamed from one that is gone.
		if _, err := trial.run(ctx, dir); err != nil {
			return plan, err
		}
		if err := trial.addSteps(&plan.Changes, dir); err != nil {
			return plan, err
		}
	}
	plan.Work = func(ctx context.Context, bin change.Bin, _ storage.Report) (Synced, error) {
		s := &syncer{blog: b, SyncOptions: o, bin: bin, agreed: map[string]bool{}}
		for _, d := range trial.due {
			s.agreed[d.name] = true
		}
		return s.run(ctx, dir)
	}
	return plan, nil
}

// refuseMissing keeps a folder that was moved or mistyped from being made afresh.
func refuseMissing(ctx context.Context, b *blog.Blog, dir string, o SyncOptions) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	// The folder above may be reached through a link.
	if parent, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil {
		absolute = filepath.Join(parent, filepath.Base(absolute))
	}
	missing := &site{dir: absolute}
	known := false
	err = b.Origins().Walk(ctx, func(item storage.Item[blog.Origin]) {
		if missing.holds(item.Value.File) {
			known = true
		}
	})
	switch {
	case err != nil:
		return err
	case known:
		return fmt.Errorf("the folder %s is gone, so nothing was done; if it has moved, name its new place, "+
			"and otherwise billet export writes it afresh", dir)
	case o.DryRun && !o.Delete:
		return fmt.Errorf("there is no folder %s; a sync would make it, and write the published posts there", dir)
	case o.Delete:
		return fmt.Errorf("there is no folder %s, so nothing was done; check the name", dir)
	}
	return nil
}

// syncer is one run of a sync.
type syncer struct {
	SyncOptions
	blog *blog.Blog
	in   *importer
	out  *exporter

	bin change.Bin
	// agreed has the files whose deletions are in the plan.
	agreed map[string]bool
	// due has the deletions that were found but not agreed to.
	due []deletion
	// paired counts the posts that still have their files.
	paired int
}

func (s *syncer) run(ctx context.Context, dir string) (Synced, error) {
	site, err := openFolder(dir, s.DryRun)
	if err != nil {
		return Synced{}, err
	}
	defer site.root.Close()
	s.in, err = newImporter(ctx, s.blog, s.Options)
	if err != nil {
		return Synced{}, err
	}
	s.out = &exporter{reporter: reporter{Options: s.Options}, site: site, blog: s.blog, syncing: true, drafts: s.Drafts}
	err = s.bothWays(ctx, site)
	return Synced{In: s.in.counts, Out: s.out.counts, Conflicts: s.in.conflicts}, err
}

func (s *syncer) bothWays(ctx context.Context, site *site) error {
	if err := s.in.site(ctx, site); err != nil {
		return err
	}
	if err := s.out.all(ctx); err != nil {
		return err
	}
	return s.deletions(ctx)
}
