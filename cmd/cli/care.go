package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"billet/internal/trash"
	"billet/storage"
	"billet/storage/change"
	"billet/ui/text"
)

// care is the flags of a command that can destroy.
type care struct{ dryRun, yes bool }

func (f *care) addTo(c *cobra.Command) *cobra.Command {
	c.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the plan, and change nothing")
	c.Flags().BoolVarP(&f.yes, "yes", "y", false, "don't ask")
	return c
}

// errDryRun ends a command, with success, once its plan is printed.
var errDryRun = errors.New("dry run")

// carryOut prints a plan in a dry run, and otherwise runs it with the trash.
// It asks first if there is a question, or if the plan is drastic.
func carryOut[R any](ctx context.Context, a *app, f care, plan change.Plan[R], question string, report storage.Report) (result R, _ error) {
	a.clearProgress()
	if f.dryRun {
		return result, a.printPlan(plan.Changes)
	}
	if err := agree(f.yes, plan.Changes, question); err != nil {
		return result, err
	}
	h, err := a.history()
	if err != nil {
		return result, err
	}
	a.binBefore = h.Trash.LastID()
	defer a.clearProgress()
	return plan.Run(ctx, h, report)
}

func (a *app) printPlan(changes change.Changes) error {
	for _, step := range changes.Steps {
		result(a, step, text.Clean(step.String()))
	}
	if err := a.out.Flush(); err != nil {
		return err
	}
	say("On %s, this would %s.", changes.Store.Name, changes.Summary())
	warnIfDrastic(changes)
	a.sayDryRun()
	return errDryRun
}

func (a *app) sayDryRun() {
	_ = a.out.Flush() // the last flush reports it
	say("That was a dry run: nothing has changed.")
}

func warnIfDrastic(changes change.Changes) {
	if changes.Drastic() {
		say("%s So billet will ask first; without a terminal it needs --yes.", changes.Warning())
	}
}

func agree(yes bool, changes change.Changes, question string) error {
	if yes || !changes.Drastic() {
		return confirm(yes || question == "", question)
	}
	// Whatever is piped in was not meant as the answer to this.
	if !isTerminal(os.Stdin) {
		return fmt.Errorf("%s Nothing was done: --dry-run prints the plan, and --yes agrees to it", changes.Warning())
	}
	return confirm(false, fmt.Sprintf("%s They stay in the trash for %d days. Go on?", changes.Warning(), trash.Days))
}

// confirm asks a question, unless --yes has answered it.
func confirm(yes bool, question string) error {
	if yes {
		return nil
	}
	fmt.Fprint(os.Stderr, text.Clean(question)+" [y/N] ")
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer == "y" || answer == "yes" {
		return nil
	}
	if err != nil {
		say("")
	}
	return errors.New("nothing was done; --yes answers without asking")
}

// mentionTrash tells a person where things have gone. A job from cron would mail it every time.
func (a *app) mentionTrash(changes change.Changes) {
	if isTerminal(os.Stderr) {
		a.sayHowToUndo(changes)
	}
}

func (a *app) sayHowToUndo(changes change.Changes) {
	h, err := a.history()
	if err != nil || !changes.Destroys() || h.Trash.LastID() == a.binBefore {
		return
	}
	_ = a.out.Flush() // the last flush reports it
	say("For %d days, billet trash restore %s brings back what was removed or replaced.", trash.Days, h.Trash.LastID())
}

// mostNamed is how many steps are named outside a dry run.
const mostNamed = 10

func saySteps(steps []change.Step) {
	for _, step := range steps[:min(len(steps), mostNamed)] {
		say("  %s", step)
	}
	if len(steps) > mostNamed {
		say("  and %d more", len(steps)-mostNamed)
	}
}
