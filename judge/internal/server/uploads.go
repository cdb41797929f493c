package server

import (
	"slices"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

// An upload is a submission of the ledger, or a trial, with how far its judging has come.
type upload struct {
	submission.Submission
	// ID is unique in the event, which that of a submission is only within its contest.
	ID, Contest string
	// Trial says that it is only tried on the public levels, and was not handed in.
	Trial bool
	// Last says that it is its owner's last version in time.
	Last, Late bool
	// Removed says that it is the last, but the organizer has taken it out of submissions/.
	Removed bool
	// Replaced says that under `overall: icpc` the organizer's fix of it is the attempt in its place.
	Replaced bool

	// queued is set from when it enters the queue until it is judged, and running while it is judged.
	queued, running time.Time
	// queuedAs is the name under which it takes its turn, which its team may have changed since.
	queuedAs string
	// judgement is nil until there is one. During a rejudge it is still the old one.
	judgement *judgement
	// partial is the evaluation so far, while it is judged.
	partial *round.Evaluation
	// trouble is why its judging broke off. It is tried again by itself.
	trouble string
}

func newUpload(contest string, s submission.Submission) upload {
	const idLength = 12
	return upload{Submission: s, ID: store.HashOf(contest, s.ID)[:idLength], Contest: contest}
}

// credited returns one of the upload's evaluations with its present authors.
func (u *upload) credited(contest *config.Contest, e round.Evaluation) round.Evaluation {
	if u.uploaded() && !u.Trial && !contest.Override(u.Owner).SetsAuthors() {
		e.Result.Standing.Authors = u.Authors
	}
	return e
}

// competes says that it was handed in on time, and neither withdrawn nor replaced.
func (u *upload) competes() bool { return !u.Trial && !u.Late && !u.Void && !u.Replaced }

// failure is the cause of the judge's, or empty.
func (u *upload) failure() string {
	if u.trouble == "" && u.judgement != nil {
		return u.judgement.Failure
	}
	return u.trouble
}

func (u *upload) failed() bool { return u.failure() != "" }

// An uploadList holds a round's uploads in the order of their times. It hands out copies.
type uploadList struct {
	mu     sync.RWMutex
	sorted []*upload
	byID   map[string]*upload
	// byOwner has the same order for each folded name, so that a team's request takes no longer in a large field.
	byOwner map[string][]*upload
}

const everyOwner = ""

func (l *uploadList) within(owner string) []*upload {
	if owner == everyOwner {
		return l.sorted
	}
	return l.byOwner[disk.Fold(owner)]
}

func (l *uploadList) where(keep func(*upload) bool) []upload { return l.of(everyOwner, keep) }

// of looks only at the uploads under a name, in any spelling.
func (l *uploadList) of(owner string, keep func(*upload) bool) []upload {
	l.mu.RLock()
	defer l.mu.RUnlock()
	kept := slices.DeleteFunc(slices.Clone(l.within(owner)), func(u *upload) bool { return !keep(u) })
	found := make([]upload, len(kept))
	for i, u := range kept {
		found[i] = *u
	}
	return found
}

func (l *uploadList) size() int {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return len(l.sorted)
}

func (l *uploadList) get(id string) (upload, bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if u := l.byID[id]; u != nil {
		return *u, true
	}
	return upload{}, false
}

// change does nothing if there is no such upload.
func (l *uploadList) change(id string, change func(*upload)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if u := l.byID[id]; u != nil {
		change(u)
	}
}

// changeAll changes the uploads under a name in any spelling, or those of everyOwner. Their owners must stay.
func (l *uploadList) changeAll(owner string, change func(*upload)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, u := range l.within(owner) {
		change(u)
	}
}

// add does nothing if the upload is there already.
func (l *uploadList) add(u upload) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byID == nil {
		l.byID, l.byOwner = map[string]*upload{}, map[string][]*upload{}
	}
	if owner := disk.Fold(u.Owner); l.byID[u.ID] == nil {
		l.sorted, l.byOwner[owner], l.byID[u.ID] = insertByTime(l.sorted, &u), insertByTime(l.byOwner[owner], &u), &u
	}
}

// insertByTime puts an upload after all that are not later.
func insertByTime(sorted []*upload, u *upload) []*upload {
	at := len(sorted)
	for at > 0 && sorted[at-1].At.After(u.At) {
		at--
	}
	return slices.Insert(sorted, at, u)
}

func (l *uploadList) remove(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if u := l.byID[id]; u != nil {
		owner, same := disk.Fold(u.Owner), func(other *upload) bool { return other == u }
		l.sorted, l.byOwner[owner] = slices.DeleteFunc(l.sorted, same), slices.DeleteFunc(l.byOwner[owner], same)
		delete(l.byID, id)
	}
}

// renameTrials gives a team's trials its new name.
func (l *uploadList) renameTrials(from, to string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := disk.Fold(from)
	uploads := l.byOwner[old]
	delete(l.byOwner, old)
	for _, u := range uploads {
		if u.Trial && u.Owner == from {
			u.Owner = to
		}
		l.byOwner[disk.Fold(u.Owner)] = insertByTime(l.byOwner[disk.Fold(u.Owner)], u)
	}
}
