package submission

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// Sync brings submissions/ in line with the deadlines as they are now, and
// returns the versions that are late.
func Sync(event *config.Event, contest *config.Contest, meter human.Meter) (late []results.Late, err error) {
	err = change(event, contest, func(l *Ledger) error {
		for _, v := range l.Versions {
			if l.late(v) {
				at := v.At.In(contest.DeadlineOf(v.Entry).End.Location())
				late = append(late, results.Late{Entry: v.Entry, At: at.Format(time.RFC3339)})
			}
		}
		if err := l.settle(meter); err != nil {
			return err
		}
		return l.warnOfRemoved(meter)
	})
	return late, err
}

// presentNames has the folded name of each entry in the contest's folder.
func (l *Ledger) presentNames() (map[string]bool, error) {
	found, err := FindEntries(l.event.Submissions(l.contest.Name))
	names := map[string]bool{}
	for _, f := range found {
		names[disk.Fold(f.Name)] = true
	}
	return names, err
}

// warnOfRemoved names the entries that have a version that counts, and no folder.
func (l *Ledger) warnOfRemoved(meter human.Meter) error {
	present, err := l.presentNames()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(l.counting())) {
		if !present[disk.Fold(name)] {
			meter.Warn("%s was submitted in time, but is gone from %s and is not judged; submit it again to put it back", name, l.event.Submissions(l.contest.Name))
		}
	}
	return nil
}

// settle touches an entry's folder only when another version comes to count, so
// that what the organizer mends or removes by hand stays so until then. If
// the contest's whole folder is gone, as beside a backup of private/, it is made again.
func (l *Ledger) settle(meter human.Meter) error {
	if _, err := os.Stat(l.event.Submissions(l.contest.Name)); errors.Is(err, fs.ErrNotExist) {
		clear(l.Placed)
	}
	counting, wanted := l.counting(), map[string]string{}
	for name := range l.Placed {
		wanted[name] = ""
	}
	for name, v := range counting {
		wanted[name] = v.Hash
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if l.Placed[name] == wanted[name] {
			continue
		}
		if err := l.place(name, wanted[name], meter); err != nil {
			return err
		}
		l.Placed[name] = wanted[name]
		if err := l.save(); err != nil {
			return err
		}
	}
	return nil
}

// place puts a stored tree into submissions/ as an entry, or with no hash takes the entry out.
func (l *Ledger) place(name, hash string, meter human.Meter) (err error) {
	dir := l.event.Submissions(l.contest.Name)
	if err := errors.Join(os.MkdirAll(dir, 0o755), disk.WriteGoMod(l.event.Submissions())); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".podium-*")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	if hash != "" {
		tree, err := l.store.Tree(hash)
		if err != nil {
			return err
		}
		if err := tree.Write(filepath.Join(staging, "new")); err != nil {
			return err
		}
	}
	if err := l.clear(name, filepath.Join(staging, "old"), meter); err != nil || hash == "" {
		return err
	}
	return os.Rename(filepath.Join(staging, "new"), filepath.Join(dir, name))
}

// clear moves an entry out of submissions/: to trash if it is one of the kept
// versions, and otherwise to where the organizer finds it again.
func (l *Ledger) clear(name, trash string, meter human.Meter) error {
	present, err := l.present(name)
	if err != nil || present.Path == "" {
		return err
	}
	tree, err := store.ReadTree(present.Path)
	hash := tree.Hash()
	if err == nil && slices.ContainsFunc(l.Versions, func(v Version) bool { return v.Hash == hash }) {
		return os.Rename(present.Path, trash)
	}
	if err := os.MkdirAll(l.path("replaced"), 0o755); err != nil {
		return err
	}
	kept, err := os.MkdirTemp(l.path("replaced"), name+"-*")
	if err != nil {
		return err
	}
	meter.Warn("%s was put there or changed by hand, and makes way for a submitted version; it is kept in %s", present.Path, kept)
	return os.Rename(present.Path, filepath.Join(kept, filepath.Base(present.Path)))
}

// present returns what submissions/ has under a name, or the zero value.
func (l *Ledger) present(name string) (Found, error) {
	found, err := FindEntries(l.event.Submissions(l.contest.Name))
	if at := slices.IndexFunc(found, func(f Found) bool { return disk.Fold(f.Name) == disk.Fold(name) }); at >= 0 {
		return found[at], nil
	}
	return Found{}, err
}
