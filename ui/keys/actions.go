package keys

// Every action has a key that a plain terminal sends, and that tmux leaves alone.

var (
	Everywhere = group("everywhere", "Everywhere")

	Help = Everywhere.add(Guest, "keys", "List all keys, and run one", "?", "ctrl+g", "f1")
	Back = Everywhere.add(Guest, "back", "Go back, or dismiss an error", "esc", "q")
	Quit = Everywhere.add(Guest, "quit", "Quit", "ctrl+q", "ctrl+c")
)

var (
	Moving = group("move", "Moving")

	Up       = Moving.add(Guest, "up", "Up", "up", "k")
	Down     = Moving.add(Guest, "down", "Down", "down", "j")
	PageUp   = Moving.add(Guest, "page_up", "A page up", "pgup", "b")
	PageDown = Moving.add(Guest, "page_down", "A page down", "pgdown", "space")
	Top      = Moving.add(Guest, "top", "To the top", "home", "g")
	Bottom   = Moving.add(Guest, "bottom", "To the bottom", "end", "G")
	Open     = Moving.add(Guest, "open", "Open or choose", "enter")
)

var (
	Navigation = group("places", "Going places")

	New      = Navigation.add(Author, "new", "Write a new post", "n")
	Search   = Navigation.add(Guest, "search", "Search", "/")
	Tags     = Navigation.add(Guest, "tags", "Tags", "t")
	Drafts   = Navigation.add(Author, "drafts", "Drafts", "d")
	Settings = Navigation.add(Operator, "settings", "Settings and stores", "s")
	History  = Navigation.add(Author, "history", "History of all posts, deleted ones too", "H")
	Unsaved  = Navigation.add(Author, "unsaved", "Text that was left unsaved", "U")
	Import   = Navigation.add(Operator, "import", "Import a folder or a WordPress export", "I")
	Compare  = Navigation.add(Operator, "compare", "Compare stores", "C")
)

var (
	Feed = group("feed", "Feed")

	Refresh  = Feed.add(Guest, "refresh", "Load again", "r")
	Language = Feed.add(Guest, "language", "Show one language", "L")
)

var (
	Post = group("post", "The chosen post")

	Edit      = Post.add(Author, "edit", "Edit", "e")
	Publish   = Post.add(Author, "publish", "Publish it, or its waiting changes", "p")
	Unpublish = Post.add(Author, "unpublish", "Make it a draft again", "u")
	Revert    = Post.add(Author, "revert", "Drop its waiting changes", "R")
	Delete    = Post.add(Author, "delete", "Delete", "x", "delete")
	Versions  = Post.add(Author, "versions", "Its earlier versions", "v")
)

var (
	Reader = group("reader", "Reader")

	Find          = Reader.add(Guest, "find", "Find in the post", "/", "ctrl+f")
	NextMatch     = Reader.add(Guest, "next_match", "Next match", "n")
	PreviousMatch = Reader.add(Guest, "previous_match", "Previous match", "N")
	Outline       = Reader.add(Guest, "outline", "Jump to a heading", "o")
	Links         = Reader.add(Guest, "links", "Open a link or footnote", "l")
	CopyLink      = Reader.add(Guest, "copy_link", "Copy a link", "y")
	JumpBack      = Reader.add(Guest, "jump_back", "Return from a jump", "backspace")
	Follow        = Reader.add(Guest, "tags", "Follow one of its tags", "t")
	Comments      = Reader.add(Guest, "comments", "Read and write comments", "c")
	Translations  = Reader.add(Guest, "translations", "Another language", "L")
	Older         = Reader.add(Guest, "next", "Next post", "right", "]")
	Newer         = Reader.add(Guest, "previous", "Previous post", "left", "[")
)

var (
	TagList = group("tags", "Tags")

	MarkTag   = TagList.add(Guest, "mark", "Mark a tag, to browse several", "tab")
	AnyTag    = TagList.add(Guest, "any_or_all", "Posts with any marked tag, or with all", "ctrl+t")
	RenameTag = TagList.add(Operator, "rename", "Rename or merge a tag", "ctrl+r")
)

