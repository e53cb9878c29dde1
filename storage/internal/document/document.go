// Package document gives posts and rows the form in which the databases of
// named fields keep them: MongoDB, CouchDB and Neo4j.
package document

import (
	"strconv"
	"strings"

	"billet/model"
	"billet/storage"
)

// ID is one name for a member of a group, whatever either holds. Those of a group
// sort as the members do. storage.Pair won't do for what is stored: its quoting
// changes with the version of Unicode.
func ID(group, member string) string { return strconv.Itoa(len(group)) + ":" + group + ":" + member }

// SplitID undoes ID. Both parts of any other text are "".
func SplitID(id string) (group, member string) {
	length, rest, _ := strings.Cut(id, ":")
	if n, err := strconv.Atoi(length); err == nil && n >= 0 && n < len(rest) {
		return rest[:n], rest[n+1:]
	}
	return "", ""
}

// Revision is what a scan reads of a document.
type Revision struct {
	ID  string         `json:"id" bson:"_id"`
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
