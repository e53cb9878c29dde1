package people

import (
	"context"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
)

// relationStep is something that one author does about another, in the words of its description.
type relationStep string

const (
	befriend relationStep = "send a request to"
	accept   relationStep = "accept"
	decline  relationStep = "decline"
	unfriend relationStep = "remove"
)

type changeRelation struct {
	Step   relationStep
	Handle string
}

func (w changeRelation) Describe() string { return string(w.Step) + " @" + w.Handle }

func (w changeRelation) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	take, notice := b.People().Request, "Request sent"
	switch w.Step {
	case accept:
		take, notice = b.People().Accept, "You are friends now"
	case decline:
		take, notice = b.People().Decline, "Declined"
	case unfriend:
		take, notice = b.People().Unfriend, "Removed"
	}
	_, err := take(ctx, w.Handle)
	return screen.Outcome{Err: err, Notice: notice}
}

type saveProfile struct{ Author model.Author }

func (saveProfile) Describe() string { return "save your profile" }

func (w saveProfile) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	err := b.People().ChangeProfile(ctx, func(stored *model.Author) { *stored = w.Author })
	return screen.Outcome{Err: err, Notice: "Saved"}
}

type setPassword struct{ Password string }

func (setPassword) Describe() string { return "change your password" }

func (w setPassword) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	return screen.Outcome{Err: b.People().SetPassword(ctx, w.Password), Notice: "Password changed"}
}

type addKey struct{ Key string }

func (addKey) Describe() string { return "add your key" }

func (w addKey) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	return screen.Outcome{Err: b.People().AllowKeys(ctx, w.Key, true), Notice: "Key added"}
}

type markRead struct{ Counter model.Counter }

func (w markRead) Describe() string { return "mark new " + string(w.Counter) + " as read" }

func (w markRead) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	return screen.Outcome{Err: b.Inbox().Reset(ctx, w.Counter), Notice: "Marked as read"}
}
