// Package document gives posts and rows the form in which the databases of
// named fields keep them: MongoDB, CouchDB and Neo4j. Redis shares the rows' ids.
package document

import (
	"billet/model"
	"billet/storage"
)

// Revision is what a scan reads of a document.
type Revision struct {
	ID  string         `json:"id"  bson:"_id"`
	Rev model.Revision `json:"rev"`
}

// Versions makes a scan's result of up to ScanSize documents in the order of their ids.
func Versions[K comparable](documents []Revision, key func(id string) K) (versions []storage.Version[K], next string) {
	for _, document := range documents {
		versions = append(versions, storage.Version[K]{Key: key(document.ID), Rev: document.Rev})
	}
	if len(documents) == storage.ScanSize {
		next = documents[len(documents)-1].ID
	}
	return versions, next
}

// Slug is the key of a post whose id is its slug.
func Slug(id string) string { return id }
