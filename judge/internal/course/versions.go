package course

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

// A state is a hand-in's files at one time.
type state struct {
	tree store.Tree
	// at is zero if the platform gives no time.
	at         time.Time
	markedLate bool
}

// versions reads a hand-in. If it is late, and the platform still has what was there at the
// deadline, that comes first. An error is the hand-in's.
func (im *importer) versions(ctx context.Context, a *arrival, entry string, assembly *assembly) (states []state, err error) {
	d := im.download
	uploads, err := d.uploads(a.handIn)
	if err != nil {
		return nil, err
	}
	if len(uploads) == 0 && slices.ContainsFunc(a.parts, func(p *part) bool { return p.text }) {
		return nil, errors.New("it has only text that was typed into the platform, and no file")
	}
	isLate := func(u upload) bool { return u.late }
	latest := state{at: a.stamp.at.Start, markedLate: slices.ContainsFunc(uploads, isLate) || lateStatus.MatchString(a.stamp.status)}
	latest.tree, err = assembly.assemble(uploads)
	if timely := slices.DeleteFunc(slices.Clone(uploads), isLate); len(timely) < len(uploads) && d.platform == ILIAS {
		if tree, err := assembly.assemble(timely); err == nil {
			states = append(states, state{tree: tree})
		}
		if err != nil { // a late archive under a new name takes the place of the old one
			latest.tree, err = assembly.assemble(slices.DeleteFunc(uploads, func(u upload) bool { return !u.late }))
		}
		if err != nil && len(states) > 0 {
			assembly.doubt("what came late is left out: %v", err)
			return states, nil
		}
		if deadline := im.Contest.DeadlineOf(entry); deadline.IsZero() || im.Now.Before(deadline.End) {
			states = nil // nothing is late by contests.yaml
		}
	}
	if err != nil {
		return nil, err
	}
	if repository := clone(d.abs(a.parts[0])); d.zip == nil && d.platform == Plain && latest.at.IsZero() && repository.exists() {
		if states, latest.at, err = im.commits(ctx, repository, entry, assembly); err != nil {
			assembly.doubt("%v", err)
		}
	}
	return append(states, latest), nil
}

// commits returns the time of a clone's last commit, and if that is too late, the last commit that is not.
func (im *importer) commits(ctx context.Context, repository clone, entry string, assembly *assembly) (earlier []state, last time.Time, err error) {
	history, err := repository.history(ctx)
	if err != nil {
		return nil, last, fmt.Errorf("git cannot tell when it came: %w", err)
	}
	at := slices.IndexFunc(history, func(c commit) bool { return !submission.Submission{Owner: entry, At: c.at}.IsLate(im.Contest) })
	if at <= 0 {
		return nil, history[0].at, nil
	}
	var tree store.Tree
	uploads, err := repository.uploads(ctx, history[at].hash)
	if err == nil {
		tree, err = assembly.assemble(uploads)
	}
	if err != nil {
		return nil, history[0].at, fmt.Errorf("the commit %.8s is the last in time, and cannot be read: %w", history[at].hash, err)
	}
	assembly.doubt("the commit %.8s is the last in time, and counts", history[at].hash)
	return []state{{tree: tree, at: history[at].at}}, history[0].at, nil
}

// timeOf returns the version that a state becomes. Without a time it counts as
// the last moment before the deadline, or if it is marked late, as the first after it.
func (im *importer) timeOf(record *Record, s state) Version {
	// A time in the future would outrank every later version.
	v := Version{Hash: s.tree.Hash(), At: s.at, Assumed: s.at.IsZero() || s.at.After(im.Now), MarkedLate: s.markedLate}
	if !v.Assumed {
		return v
	}
	for i, old := range slices.Backward(record.Versions) {
		latest := i == len(record.Versions)-1
		if old.Hash == v.Hash && (old.Assumed && old.MarkedLate == v.MarkedLate || !old.Assumed && latest) {
			return old
		}
	}
	deadline := im.Contest.DeadlineOf(record.Entry)
	switch v.At = im.Now; {
	case deadline.IsZero() || im.Now.Before(deadline.End):
	case v.MarkedLate || !s.at.IsZero():
		v.At = deadline.End
	default:
		v.At = deadline.Last()
	}
	return v
}

