package compare

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"billet/model"
	"billet/storage/blog"
)

// operation is one thing that people do with a blog.
type operation struct {
	name   string
	writes bool
	weight int
	// plan draws what the operation is about, once for all stores.
	plan func(*planner) action
}

// action does an operation on one store, and returns its answer as text that
// is the same on any store that is right.
type action func(context.Context, *client) (string, error)

// client is one of the people on a store. Nobody else writes its posts, so
// what a run leaves behind doesn't depend on how the clients interleave.
type client struct {
	blog *blog.Blog
	// posts holds them as they were last saved.
	posts map[string]model.Post
}

// planner draws one client's sequence.
type planner struct {
	random *rand.Rand
	handle string
	corpus []model.Post
	// made counts what it has written, and live are the slugs of its posts.
	made int
	live []string
}

func (p *planner) anyPost() model.Post { return p.corpus[p.random.IntN(len(p.corpus))] }

const pageSize = 20

var operations = []operation{
	{"publish", true, 4, (*planner).publish},
	{"edit", true, 4, func(p *planner) action {
		slug := p.live[p.random.IntN(len(p.live))]
		like := p.anyPost()
		return func(ctx context.Context, c *client) (string, error) {
			post := c.posts[slug]
			post.Body, post.Tags = like.Body, like.Tags
			return c.save(ctx, post)
		}
	}},
	{"open a post", false, 4, func(p *planner) action {
		slug := p.anyPost().Slug
		return func(ctx context.Context, c *client) (string, error) {
			post, err := c.blog.Get(ctx, slug)
			return post.Body, err
		}
	}},
	{"first page", false, 4, func(*planner) action { return page(blog.Filter{}, model.Cursor{}) }},
	{"deep page", false, 4, func(p *planner) action {
		return page(blog.Filter{}, p.corpus[max(0, len(p.corpus)-pageSize-1-p.random.IntN(10))].Cursor())
	}},
	{"tag page", false, 4, func(p *planner) action {
		tags := p.anyPost().Tags
		return page(blog.Filter{Tags: tags[:min(1, len(tags))]}, model.Cursor{})
	}},
	{"tag list", false, 2, func(*planner) action {
		return func(ctx context.Context, c *client) (string, error) {
			tags, err := c.blog.Tags(ctx)
			return fmt.Sprint(tags), err
		}
	}},
	{"search", false, 1, func(p *planner) action {
		title := strings.Fields("a " + p.anyPost().Title)
		query := model.ParseQuery(title[len(title)-1])
		return func(ctx context.Context, c *client) (found string, err error) {
			err = c.blog.Search(ctx, query, model.Cursor{}, pageSize, func(hit blog.Hit) {
				found += hit.Slug + " " + hit.Passage + "\n"
			})
			return found, err
		}
	}},
	{"delete", true, 4, func(p *planner) action {
		i := p.random.IntN(len(p.live))
		slug := p.live[i]
		p.live = append(p.live[:i], p.live[i+1:]...)
		return func(ctx context.Context, c *client) (string, error) {
			head := c.posts[slug].Head
			delete(c.posts, slug)
			return "", c.blog.Delete(ctx, head)
		}
	}},
	{"comment", true, 2, func(p *planner) action {
		p.made++
		at := epoch.Add(time.Duration(p.made) * time.Second)
		head := p.corpus[p.random.IntN(min(len(p.corpus), 10))].Head
		note := model.Note{ID: model.TimeID(at, p.handle), At: at, Text: words(p.random, 30)}
		return func(ctx context.Context, c *client) (string, error) {
			_, err := c.blog.Comments().Add(ctx, blog.CommentsOn(head), note)
			return "", err
		}
	}},
	{"read comments", false, 2, func(p *planner) action {
		head := p.corpus[p.random.IntN(min(len(p.corpus), 10))].Head
		return func(ctx context.Context, c *client) (string, error) {
			notes, err := c.blog.Comments().Page(ctx, blog.CommentsOn(head), "", pageSize)
			return fmt.Sprint(notes), err
		}
	}},
	{"count unread", true, 2, func(*planner) action {
		return func(ctx context.Context, c *client) (string, error) {
			return "", c.blog.Inbox().Add(ctx, model.NewOnWall, 1, model.DefaultOwner)
		}
	}},
}

func (p *planner) publish() action {
	p.made++
	post := p.anyPost()
	post.ID = fmt.Sprintf("%s-%d", p.handle, p.made)
	post.Slug = "scratch-" + post.ID
	post.Date = epoch.Add(time.Duration(p.made) * time.Second)
	p.live = append(p.live, post.Slug)
	return func(ctx context.Context, c *client) (string, error) { return c.save(ctx, post) }
}

func (c *client) save(ctx context.Context, post model.Post) (string, error) {
	saved, err := c.blog.Save(ctx, post)
	c.posts[post.Slug] = saved
	return saved.Slug, err
}

func page(filter blog.Filter, after model.Cursor) action {
	return func(ctx context.Context, c *client) (string, error) {
		heads, err := c.blog.Page(ctx, filter, after, pageSize)
		return strings.Join(model.Slugs(heads), " "), err
	}
}

// step is a planned operation.
type step struct {
	operation int
	do        action
}

// inMix reports whether a workload has an operation.
func (o operation) inMix(mix string) bool { return mix == "mixed" || o.writes == (mix == "writing") }

// shuffled plans the operations of a mix in random order, each as often as its weight times the repeats.
func (p *planner) shuffled(mix string, repeats int) (steps []step) {
	var order []int
	for i, o := range operations {
		if o.inMix(mix) {
			order = append(order, slices.Repeat([]int{i}, o.weight*repeats)...)
		}
	}
	p.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	for _, i := range order {
		if len(p.live) == 0 && operations[i].writes { // there must be something to edit or delete
			steps = append(steps, step{0, p.publish()})
		}
		steps = append(steps, step{i, operations[i].plan(p)})
	}
	return steps
}
