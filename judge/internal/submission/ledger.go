// Package submission takes entries in as they arrive. It keeps every version in the
// store with its time, and puts the one that counts into submissions/, so that a
// round finds submitted entries just as it finds those that were copied by hand.
package submission

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

const format = 1

// A Version is one submission of an entry.
type Version struct {
	Entry string `json:"entry"`
	// At is when it was handed in, and Imported when podium took it.
	At       time.Time `json:"at"`
	Imported time.Time `json:"imported"`
	// Hash names its files in the store.
	Hash string `json:"hash"`
	// File is the name under which it came.
	File string `json:"file"`
}

// A Ledger is a contest's versions.json.
type Ledger struct {
	Format int `json:"format"`
	// Versions are in the order of their import.
	Versions []Version `json:"versions"`
	// Placed maps an entry to the hash of what was last put into submissions/.
	Placed map[string]string `json:"placed"`
	// Zone is the machine's own, once that has decided when a deadline is.
	Zone string `json:"zone,omitempty"`

	event   *config.Event
	contest *config.Contest
	store   store.Store
}

// OpenLedger reads a contest's ledger, which is empty if nothing was submitted.
func OpenLedger(event *config.Event, contest *config.Contest) (*Ledger, error) {
	l := &Ledger{Format: format, Placed: map[string]string{}, event: event, contest: contest, store: store.Store{Dir: event.StoreDir()}}
	if err := disk.ReadJSON(l.path("versions.json"), format, l); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return l, nil
}

// change opens the ledger while no other podium may change it.
func change(event *config.Event, contest *config.Contest, use func(*Ledger) error) (err error) {
	if err := errors.Join(event.MakePrivate(), os.MkdirAll(event.Private("intake"), 0o755)); err != nil {
		return err
	}
	lock := flock.New(event.Private("intake", ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	l, err := OpenLedger(event, contest)
	if err != nil {
		return err
	}
	if err := l.holdZone(); err != nil {
		return err
	}
	return use(l)
}

// holdZone keeps a deadline without a zone from moving when the event moves to
// a machine in another, which would make entries late.
func (l *Ledger) holdZone() error {
	zoneless := func(deadline human.Moment) bool { return !deadline.IsZero() && !deadline.Zoned }
	deadlines := []human.Moment{l.contest.Deadline}
	for _, ruling := range l.contest.Rulings {
		deadlines = append(deadlines, ruling.Deadline)
	}
	if l.contest.Zone() != time.Local || !slices.ContainsFunc(deadlines, zoneless) {
		return nil
	}
	// A zone is told by its offsets in winter and in summer.
	offset := func(month time.Month) string {
		return time.Date(2026, month, 1, 0, 0, 0, 0, time.Local).Format("-07:00")
	}
	zone := offset(time.January) + " in January and " + offset(time.July) + " in July"
	if l.Zone != "" && l.Zone != zone {
		return text.Errorf(l.event.File, 0, "a deadline of %s names no time zone, and entries were taken in on a machine at %s, unlike this one; add a line such as `timezone: Europe/Berlin`", l.contest.Name, l.Zone)
	}
	l.Zone = zone
	return nil
}

func (l *Ledger) path(elem ...string) string {
	return l.event.Private(append([]string{"intake", l.contest.Name}, elem...)...)
}

func (l *Ledger) save() error { return disk.WriteJSON(l.path("versions.json"), l) }

// A State says what becomes of a version.
type State string

// The states of a version.
const (
	Counts     State = "counts"
	Superseded State = "superseded"
	Late       State = "late"
)

// State says what becomes of a version under the deadlines as they are now.
func (l *Ledger) State(v Version) State {
	if l.late(v) {
		return Late
	}
	if counting := l.counting()[v.Entry]; counting.Hash == v.Hash && counting.At.Equal(v.At) {
		return Counts
	}
	return Superseded
}

func (l *Ledger) late(v Version) bool {
	deadline := l.contest.DeadlineOf(v.Entry)
	return !deadline.IsZero() && !v.At.Before(deadline.End)
}

// counting maps each entry to its last version before its deadline. Of two with
// the same time, the one that was imported later counts.
func (l *Ledger) counting() map[string]Version {
	last := map[string]Version{}
	for _, v := range l.Versions {
		if other, has := last[v.Entry]; !l.late(v) && (!has || !v.At.Before(other.At)) {
			last[v.Entry] = v
		}
	}
	return last
}
