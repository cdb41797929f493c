package server

import (
	"slices"
	"sync"
	"time"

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
	Trial        bool
	Counts, Late bool
	// Removed says that it would count, but the organizer has taken it out of submissions/.
	Removed bool

	// queued is set from when it enters the queue until it is judged, and running while it is judged.
	queued, running time.Time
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
}

func (l *uploadList) where(keep func(*upload) bool) (found []upload) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, u := range l.sorted {
		if keep(u) {
			found = append(found, *u)
		}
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

func (l *uploadList) changeAll(change func(*upload)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, u := range l.sorted {
		change(u)
	}
}

// add puts an upload after all that are not later, unless it is there already.
func (l *uploadList) add(u upload) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byID[u.ID] != nil {
		return
	}
	at := len(l.sorted)
	for at > 0 && l.sorted[at-1].At.After(u.At) {
		at--
	}
	if l.byID == nil {
		l.byID = map[string]*upload{}
	}
	l.sorted, l.byID[u.ID] = slices.Insert(l.sorted, at, &u), &u
}

func (l *uploadList) remove(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byID, id)
	l.sorted = slices.DeleteFunc(l.sorted, func(u *upload) bool { return u.ID == id })
}
