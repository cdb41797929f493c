package submission

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

const (
	logFormat       = 1
	placementFormat = 2
)

// A Ledger lists a contest's submissions. They are lines of versions.log, so that taking
// one in costs the same however many there are.
type Ledger struct {
	// All are in the order in which they were taken in.
	All []Submission
	// Credited lists, in their order, the owners whose authors [Credit] has changed.
	Credited []string

	log       disk.Log[Submission]
	placement placement
	contest   *config.Contest
	store     store.Store
}

// A placement is versions.json, which says how submissions/ came to be as it is.
type placement struct {
	Format int `json:"format"`
	// Versions are the submissions that format 1 kept here. They come before those of the log.
	Versions []Submission `json:"versions,omitempty"`
	// Placed maps an owner to the id of what was last put into submissions/.
	Placed map[string]string `json:"placed"`
	// Fixes maps an id to the tree that it had been edited into when it left submissions/.
	Fixes map[string]string `json:"fixes,omitempty"`
	// ByHand maps an owner to the tree that was put into submissions/ by hand before any version
	// took its place. It counts again where none does.
	ByHand map[string]string `json:"by_hand,omitempty"`
	// Zone is the machine's own, once that has decided when a deadline is.
	Zone string `json:"zone,omitempty"`
}

func ledgerPath(contest *config.Contest, elem ...string) string {
	return contest.Event.Private(append([]string{"intake", contest.Name}, elem...)...)
}

func logOf(event *config.Event, contest string) disk.Log[Submission] {
	return disk.Log[Submission]{Path: event.Private("intake", contest, "versions.log"), Format: logFormat}
}

// Add stores a tree, and adds it to the contest's ledger with the owner, the time and
// the rest of s. It returns the submission once it is on the disk. It waits for no
// other command, and leaves submissions/ alone until [Ledger.Sync].
func Add(contest *config.Contest, s Submission, tree store.Tree) (Submission, error) {
	if err := cmp.Or(disk.CheckName(s.Owner), contest.Event.MakePrivate()); err != nil {
		return s, err
	}
	files := store.Store{Dir: contest.Event.StoreDir()}
	hash, err := files.PutTree(tree)
	if err == nil {
		err = files.SyncTree(hash)
	}
	if err != nil {
		return s, err
	}
	s.ID, s.Tree = "", hash
	s = s.withTree(hash)
	return s, appendTo(logOf(contest.Event, contest.Name), s)
}

func appendTo(log disk.Log[Submission], s Submission) error {
	unlock, err := log.Lock()
	if err != nil {
		return err
	}
	err = log.Append(s)
	unlock()
	return errors.Join(err, log.Sync(), log.Close())
}

// OpenLedger reads a contest's ledger, which is empty if nothing was submitted.
func OpenLedger(contest *config.Contest) (*Ledger, error) {
	l := &Ledger{log: logOf(contest.Event, contest.Name), contest: contest, store: store.Store{Dir: contest.Event.StoreDir()}}
	l.placement = placement{Format: placementFormat, Placed: map[string]string{}, Fixes: map[string]string{}, ByHand: map[string]string{}}
	if err := disk.ReadJSON(ledgerPath(contest, "versions.json"), placementFormat, &l.placement); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if l.placement.Format == 1 {
		l.placement.upgrade()
	}
	l.All = slices.Clone(l.placement.Versions)
	return l, l.Refresh()
}

// upgrade gives the submissions of format 1 their ids, which take the place of hashes in Placed.
func (p *placement) upgrade() {
	hashes := maps.Clone(p.Placed)
	for i, s := range p.Versions {
		if p.Versions[i] = s.withTree(s.Tree); hashes[s.Owner] == s.Tree {
			p.Placed[s.Owner] = p.Versions[i].ID
		}
	}
	p.Format = placementFormat
}

// Refresh adds the submissions that came since the ledger was read. It is cheap if there are none.
func (l *Ledger) Refresh() error {
	damaged, err := l.log.ReadNew(l.add)
	if err == nil && damaged > 0 {
		err = text.Errorf(l.log.Path, 0, "%d lines are damaged, and each was a submission; restore the file from a backup, or delete those lines and submit them again", damaged)
	}
	return errors.Join(err, l.log.Close())
}

