package submission

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"golang.org/x/sync/errgroup"
)

// folder maps the folded name of each entry in submissions/ to its place.
func (l *Ledger) folder() (map[string]Found, error) {
	dir := l.contest.Event.Submissions(l.contest.Name)
	// If the whole folder is gone, as beside a backup of private/, nothing was removed on purpose.
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		clear(l.placement.Placed)
	}
	found, err := FindEntries(dir)
	byName := map[string]Found{}
	for _, f := range found {
		byName[disk.Fold(f.Name)] = f
	}
	return byName, err
}

// Entries returns the entries that count, by name, and changes nothing in submissions/.
// What an organizer has put there, fixed or removed stays so until another version
// of that entry comes to count. All files that it returns are in the store.
func (l *Ledger) Entries(meter human.Meter) ([]Entry, error) {
	folder, err := l.folder()
	if err != nil {
		return nil, err
	}
	var loads []func() (Entry, error)
	counting := l.counting()
	for _, owner := range slices.Sorted(maps.Keys(counting)) {
		s := counting[owner]
		found, present := folder[disk.Fold(owner)]
		delete(folder, disk.Fold(owner))
		switch {
		case l.placement.Placed[owner] != s.ID:
			loads = append(loads, func() (Entry, error) { return l.Fixed(s).Load(l.contest, l.store) })
		case present:
			loads = append(loads, func() (Entry, error) { return found.loadAs(s, l.contest, l.store) })
		default:
			meter.Warn("%s was submitted in time, but is gone from %s and is not judged; submit it again to put it back", owner, l.contest.Event.Submissions(l.contest.Name))
		}
	}
	for owner, id := range l.placement.Placed {
		if id != "" { // what is left of it is a version that no longer counts
			delete(folder, disk.Fold(owner))
		}
	}
	for _, found := range folder {
		loads = append(loads, func() (Entry, error) { return found.Load(l.contest, l.store) })
	}
	entries := make([]Entry, len(loads))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, load := range loads {
		group.Go(func() (err error) {
			entries[i], err = load()
			return err
		})
	}
	err = group.Wait()
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}

// Removed returns the ids of the submissions that count, and that are not among the entries.
func (l *Ledger) Removed(entries []Entry) (ids []string) {
	counting := l.counting()
	for _, entry := range entries {
		delete(counting, entry.Name)
	}
	for _, s := range counting {
		ids = append(ids, s.ID)
	}
	slices.Sort(ids)
	return ids
}

// Sync makes submissions/ show the versions that count. It touches an entry's folder
// only when another version has come to count. The ledger must come from [WithLedger].
func (l *Ledger) Sync(meter human.Meter) (err error) {
	folder, err := l.folder()
	if err != nil {
		return err
	}
	if len(folder)+len(l.All) > 0 {
		err = disk.WriteGoMod(l.contest.Event.Submissions())
	}
	if err != nil || len(l.All) == 0 {
		return err
	}
	defer func() { err = errors.Join(err, disk.WriteJSON(ledgerPath(l.contest, "versions.json"), l.placement)) }()
	wanted := l.counting()
	for owner := range l.placement.Placed {
		if _, counts := wanted[owner]; !counts {
			wanted[owner] = Submission{}
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(wanted)) {
		if s := wanted[owner]; l.placement.Placed[owner] != s.ID {
			if err := l.place(owner, s, folder[disk.Fold(owner)], meter); err != nil {
				return err
			}
			l.placement.Placed[owner] = s.ID
		}
	}
	return nil
}

// place puts a submission into submissions/ in the place of what is there. Either may be zero.
func (l *Ledger) place(owner string, s Submission, present Found, meter human.Meter) (err error) {
	dir := l.contest.Event.Submissions(l.contest.Name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, disk.TempPrefix+"*")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	if s.ID != "" {
		tree, err := l.store.Tree(l.Fixed(s).Tree)
		if err != nil {
			return err
		}
		if err := tree.Write(filepath.Join(staging, "new")); err != nil {
			return err
		}
	}
	if present.Path != "" {
		err = l.moveOut(owner, present.Path, filepath.Join(staging, "old"), meter)
	}
	if err != nil || s.ID == "" {
		return err
	}
	return os.Rename(filepath.Join(staging, "new"), filepath.Join(dir, owner))
}

// moveOut moves an entry out of submissions/: to trash if it is a submitted version,
// and otherwise to where the organizer finds it again.
func (l *Ledger) moveOut(owner, path, trash string, meter human.Meter) error {
	placed := l.placement.Placed[owner]
	if tree, err := store.ReadTree(path); err == nil {
		hash := tree.Hash()
		if slices.ContainsFunc(l.All, func(s Submission) bool { return s.Owner == owner && s.Tree == hash }) {
			delete(l.placement.Fixes, placed)
			return os.Rename(path, trash)
		}
		if hash == l.placement.ByHand[owner] {
			return os.Rename(path, trash)
		}
		if _, err := l.store.PutTree(tree); err != nil {
			return err
		}
		if placed == "" {
			l.placement.ByHand[owner] = hash
		} else {
			l.placement.Fixes[placed] = hash
		}
	}
	replaced := ledgerPath(l.contest, "replaced")
	if err := os.MkdirAll(replaced, 0o755); err != nil {
		return err
	}
	kept, err := os.MkdirTemp(replaced, owner+"-*")
	if err != nil {
		return err
	}
	meter.Warn("%s was put there or changed by hand, and is replaced by a submitted version; it is kept in %s", path, kept)
	return os.Rename(path, filepath.Join(kept, filepath.Base(path)))
}
