// Package submission keeps every version that was handed in to a contest, and says
// which one counts. A submission never changes: it has an id, an owner, a time and a
// tree in the store, and is judged from there. The folder submissions/ shows the
// versions that count, and organizers may add to it and edit it by hand.
package submission

import (
	"cmp"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/store"
)

// idLength is the number of hex digits in a submission's id.
const idLength = 12

// A Submission is one version of an entry.
type Submission struct {
	// ID follows from the owner, the time, the files and the authors that it came with.
	ID string `json:"id"`
	// Owner is the name of the entry.
	Owner string `json:"entry"`
	// At is when it was handed in, and Imported when podium took it. Both are zero
	// for an entry that was put into submissions/ by hand.
	At       time.Time `json:"at,omitzero"`
	Imported time.Time `json:"imported,omitzero"`
	// Tree is the hash of its files in the store. It is empty if they could not be read.
	Tree string `json:"hash"`
	// File is the name under which it came.
	File string `json:"file,omitempty"`
	// Authors, if any, take the place of those in its entry.yaml.
	Authors []string `json:"authors,omitempty"`
	// People has the id in the roster of each of the authors, or "". It is never published.
	People []string `json:"people,omitempty"`
	// Fixes is the id of the submission that an organizer edited by hand into this one.
	Fixes string `json:"fixes,omitempty"`
	// Round is the one that it was imported for, if any. Withdraws has the ids of
	// earlier submissions whose time or authors it corrects.
	Round     string   `json:"round,omitempty"`
	Withdraws []string `json:"withdraws,omitempty"`
	// Credits marks a line of the ledger that is no submission, and that [Credit] wrote.
	Credits bool `json:"credits,omitempty"`
	// Void is set by the ledger, in a submission that is withdrawn or is another assignment's.
	Void bool `json:"-"`
}

// New returns a submission that is in no ledger, such as an entry under test.
func New(owner, tree string) Submission { return Submission{Owner: owner}.withTree(tree) }

// withTree returns the submission with these files and its id. If it was handed in
// with other files, the result is its fix.
func (s Submission) withTree(tree string) Submission {
	if s.ID != "" && s.Tree == tree {
		return s
	} else if s.Tree != "" && s.Tree != tree {
		s.Fixes = s.Original()
	}
	s.Tree = tree
	s.ID = store.HashOf(s.Owner, s.At.Unix(), s.At.Nanosecond(), s.Tree, strings.Join(s.Authors, "\n"))[:idLength]
	return s
}

// Original is the id of the submission as it was handed in.
func (s Submission) Original() string { return cmp.Or(s.Fixes, s.ID) }

// IsLate says that the submission missed its owner's deadline, and any time for late work.
func (s Submission) IsLate(contest *config.Contest) bool {
	closes := contest.Closes(s.Owner)
	return !closes.IsZero() && !s.At.Before(closes)
}

// Counting returns the indices of the submissions that count at a moment, in the order
// in which their owners first appear: each owner's last that is not late. Of two with
// the same time, the later in the list counts. The zero moment stands for the end.
func Counting(contest *config.Contest, all []Submission, asOf time.Time) []int {
	var counting []int
	position := map[string]int{}
	for i, s := range all {
		if s.Void || s.IsLate(contest) || !asOf.IsZero() && s.At.After(asOf) {
			continue
		}
		if at, known := position[s.Owner]; !known {
			position[s.Owner], counting = len(counting), append(counting, i)
		} else if !s.At.Before(all[counting[at]].At) {
			counting[at] = i
		}
	}
	return counting
}
