package game

// Cases is a game whose levels hold more than what an entry is tested on, such as
// the group that a test case is scored in.
type Cases interface {
	// Content returns the hash of just what an entry is tested on.
	Content(level Level) (string, error)
	// Replace returns the data of a level with the content of a file in the place of its own.
	Replace(level Level, path string) ([]byte, error)
}

// Identity is the same for levels that test an entry on the same thing.
func (l Level) Identity() string {
	if l.Content != "" {
		return l.Content
	}
	return l.Hash
}