// keep adds a state to the ledger, unless it is there. It withdraws the versions that it
// corrects: the same files under another time or other authors, and those whose time was
// only assumed, unless they were in time and this one is not.
func (im *importer) keep(record *Record, s state, authors []string) (added bool, err error) {
	v := im.timeOf(record, s)
	next := submission.Submission{
		Owner: record.Entry, At: v.At, Imported: im.Now, File: filepath.Base(im.Path), Authors: authors, Round: im.Contest.Event.Round,
	}
	at := -1
	for i, old := range record.Versions {
		if old.At.Equal(v.At) { // of those, the last counts
			at = i
		}
	}
	if at >= 0 && record.Versions[at].Hash == v.Hash && slices.ContainsFunc(im.ledger.All, func(kept submission.Submission) bool {
		return kept.ID == record.Versions[at].ID && slices.Equal(kept.Authors, authors)
	}) {
		return false, nil
	}
	deadline := im.Contest.DeadlineOf(record.Entry)
	late := func(v Version) bool { return !deadline.IsZero() && !v.At.Before(deadline.End) }
	record.Versions = slices.DeleteFunc(record.Versions, func(old Version) bool {
		corrected := old.Hash == v.Hash && (old.Assumed || !late(v) || late(old)) || old.Assumed && (late(old) || !late(v))
		if corrected {
			next.Withdraws = append(next.Withdraws, old.ID)
		}
		return corrected
	})
	if next, err = submission.Add(im.Contest, next, s.tree); err != nil {
		return false, err
	}
	v.ID, v.Imported = next.ID, im.Now
	record.Versions = append(record.Versions, v)
	return true, im.ledger.Refresh()
}

// describe fills in a row from the latest version of its hand-in.
func (im *importer) describe(row *ImportedRow, a *arrival, versions []Version, s state) {
	v := versions[len(versions)-1]
	doubt := func(format string, args ...any) { row.Doubts = append(row.Doubts, fmt.Sprintf(format, args...)) }
	kept, deadline := submission.Submission{Owner: row.Entry, At: v.At, Authors: a.owner.authors()}, im.Contest.DeadlineOf(row.Entry)
	if row.Files = len(s.tree); !v.Assumed {
		row.At = v.At.In(im.Contest.Zone())
	}
	switch {
	case kept.IsLate(im.Contest):
		row.Late = "too late"
	case !deadline.IsZero() && !v.At.Before(deadline.End):
		if row.Late = "late"; v.Assumed {
			doubt("%s does not say how late it is, so it counts as one day", im.download.platform)
		}
	case v.MarkedLate:
		doubt("%s marks it as late, and by contests.yaml it is not", im.download.platform)
	}
	if row.Late != "" && a.stamp.status != "" && !v.MarkedLate {
		doubt("Moodle does not mark it as late; if it has an extension, give it a `deadline` under `entries`")
	}
	if newer := func(old Version) bool {
		return !s.at.IsZero() && old.At.After(s.at) && !submission.Submission{Owner: row.Entry, At: old.At}.IsLate(im.Contest)
	}; slices.ContainsFunc(versions, newer) {
		doubt("a newer version was imported before, and still counts")
	}
	if s.at.After(im.Now) {
		doubt("its time is in the future; check `timezone`")
	}
	if draftStatus.MatchString(a.stamp.status) {
		doubt("it is a draft, and counts all the same")
	}
	// A mistake in entry.yaml is the entry's result, and no reason to lose it.
	entry, _ := submission.Describe(im.Contest, kept, s.tree)
	if missing := entry.Missing(im.Contest.Require); len(missing) > 0 {
		doubt("it lacks %s", strings.Join(missing, ", "))
	}
	if !slices.ContainsFunc(s.tree, func(file store.File) bool { return isCode(file.Path) }) {
		doubt("it has no source file")
	}
	if most := int(im.Contest.MaxTeam); most > 0 && len(row.People) > most {
		doubt("it has %d authors, and a team may have %d", len(row.People), most)
	}
}
