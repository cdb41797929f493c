package sandbox

import "slices"

// Choices lists the levels, strongest first, for the reader of contests.yaml.
func (Isolation) Choices() []string {
	return []string{string(Full), string(Landlock), string(None)}
}

// AtLeast reports whether l is as strong as other.
func (l Isolation) AtLeast(other Isolation) bool {
	weakestFirst := []Isolation{None, Landlock, Full}
	return slices.Index(weakestFirst, l) >= slices.Index(weakestFirst, other)
}