func (l *Ledger) add(s Submission) {
	if s.Credits {
		l.credit(s)
		return
	}
	for i := 0; len(s.Withdraws) > 0 && i < len(l.All); i++ {
		l.All[i].Void = l.All[i].Void || l.All[i].Round == s.Round && slices.Contains(s.Withdraws, l.All[i].ID)
	}
	s.Void = s.Round != "" && disk.Fold(s.Round) != disk.Fold(l.contest.Event.Round) && l.contest.IsAssignment()
	l.All = append(l.All, s)
}

// WithLedger calls use with the ledger while no other podium may change submissions/.
func WithLedger(contest *config.Contest, use func(*Ledger) error) error {
	if err := contest.Event.MakePrivate(); err != nil {
		return err
	}
	unlock, err := disk.Lock(context.Background(), contest.Event.Private("intake", ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	l, err := OpenLedger(contest)
	if err != nil {
		return err
	}
	if err := l.checkZone(); err != nil {
		return err
	}
	return use(l)
}

// checkZone keeps a deadline without a zone from moving when the event moves to
// a machine in another, which would make entries late.
func (l *Ledger) checkZone() error {
	zoneless := func(deadline human.Moment) bool { return !deadline.IsZero() && !deadline.Zoned }
	deadlines := []human.Moment{l.contest.Deadline}
	for _, override := range l.contest.Overrides {
		deadlines = append(deadlines, override.Deadline)
	}
	if l.contest.Zone() != time.Local || !slices.ContainsFunc(deadlines, zoneless) {
		return nil
	}
	// A zone is told by its offsets in winter and in summer.
	offset := func(month time.Month) string {
		return time.Date(2026, month, 1, 0, 0, 0, 0, time.Local).Format("-07:00")
	}
	zone := offset(time.January) + " in January and " + offset(time.July) + " in July"
	if l.placement.Zone != "" && l.placement.Zone != zone {
		return text.Errorf(l.contest.Event.File, 0,
			"a deadline of %s names no time zone, and entries were taken in on a machine at %s, unlike this one; add a line such as `timezone: Europe/Berlin`", l.contest.Name, l.placement.Zone)
	}
	l.placement.Zone = zone
	return nil
}

// A State says what becomes of a submission.
type State string

// The states of a submission.
const (
	Counts     State = "counts"
	Superseded State = "superseded"
	Late       State = "late"
	// Ignored is that of a version after the first accepted one, under `overall: icpc`. The ledger knows no verdicts, and never gives it.
	Ignored State = "ignored"
)

// States maps each id to what becomes of that submission under the contest's deadlines.
func (l *Ledger) States() map[string]State {
	states := map[string]State{}
	for _, s := range l.All {
		if states[s.ID] = Superseded; !s.Void && s.IsLate(l.contest) {
			states[s.ID] = Late
		}
	}
	for _, s := range l.counting() {
		states[s.ID] = Counts
	}
	return states
}

// counting maps each owner to the submission that counts.
func (l *Ledger) counting() map[string]Submission {
	counting := map[string]Submission{}
	for owner, tree := range l.placement.ByHand {
		counting[owner] = New(owner, tree)
	}
	for _, i := range Counting(l.contest, l.All, time.Time{}) {
		counting[l.All[i].Owner] = l.All[i]
	}
	return counting
}

// Late lists the submissions that missed their deadlines.
func (l *Ledger) Late() (late []results.Late) {
	for _, s := range l.All {
		if !s.Void && s.IsLate(l.contest) {
			at := s.At.In(l.contest.DeadlineOf(s.Owner).End.Location())
			late = append(late, results.Late{Entry: s.Owner, At: at.Format(time.RFC3339)})
		}
	}
	return late
}

// Fixed returns a submission as it is to be judged: with the fix that it had when it last left submissions/.
func (l *Ledger) Fixed(s Submission) Submission {
	return s.withTree(cmp.Or(l.placement.Fixes[s.ID], s.Tree))
}
