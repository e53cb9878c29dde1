package unsaved

import (
	"cmp"
	"context"

	"billet/internal/history"
	"billet/ui/screen"
)

// Text is unsaved text to offer back.
type Text struct {
	history.Left
	// elsewhere says that it is for another store than the one in use.
	elsewhere bool
}

// Sort finds out which store each text is for. It may ask the one in use, so it runs off the loop.
// operator is nil for a visitor, whose history is of one blog alone.
func Sort(ctx context.Context, operator *screen.Operator, left []history.Left) []Text {
	texts := make([]Text, len(left))
	for i, l := range left {
		texts[i] = Text{Left: l, elsewhere: operator != nil && !isForStoreInUse(ctx, operator, l.Unsaved)}
	}
	return texts
}

// isForStoreInUse also holds for text whose store isn't known.
func isForStoreInUse(ctx context.Context, operator *screen.Operator, text history.Unsaved) bool {
	if text.URL == "" && (text.Store == "" || text.Store == operator.Store.Name) {
		return true
	}
	return operator.Store.IsOrWasAt(ctx, storeURL(operator, text))
}

func storeURL(operator *screen.Operator, text history.Unsaved) string {
	return cmp.Or(text.URL, operator.URL(text.Store))
}

// storeName returns what the settings now call a text's store, since only they
// have its password, or else its URL.
func storeName(operator *screen.Operator, text history.Unsaved) string {
	return operator.Config.Find(operator.Engines, storeURL(operator, text))
}
