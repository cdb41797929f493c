package sandbox

import "slices"

// Choices lists the levels, strongest first, for the reader of contests.yaml.
func (Level) Choices() []string {
	return []string{string(Full), string(Landlock), string(None)}
}

// AtLeast reports whether l is as strong as other.
func (l Level) AtLeast(other Level) bool {
	weakestFirst := []Level{None, Landlock, Full}
	return slices.Index(weakestFirst, l) >= slices.Index(weakestFirst, other)
}