var (
	Editor = group("editor", "Editor")

	Save          = Editor.add(Author, "save", "Save, without making anything public", "ctrl+s")
	PublishText   = Editor.add(Author, "publish", "Publish", "ctrl+p")
	NextField     = Editor.add(Author, "next_field", "Complete a tag, go to the next field, or indent", "tab")
	PreviousField = Editor.add(Author, "previous_field", "Outdent, or go to the field above", "shift+tab")
	Details       = Editor.add(Author, "details", "Slug, date, summary and language", "ctrl+d")
	FindText      = Editor.add(Author, "find", "Find", "ctrl+f")
	Replace       = Editor.add(Author, "replace", "Find and replace", "ctrl+r")
	Bold          = Editor.add(Author, "bold", "Bold", "alt+s", "ctrl+b")
	Italic        = Editor.add(Author, "italic", "Italic", "alt+i", "ctrl+t")
	Code          = Editor.add(Author, "code", "Code", "alt+c")
	Link          = Editor.add(Author, "link", "Link", "ctrl+k")
	Spelling      = Editor.add(Author, "spelling", "Correct the word at the cursor", "alt+k", "f7")
	Preview       = Editor.add(Author, "preview", "Show or hide the preview", "ctrl+l", "f2")
	Focus         = Editor.add(Author, "focus", "Show only the text", "ctrl+o", "f3")
	External      = Editor.add(Operator, "external", "Hand the post to $VISUAL or $EDITOR", "ctrl+e")
	Browser       = Editor.add(Operator, "browser", "Preview in the browser", "alt+w", "f5")
	InsertPhoto   = Editor.add(Author, "photo", "Insert a photo from your albums", "alt+a", "f6")
	OldVersions   = Editor.add(Author, "versions", "Earlier versions", "alt+v", "f4")
	DeleteText    = Editor.add(Author, "delete", "Delete the post", "alt+x", "f8")
)

var (
	Finding = group("find", "Finding in the editor")

	FindNext   = Finding.add(Author, "next", "Next match; in the second field, replace this one", "enter")
	FindDown   = Finding.add(Author, "skip", "Next match", "down", "ctrl+f")
	FindUp     = Finding.add(Author, "previous", "Previous match", "up")
	FindField  = Finding.add(Author, "other_field", "Between the two fields", "tab", "shift+tab", "ctrl+r")
	ReplaceAll = Finding.add(Author, "replace_all", "Replace every match", "ctrl+a")
)

// Field has the keys of any field, and Text adds those of one with several lines.
var (
	Field = group("field", "Typing")

	Left        = Field.add(Guest, "left", "Left; add shift to any move to select", "left")
	Right       = Field.add(Guest, "right", "Right", "right")
	WordLeft    = Field.add(Guest, "word_left", "A word left", "ctrl+left", "alt+left", "alt+b")
	WordRight   = Field.add(Guest, "word_right", "A word right", "ctrl+right", "alt+right", "alt+f")
	RowStart    = Field.add(Guest, "row_start", "Start of the row", "home")
	RowEnd      = Field.add(Guest, "row_end", "End of the row", "end")
	Backspace   = Field.add(Guest, "backspace", "Delete to the left", "backspace", "ctrl+h", "shift+backspace")
	DeleteRight = Field.add(Guest, "delete", "Delete to the right", "delete")
	DeleteWord  = Field.add(Guest, "delete_word", "Delete a word to the left",
		"ctrl+w", "alt+backspace", "ctrl+backspace")
	DeleteWordRight = Field.add(Guest, "delete_word_right", "Delete a word to the right", "alt+d", "ctrl+delete")
	DeleteLine      = Field.add(Guest, "delete_to_start", "Clear the line, up to the cursor", "ctrl+u")
	Mark            = Field.add(Guest, "mark", "Start or stop selecting, without shift", "ctrl+space")
	SelectAll       = Field.add(Guest, "select_all", "Select all", "ctrl+a")
	Undo            = Field.add(Guest, "undo", "Undo", "ctrl+z")
	Redo            = Field.add(Guest, "redo", "Redo", "ctrl+y", "ctrl+shift+z")
	Paste           = Field.add(Guest, "paste", "Paste", "ctrl+v")

	Text = group("text", "Writing")

	Newline = Text.add(Guest, "newline", "New line, which continues a list or quote",
		"enter", "ctrl+j", "shift+enter")
	RowUp         = Text.add(Guest, "up", "Up", "up")
	RowDown       = Text.add(Guest, "down", "Down", "down")
	ParagraphUp   = Text.add(Guest, "paragraph_up", "A paragraph up", "ctrl+up", "alt+up")
	ParagraphDown = Text.add(Guest, "paragraph_down", "A paragraph down", "ctrl+down", "alt+down")
	ScreenUp      = Text.add(Guest, "page_up", "A page up", "pgup")
	ScreenDown    = Text.add(Guest, "page_down", "A page down", "pgdown")
	TextStart     = Text.add(Guest, "start", "Start of the text", "ctrl+home", "alt+,")
	TextEnd       = Text.add(Guest, "end", "End of the text", "ctrl+end", "alt+.")
	Cut           = Text.add(Guest, "cut", "Cut the selection, or the line", "ctrl+x")
	Copy          = Text.add(Guest, "copy", "Copy the selection, or the line", "ctrl+c")
)

var (
	Form = group("form", "Forms")

	Submit    = Form.add(Guest, "ok", "Go to the next field, or finish", "enter")
	FormNext  = Form.add(Guest, "next", "Next field", "tab", "down")
	FormAbove = Form.add(Guest, "previous", "Previous field", "shift+tab", "up")
)

