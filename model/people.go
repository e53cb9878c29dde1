package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"
)

// The limits of what people write to each other.
const (
	MaxNoteBytes = 16 << 10
	MaxFileBytes = 20 << 20
	MaxNameChars = 100
	MaxBioChars  = 500
)

// Author is someone who writes on a blog.
type Author struct {
	Handle string `json:"handle"`
	Name   string `json:"name"`
	// Born is a year, or 0. Others only ever see Age, and only if they are friends.
	Born int    `json:"born,omitempty"`
	Age  int    `json:"age,omitempty"`
	Bio  string `json:"bio"`
}

// Title is what to call the author on screen.
func (a Author) Title() string { return cmp.Or(a.Name, a.Handle) }

// Check returns the first reason why the author can't be stored.
func (a Author) Check(now time.Time) error {
	var born error
	if a.Born != 0 && (a.Born < now.Year()-130 || a.Born > now.Year()) {
		born = fmt.Errorf("%d is no year of birth", a.Born)
	}
	return cmp.Or(
		CheckHandle(a.Handle),
		CheckChars("the name", a.Name, MaxNameChars),
		CheckChars("the bio", a.Bio, MaxBioChars),
		born,
	)
}

// Note is a comment, or a message on a wall. Its text is Markdown.
type Note struct {
	ID string `json:"id"`
	// By is the writer's handle. An imported comment has only a Byline.
	By     string    `json:"by"`
	Byline string    `json:"byline,omitempty"`
	At     time.Time `json:"date"`
	Text   string    `json:"text"`
}

// NewNote returns an empty note. It has its id from the start, so that sending
// it again can't make it twice.
func NewNote(now time.Time) Note { return Note{ID: TimeID(now, NewID()[:8]), At: StoredDate(now)} }

// TimeID returns an id that sorts by time.
func TimeID(at time.Time, unique string) string {
	return strings.Replace(at.UTC().Format("20060102150405.000000"), ".", "", 1) + "-" + unique
}

// Writer is whom to credit.
func (n Note) Writer() string { return cmp.Or(n.Byline, n.By, "someone") }

// Check returns the first reason why the note can't be stored.
func (n Note) Check() error {
	if strings.TrimSpace(n.Text) == "" {
		return errors.New("there is no text")
	}
	return cmp.Or(CheckBytes("the text", n.Text, MaxNoteBytes), CheckChars("the name", n.Byline, MaxBylineChars))
}

// Relation is how one author stands to another.
type Relation string

const (
	Stranger Relation = ""
	Friend   Relation = "friend"
	// Asked is someone who has yet to answer a request, and Asking someone who waits for an answer.
	Asked  Relation = "asked"
	Asking Relation = "asking"
)

// Describe says it in a few words, or "" for a stranger.
func (r Relation) Describe() string {
	switch r {
	case Friend:
		return "friend"
	case Asked:
		return "has your request"
	case Asking:
		return "wants to be your friend"
	}
	return ""
}

// Album is a named set of photos.
type Album struct {
	ID    string `json:"id"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
	// Updated is when it was made, or last given a photo.
	Updated time.Time `json:"updated"`
}

// File describes stored bytes.
type File struct {
	ID   string `json:"id"`
	Size int    `json:"size"`
	// Type is an extension, such as jpg.
	Type string `json:"type"`
	// SHA256 is in hex.
	SHA256 string `json:"sha256"`
}

// Photo is a picture in an album.
type Photo struct {
	ID      string    `json:"id"`
	Caption string    `json:"caption"`
	At      time.Time `json:"date"`
	File    File      `json:"file"`
}

// Attachment is an image that a post refers to.
type Attachment struct {
	// Ref is the image's address as the post has it.
	Ref string `json:"ref"`
	// Path is where it was imported from, within the imported folder.
	Path string `json:"path,omitempty"`
	// From is a hash of the absolute name of the file that it was read from.
	From string `json:"from,omitempty"`
	File File   `json:"file"`
	// PrivateSHA256 is the SHA-256 of the image without its location, if that is known.
	PrivateSHA256 string `json:"private_sha256,omitempty"`
}

// Counter names a kind of thing that an author hasn't seen yet.
type Counter string

const (
	NewComments Counter = "comments"
	NewOnWall   Counter = "wall"
	NewRequests Counter = "requests"
	NewPosts    Counter = "posts"
	NewPhotos   Counter = "photos"
)

// Counters are all of them, in the order in which they are shown.
var Counters = []Counter{NewComments, NewOnWall, NewRequests, NewPosts, NewPhotos}

// Unread is the value of a counter.
type Unread struct {
	Name  Counter   `json:"name"`
	Count int64     `json:"count"`
	Reset time.Time `json:"reset,omitzero"`
}

// SHA256 returns the SHA-256 of some bytes, in hex.
func SHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
