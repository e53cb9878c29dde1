package cli

import (
	"errors"
	"math"

	"github.com/spf13/cobra"
)

// pageFlags are the flags that choose a part of a list.
type pageFlags struct {
	limit, page int
	all         bool
}

const defaultLimit = 20

func (p *pageFlags) addTo(c *cobra.Command) {
	c.Flags().IntVar(&p.limit, "limit", defaultLimit, "print at most `N`")
	c.Flags().IntVar(&p.page, "page", 1, "print the `N`th page of that size")
	c.Flags().BoolVar(&p.all, "all", false, "print them all")
}

// bounds returns the indexes of the items to print: from start, up to but without end.
func (p pageFlags) bounds() (start, end int, err error) {
	switch {
	case p.limit < 1 || p.page < 1 || p.page > math.MaxInt32/p.limit:
		return 0, 0, usageError{errors.New("--limit and --page are from 1, and together at most two billion")}
	case p.all && (p.page > 1 || p.limit != defaultLimit):
		return 0, 0, usageError{errors.New("--all goes with neither --limit nor --page")}
	case p.all:
		return 0, math.MaxInt32, nil
	}
	return (p.page - 1) * p.limit, p.page * p.limit, nil
}
