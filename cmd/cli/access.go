package cli

import (
	"github.com/spf13/pflag"
)

// access is what a command does with the store in use. It decides what happens if the blog is missing or has moved.
type access int

const (
	// changes needs a blog that exists. Only the local one is created if it is missing.
	changes access = iota
	// creates makes the blog if it is missing.
	creates
	// reads creates nothing, not even the local store. It warns if the blog has moved.
	reads
	// readsCurrent is like reads, but follows a blog that has moved. It is for output that others will see.
	readsCurrent
	// simulates is the dry run of creates. It treats a missing blog as an empty one.
	simulates
)

// withFlags returns the access that is left once --dry-run and --delete are taken into account.
func (needed access) withFlags(flags *pflag.FlagSet) access {
	// These are false where there is no such flag.
	dryRun, _ := flags.GetBool("dry-run")
	deletes, _ := flags.GetBool("delete")
	switch {
	case dryRun && needed == creates && !deletes:
		return simulates
	case dryRun:
		return reads
	case deletes && needed == creates: // what is to be deleted from must be there
		return changes
	}
	return needed
}
