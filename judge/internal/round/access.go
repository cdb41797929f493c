package round

// A Viewer is who looks at an entry's results.
type Viewer int

// The viewers. Each may see all that those before it may.
const (
	Everyone Viewer = iota
	Owner
	Organizer
)

// An Item is a part of an entry's results beside its verdicts and scores, which everyone may see.
type Item int

// The items.
const (
	// Replay is a level with what the entry did on it: its transcript, replay and picture.
	Replay Item = iota
	// Log is a run's message and standard error, which may quote the level and the entry's code.
	Log
	// BuildLog is the compiler's message.
	BuildLog
	// Sources are the entry's files.
	Sources
)

// MaySee decides who may see what, for all that is published, handed out or served.
// Hidden says that the item belongs to a hidden level, or tells of the judge's own failure.
func (r *Round) MaySee(viewer Viewer, item Item, contest *Contest, hidden bool) bool {
	switch {
	case viewer == Organizer:
		return true
	case item == Replay:
		return !hidden || r.Revealed
	case item == Sources && viewer == Everyone:
		return r.Revealed && contest.PublishSources
	}
	return viewer == Owner && (item == Sources || !hidden)
}
