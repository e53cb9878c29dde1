package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"billet/internal/trash"
	"billet/storage"
	"billet/storage/change"
	"billet/ui/text"
)

// planFlags are the flags of a command that can destroy something, and so makes a plan first.
type planFlags struct{ dryRun, yes bool }

func (f *planFlags) addTo(c *cobra.Command) {
	c.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the plan, and change nothing")
	c.Flags().BoolVarP(&f.yes, "yes", "y", false, "don't ask")
}

// errDryRun ends a command, with success, once its plan is printed.
var errDryRun = errors.New("dry run")

// runPlan runs a plan, and puts what it destroys in the trash. In a dry run it prints the plan instead.
// It asks first if there is a question, or if the plan is drastic.
func runPlan[R any](
	ctx context.Context, a *app, flags planFlags, plan change.Plan[R], question string, report storage.Report,
) (R, error) {
	var none R
	a.clearProgress()
	if flags.dryRun {
		return none, a.printPlan(plan.Changes)
	}
	if err := confirmPlan(flags.yes, plan.Changes, question); err != nil {
		return none, err
	}
	h, err := a.history()
	if err != nil {
		return none, err
	}
	a.binBefore = h.Trash.LastID()
	defer a.clearProgress()
	return plan.Run(ctx, h, report)
}

func (a *app) printPlan(planned change.Changes) error {
	for _, step := range planned.Steps {
		result(a, step, text.Clean(step.String()))
	}
	if err := a.out.Flush(); err != nil {
		return err
	}
	say("On %s, this would %s.", planned.Store.Name, planned.Summary())
	warnIfDrastic(planned)
	a.sayDryRun()
	return errDryRun
}

func (a *app) sayDryRun() {
	_ = a.out.Flush() // Main reports a failure
	say("That was a dry run: nothing has changed.")
}

func warnIfDrastic(planned change.Changes) {
	if planned.Drastic() {
		say("%s So billet will ask first; without a terminal it needs --yes.", planned.Warning())
	}
}

// confirmPlan asks the question, if there is one. For a drastic plan it asks a stronger one instead.
func confirmPlan(yes bool, planned change.Changes, question string) error {
	if yes {
		return nil
	}
	if planned.Drastic() {
		// Whatever is piped in was not meant as the answer to this.
		if !isTerminal(os.Stdin) {
			const refusal = "%s Nothing was done: --dry-run prints the plan, and --yes agrees to it"
			return fmt.Errorf(refusal, planned.Warning())
		}
		question = fmt.Sprintf("%s They stay in the trash for %d days. Go on?", planned.Warning(), trash.Days)
	}
	if question == "" {
		return nil
	}
	return confirm(question)
}

// mentionTrash is sayHowToUndo for a terminal only, since cron would mail the line every time.
func (a *app) mentionTrash(done change.Changes) {
	if isTerminal(os.Stderr) {
		a.sayHowToUndo(done)
	}
}

// sayHowToUndo names the bin that the command has added to the trash, if it has added one.
func (a *app) sayHowToUndo(done change.Changes) {
	h, err := a.history()
	if err != nil || !done.Destroys() || h.Trash.LastID() == a.binBefore {
		return
	}
	_ = a.out.Flush() // Main reports a failure
	say("For %d days, billet trash restore %s brings back what was removed or replaced.", trash.Days, h.Trash.LastID())
}

// maxStepsShown is how many steps are listed outside a dry run.
const maxStepsShown = 10

func saySteps(steps []change.Step) {
	for _, step := range steps[:min(len(steps), maxStepsShown)] {
		say("  %s", step)
	}
	if len(steps) > maxStepsShown {
		say("  and %d more", len(steps)-maxStepsShown)
	}
}