var (
	Conflict = group("conflict", "Conflict")

	KeepMine   = Conflict.add(Author, "keep_mine", "Keep the version on the right", "m")
	KeepTheirs = Conflict.add(Author, "keep_theirs", "Keep the version on the left", "t")
	KeepBoth   = Conflict.add(Author, "keep_both", "Keep both, one as a new draft", "a")
)

var (
	Version = group("versions", "Versions")

	Restore    = Version.add(Author, "restore", "Open this version in the editor", "enter")
	ScrollUp   = Version.add(Author, "scroll_up", "Scroll the differences up", "pgup", "b")
	ScrollDown = Version.add(Author, "scroll_down", "Scroll the differences down", "pgdown", "space")

	Trash = group("trash", "In the history")

	BringBack = Trash.add(Author, "bring_back", "Bring it back from the trash, with its comments and images", "r")
)

var (
	Stores = group("settings", "Settings")

	AddStore      = Stores.add(Operator, "add", "Add a store", "a")
	EditStore     = Stores.add(Operator, "edit", "Edit a store", "e")
	TestStore     = Stores.add(Operator, "test", "Test a store", "t")
	RemoveStore   = Stores.add(Operator, "remove", "Forget a store; its data stays", "x", "delete")
	CompareStores = Stores.add(Operator, "compare", "Compare stores", "C")
	SideBySide    = Stores.add(Operator, "side_by_side", "Browse it beside the one in use", "v")
	CopyTo        = Stores.add(Operator, "copy", "Copy the blog to it", "c")
	DiffWith      = Stores.add(Operator, "diff", "List how it differs from the one in use", "d")
	MoveTo        = Stores.add(Operator, "move", "Move the blog to it", "M")
)

// Social is in force once a blog has accounts.
var (
	Social = group("social", "On a shared blog")

	Inbox       = Social.add(Author, "inbox", "What you haven't seen", "i")
	People      = Social.add(Guest, "people", "Authors and friends", "P")
	FriendsFeed = Social.add(Author, "friends", "Your friends' posts", "f")
	MyProfile   = Social.add(Author, "me", "Your profile, wall and albums", "m")
	PostAuthor  = Social.add(Guest, "author", "The post's author", "a")
)

var (
	Thread = group("thread", "Comments and walls")

	WriteNote  = Thread.add(Author, "write", "Write something", "c", "n")
	DeleteNote = Thread.add(Author, "delete", "Delete it", "x", "delete")
	NoteWriter = Thread.add(Guest, "author", "Its writer's profile", "a")

	Composing = group("compose", "Writing a comment")

	Send = Composing.add(Author, "send", "Send it", "ctrl+s")
)

var (
	Person = group("person", "People")

	Befriend    = Person.add(Author, "befriend", "Ask to be their friend", "f")
	Accept      = Person.add(Author, "accept", "Accept their request", "a")
	Decline     = Person.add(Author, "decline", "Decline their request", "d")
	Unfriend    = Person.add(Author, "remove", "End the friendship, or take your request back", "x")
	EditProfile = Person.add(Author, "edit", "Edit your profile", "e")
	Password    = Person.add(Author, "password", "Set your password for SSH", "w")
	AddKey      = Person.add(Author, "key", "Add an SSH key", "K")

	InboxList = group("inbox", "Inbox")

	MarkRead = InboxList.add(Author, "mark_read", "Mark as read", "x")
)

var (
	Albums = group("albums", "Albums")

	NewAlbum    = Albums.add(Author, "new", "Make an album", "n")
	DeleteAlbum = Albums.add(Author, "delete", "Delete an album", "x", "delete")

	Photos = group("photos", "Photos")

	NextPhoto     = Photos.add(Author, "next", "Next photo", "right")
	PreviousPhoto = Photos.add(Author, "previous", "Previous photo", "left")
	UsePhoto      = Photos.add(Author, "insert", "Insert it in the post being written", "enter")
	AddPhoto      = Photos.add(Operator, "add", "Add a photo from this machine", "a")
	Caption       = Photos.add(Author, "caption", "Change its caption", "e")
	SavePhoto     = Photos.add(Operator, "save", "Save it as a file", "s")
	DeletePhoto   = Photos.add(Author, "delete", "Delete it", "x", "delete")
)

var (
	Setup = group("compare", "Comparing stores")

	Start      = Setup.add(Operator, "run", "Run the comparison", "enter")
	Change     = Setup.add(Operator, "change", "Tick a store, or take the next value", "space", "right")
	ChangeBack = Setup.add(Operator, "change_back", "Take the value before", "left")

	Results = group("results", "A comparison's results")

	Plot        = Results.add(Operator, "plot", "The plot or the table, where only one fits", "p")
	AboutStores = Results.add(Operator, "about", "All about the stores and their answers", "i")
	SaveResult  = Results.add(Operator, "save", "Save as Markdown or JSON", "s")

	Panes = group("panes", "Side by side")

	PaneTags       = Panes.add(Operator, "tags", "Between posts and tags", "t", "tab")
	NextDifference = Panes.add(Operator, "next_difference", "Next difference", "n")
)
