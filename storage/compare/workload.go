// Package compare runs one workload on several stores, in a scratch blog on
// each, and says which is faster at what and whether they answer alike.
package compare

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"billet/model"
	"billet/storage/blog"
)

// Mixes are the kinds of workload.
var Mixes = []string{"mixed", "reading", "writing"}

// Workload is what to run.
type Workload struct {
	Mix     string `json:"mix"`
	Posts   int    `json:"posts"`
	Clients int    `json:"clients"`
	// Duration is that of the timed rounds of all stores together.
	Duration time.Duration `json:"duration_ns"`
	// Rate is the operations a second that each store is offered; 0 is as many as it takes.
	Rate int    `json:"rate,omitempty"`
	Seed uint64 `json:"seed"`
	// Own takes the published posts of this blog, rather than made-up ones.
	Own *blog.Blog `json:"-"`
}

// Default gives a result in about ten seconds.
var Default = Workload{Mix: Mixes[0], Posts: 300, Clients: 4, Duration: 8 * time.Second, Seed: 1}

// Check returns why the workload can't be run.
func (w Workload) Check() error {
	switch {
	case !slices.Contains(Mixes, w.Mix):
		return fmt.Errorf("the workload is %s", strings.Join(Mixes, " or "))
	case w.Posts < 1 || w.Posts > 100_000:
		return errors.New("the number of posts is from 1 to 100,000")
	case w.Clients < 1 || w.Clients > 256:
		return errors.New("the number of clients is from 1 to 256")
	case w.Duration <= 0 || w.Duration > time.Hour:
		return errors.New("the duration is above 0 and at most an hour")
	case w.Rate < 0:
		return errors.New("the rate can't be below 0")
	}
	return nil
}

// Creates says what a comparison does to each server.
func (w Workload) Creates() string {
	const format = "Each store gets a scratch blog of up to %d posts, beside yours and apart from it, " +
		"which is removed afterwards. " +
		"A server that billet has never used also gets billet's empty tables, which stay."
	return fmt.Sprintf(format, w.Posts)
}

// corpus returns the posts that each scratch blog starts with.
func (w Workload) corpus(ctx context.Context) (corpus []model.Post, _ error) {
	if w.Own == nil {
		random := rand.New(rand.NewPCG(w.Seed, 0))
		for n := range w.Posts {
			corpus = append(corpus, SamplePost(random, n))
		}
		return corpus, nil
	}
	for heads, err := range w.Own.Pages(ctx, blog.Filter{}, min(w.Posts, 200)) {
		if err != nil {
			return nil, err
		}
		posts, err := w.Own.GetAll(ctx, model.Slugs(heads))
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			if post, ok := posts[head.Slug]; ok && !post.Draft() && len(corpus) < w.Posts {
				post.Owner, post.Rev = "", ""
				corpus = append(corpus, post)
			}
		}
		if len(corpus) == w.Posts {
			break
		}
	}
	if len(corpus) == 0 {
		return nil, errors.New("there are no published posts to compare on; use made-up ones")
	}
	return corpus, nil
}

var (
	epoch     = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	syllables = strings.Fields("ar be ca do el fi gu ha in jo ka lu me no or pa qui ra so ti un ve wa yo")
)

// words makes up text in which some words are much more common than others.
func words(random *rand.Rand, n int) string {
	var text strings.Builder
	for range n {
		for word := 1 + int(random.ExpFloat64()*random.ExpFloat64()*300); word > 0; word /= len(syllables) {
			text.WriteString(syllables[word%len(syllables)])
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

// SamplePost returns the nth newest of a blog of made-up posts, of about 4 KB each.
func SamplePost(random *rand.Rand, n int) model.Post {
	post := model.Post{Head: model.Head{
		ID: fmt.Sprint("made-up-", n), Slug: fmt.Sprint("entry-", n),
		Title: fmt.Sprint("Entry ", n, " ", words(random, 4)),
		Date:  epoch.Add(-time.Duration(n) * time.Hour), Status: model.Published,
	}}
	for range 1 + random.IntN(4) {
		post.Tags = append(post.Tags, fmt.Sprint("topic", int(random.ExpFloat64()*8)))
	}
	for range 3 + random.IntN(16) {
		post.Body += words(random, 70) + ".\n\n"
	}
	return post
}
