package blog

import (
	"billet/storage"
)

// Admin is the operator's work on a whole blog: accounts, checks, changes of tags and due posts.
type Admin struct{ store *blogStore }

// NewAdmin returns the blog as its operator sees it.
func NewAdmin(store *storage.Store) Admin { return Admin{&blogStore{store}} }

func (s *blogStore) admin() Admin { return Admin{s} }
