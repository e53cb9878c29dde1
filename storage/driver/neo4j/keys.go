package neo4j

// Neo4j compares text by UTF-16 units, which would put an emoji before a
// full-width letter. So a key has one character for each byte of its id.

// key returns the key of one of the blog's nodes or relationships.
func (d *driver) key(id string) string {
	characters := make([]rune, len(id))
	for i := range len(id) {
		characters[i] = rune(id[i])
	}
	return d.blog + string(characters)
}

// id undoes key.
func (d *driver) id(key string) string {
	var id []byte
	for _, character := range key[len(d.blog):] {
		id = append(id, byte(character))
	}
	return string(id)
}

func (d *driver) bounds(low, high string, limit int) args {
	return args{"low": d.key(low), "high": d.key(high), "limit": limit}
}
