package submission

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// An Upload is one file or folder to be taken in.
type Upload struct {
	Path, Name string
	// At is the time as it was typed, or empty for now.
	At string
	// Authors, if any, take the place of those in entry.yaml.
	Authors []string
	// AuthorsInDoubt says that one of them may be two people.
	AuthorsInDoubt bool
	// Line is its place in a list, if it comes from one.
	Line text.Line
}

// A Receipt says what became of an upload.
type Receipt struct {
	Submission Submission
	State      State
	// Again says that the same files with the same time were already kept.
	Again bool
	// Entry is what will be judged, if the submission counts. Someone may have fixed it by hand.
	Entry Entry
}

// Submit takes all of the uploads in, or else none: every refusal is a [*text.Error] within the error.
func Submit(contest *config.Contest, uploads []Upload, now time.Time, meter human.Meter) (receipts []Receipt, err error) {
	now = now.Truncate(time.Second)
	err = WithLedger(contest, func(l *Ledger) error {
		if err := l.checkAll(uploads, now); err != nil {
			return err
		}
		for _, upload := range uploads {
			receipt, err := l.keep(upload, now)
			if err != nil {
				return err
			}
			if upload.AuthorsInDoubt {
				meter.Warn("%v", upload.Line.Errorf("%s", config.AuthorsDoubt))
			}
			receipts = append(receipts, receipt)
		}
		return l.completeReceipts(receipts, meter)
	})
	return receipts, err
}

// completeReceipts brings submissions/ up to date, and says in each receipt what counts.
func (l *Ledger) completeReceipts(receipts []Receipt, meter human.Meter) error {
	found, err := l.folder()
	if err != nil {
		return err
	}
	states := l.States()
	for i, r := range receipts {
		// Submitting a version again puts it back where it was removed by hand.
		_, present := found[disk.Fold(r.Submission.Owner)]
		if receipts[i].State = states[r.Submission.ID]; receipts[i].State == Counts && !present {
			delete(l.placement.Placed, r.Submission.Owner)
			delete(l.placement.Fixes, r.Submission.ID)
		}
	}
	if err := l.Sync(meter); err != nil {
		return err
	}
	if found, err = l.folder(); err != nil {
		return err
	}
	for i, r := range receipts {
		if r.State == Counts {
			if receipts[i].Entry, err = found[disk.Fold(r.Submission.Owner)].loadAs(r.Submission, l.contest, l.store); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Ledger) checkAll(uploads []Upload, now time.Time) error {
	found, err := FindEntries(l.contest.Event.Submissions(l.contest.Name))
	if err != nil {
		return err
	}
	spellings := map[string]string{}
	for _, f := range found {
		spellings[disk.Fold(f.Name)] = norm.NFC.String(f.Name) // some file systems change the form
	}
	for _, v := range l.All {
		spellings[disk.Fold(v.Owner)] = v.Owner
	}
	var refusals []error
	for _, s := range uploads {
		err := l.check(s, spellings, now)
		if err != nil && s.Line.Number > 0 {
			err = s.Line.Errorf("%v", err)
		}
		refusals = append(refusals, err)
	}
	if err := errors.Join(refusals...); err != nil {
		return fmt.Errorf("%w\nNothing was taken in", err)
	}
	return nil
}

func (l *Ledger) check(s Upload, spellings map[string]string, now time.Time) error {
	if err := disk.CheckName(s.Name); err != nil {
		return text.Errorf(s.Path, 0, "%v", err)
	}
	if other, taken := spellings[disk.Fold(s.Name)]; taken && other != s.Name {
		return text.Errorf(s.Path, 0, "the name %+q differs from the entry %+q only in case or Unicode form; use that one for a new version, or a clearly different one", s.Name, other)
	}
	spellings[disk.Fold(s.Name)] = s.Name
	if _, err := l.timeOf(s, now); err != nil {
		return text.Errorf(s.Path, 0, "%v", err)
	}
	if l.contest.Event.Within(s.Path) {
		return text.Errorf(s.Path, 0, "this folder holds the event itself, with its secret and hidden levels; name the entry's own folder")
	}
	tree, err := Read(s.Path)
	if err != nil {
		return err
	}
	// A mistake in entry.yaml is the entry's result, and no reason to lose it.
	entry, _ := Describe(l.contest, Submission{Owner: s.Name, Authors: s.Authors}, tree)
	if most := int(l.contest.MaxTeam); most > 0 && len(entry.Authors) > most {
		return text.Errorf(s.Path, 0, "it has %d authors, and a team in %s may have %d; have the team split up, or raise max-team", len(entry.Authors), l.contest.Name, most)
	}
	return nil
}

// clockSkew is how far the clock that stamped a hand-in may be ahead of this machine's.
const clockSkew = time.Minute

func (l *Ledger) timeOf(s Upload, now time.Time) (time.Time, error) {
	deadline := l.contest.DeadlineOf(s.Name)
	if s.At == "" {
		if !deadline.IsZero() && !now.Before(deadline.End) {
			return now, fmt.Errorf("the deadline of %s has passed; say when this was handed in, as in --at %q",
				FormatTime(deadline.Last()), FormatTime(deadline.Last().Add(-time.Hour)))
		}
		return now, nil
	}
	moment, err := human.ParseMoment(s.At, l.contest.Zone())
	if err == nil && moment.Start.After(now.Add(clockSkew)) {
		err = fmt.Errorf("%s is in the future, and would outrank every later version; check the date and the time zone, or leave the time out", text.Quote(s.At))
	}
	if err == nil && moment.Start.Before(deadline.End) && moment.End.After(deadline.End) {
		err = fmt.Errorf("%s could be before or after the deadline of %s; give the time to the second", text.Quote(s.At), FormatTime(deadline.Last()))
	}
	return moment.Start, err
}

// FormatTime writes a time so that --at reads it back.
func FormatTime(t time.Time) string { return t.Format("2006-01-02 15:04:05 -07:00") }

func (l *Ledger) keep(upload Upload, now time.Time) (Receipt, error) {
	at, err := l.timeOf(upload, now)
	if err != nil {
		return Receipt{}, err
	}
	tree, err := Read(upload.Path)
	if err != nil {
		return Receipt{}, err
	}
	s := Submission{Owner: upload.Name, At: at, Imported: now, File: filepath.Base(upload.Path), Authors: upload.Authors}.withTree(tree.Hash())
	if slices.ContainsFunc(l.All, func(old Submission) bool { return old.ID == s.ID }) {
		_, err := l.store.PutTree(tree)
		return Receipt{Submission: s, Again: true}, err
	}
	s, err = Add(l.contest, s, tree)
	return Receipt{Submission: s}, cmp.Or(err, l.Refresh())
}
