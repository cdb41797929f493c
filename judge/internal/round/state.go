package round

import (
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// A State is how far a round has come. It only moves forward.
type State string

// The states of a round. One that is judged or revealed need not have been sealed.
const (
	// IsOpen says that nothing is fixed yet.
	IsOpen State = "open"
	// IsSealed says that the hidden levels of a contest are fixed, and nothing is judged.
	IsSealed State = "sealed"
	// IsJudged says that there are results, which judging again replaces.
	IsJudged State = "judged"
	// IsRevealed says that the hidden levels are public, and the entries are fixed.
	IsRevealed State = "revealed"
)

// State says how far the round has come.
func (r *Round) State() State {
	switch {
	case r.Revealed:
		return IsRevealed
	case len(r.Contests) > 0:
		return IsJudged
	case len(r.Seal.Contests) > 0:
		return IsSealed
	}
	return IsOpen
}

// An Action is something that a command does to a round.
type Action string

// The actions that depend on a round's state. Judging is possible in each.
const (
	Sealing   Action = "seal"
	Amending  Action = "amend"
	Reading   Action = "read"
	Revealing Action = "reveal"
)

// Allows refuses an action that the round's state rules out, and says what to do instead.
func (r *Round) Allows(action Action) error {
	switch state := r.State(); {
	case action == Sealing && state == IsRevealed:
		return text.Errorf(r.Name, 0, "this round is revealed, so a seal would prove nothing; seal a round of another name")
	case action == Amending && state != IsRevealed && len(r.Seal.Contests) == 0:
		return text.Errorf(r.Name, 0, "this round is not sealed, so it needs no amendment; fix or remove the level's file, and %s", r.runAdvice())
	case (action == Reading || action == Revealing) && (state == IsOpen || state == IsSealed):
		return text.Errorf(r.Name, 0, "no round of this name has been judged; %s first", r.runAdvice())
	}
	return nil
}

func (r *Round) runAdvice() string {
	return "run `" + human.ShellCommand("podium", "run", "--round", r.Name) + "`"
}
