package sandbox

import "regexp"

// A shortfall is something that this machine cannot give programs, and another would.
type shortfall struct {
	// cause names it, and says what to do.
	cause string
	// complaint matches what a program says when it meets it.
	complaint *regexp.Regexp
	// likely says that the way in which the program ended points to it already.
	likely bool
}

// ShortfallIn is [Usage.Shortfall] for a caller who has read the program's messages itself.
func (u Usage) ShortfallIn(messages []byte) string {
	for _, s := range u.shortfalls {
		if s.likely || s.complaint.Match(messages) || s.complaint.Match(u.Log) {
			return s.cause
		}
	}
	return ""
}
