package submission

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// A Upload is one file or folder to be taken in.
type Upload struct {
	Path, Name string
	// At is the time as it was typed, or empty for now.
	At string
	// Line is its place in a list, if it comes from one.
	Line text.Line
}

// A Receipt says what became of a submission.
type Receipt struct {
	Version Version
	State   State
	// Again says that the same files with the same time were already kept.
	Again bool
	Entry Entry
}

// Submit takes all of the submissions in, or else none: every refusal is a
// [*text.Error] within the error.
func Submit(event *config.Event, contest *config.Contest, submissions []Upload, now time.Time, meter human.Meter) (receipts []Receipt, err error) {
	now = now.Truncate(time.Second)
	err = change(event, contest, func(l *Ledger) error {
		if err := l.checkAll(submissions, now); err != nil {
			return err
		}
		for _, s := range submissions {
			receipt, err := l.keep(s, now)
			if err != nil {
				return err
			}
			if receipt.Version.At.After(now) {
				meter.Warn("the time given for %s, %s, is in the future", s.Name, s.At)
			}
			receipts = append(receipts, receipt)
		}
		present, err := l.presentNames()
		if err != nil {
			return err
		}
		for i, r := range receipts {
			// A new version that counts is put in place, even if its files are those
			// of the last. One that was kept before only fills a gap.
			if receipts[i].State = l.State(r.Version); receipts[i].State == Counts && (!r.Again || !present[disk.Fold(r.Version.Entry)]) {
				delete(l.Placed, r.Version.Entry)
			}
		}
		if err := l.save(); err != nil {
			return err
		}
		return l.settle(meter)
	})
	return receipts, err
}

func (l *Ledger) checkAll(submissions []Upload, now time.Time) error {
	found, err := FindEntries(l.event.Submissions(l.contest.Name))
	if err != nil {
		return err
	}
	spellings := map[string]string{}
	for _, f := range found {
		spellings[disk.Fold(f.Name)] = norm.NFC.String(f.Name) // some file systems change the form
	}
	for _, v := range l.Versions {
		spellings[disk.Fold(v.Entry)] = v.Entry
	}
	var refusals []error
	for _, s := range submissions {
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
	if l.event.Within(s.Path) {
		return text.Errorf(s.Path, 0, "this folder holds the event itself, with its secret and hidden levels; name the entry's own folder")
	}
	tree, err := read(s.Path)
	if err != nil {
		return err
	}
	// A mistake in entry.yaml is the entry's result, and no reason to lose it.
	entry, _ := Describe(l.contest, s.Name, tree)
	if most := int(l.contest.MaxTeam); most > 0 && len(entry.Authors) > most {
		return text.Errorf(s.Path, 0, "it has %d authors, and a team in %s may have %d; have the team split up, or raise max-team", len(entry.Authors), l.contest.Name, most)
	}
	return nil
}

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
	if err == nil && moment.Start.Before(deadline.End) && moment.End.After(deadline.End) {
		err = fmt.Errorf("%s could be before or after the deadline of %s; give the time to the second", text.Quote(s.At), FormatTime(deadline.Last()))
	}
	return moment.Start, err
}

// FormatTime writes a time so that --at reads it back.
func FormatTime(t time.Time) string { return t.Format("2006-01-02 15:04:05 -07:00") }

func (l *Ledger) keep(s Upload, now time.Time) (Receipt, error) {
	receipt := Receipt{Version: Version{Entry: s.Name, Imported: now, File: filepath.Base(s.Path)}}
	v := &receipt.Version
	var tree store.Tree
	var err error
	if v.At, err = l.timeOf(s, now); err == nil {
		tree, err = read(s.Path)
	}
	if err == nil {
		v.Hash, err = l.store.PutTree(tree)
	}
	if err == nil {
		receipt.Entry, err = Describe(l.contest, s.Name, tree)
	}
	if err != nil {
		return Receipt{}, err
	}
	same := func(old Version) bool { return old.Entry == v.Entry && old.Hash == v.Hash && old.At.Equal(v.At) }
	if receipt.Again = slices.ContainsFunc(l.Versions, same); !receipt.Again {
		l.Versions = append(l.Versions, *v)
	}
	return receipt, nil
}
