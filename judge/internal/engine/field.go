package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// A field is one contest of a round with all that is to be judged in it.
type field struct {
	settings *config.Contest
	levels   []game.Level
	// entries has one for each owner, and earlier their other versions, where those matter.
	entries, earlier []submission.Entry
	late             []results.Late
	// removed has the ids of submissions that would count, had they not been removed by hand.
	removed []string
	// kept is the stored contest, if a later round has taken over contests.yaml and submissions/.
	kept *round.Contest
}

// loadFields loads the entries and levels of all contests, so that whatever is wrong
// with any of them stops the round before anything runs.
func (r *roundRun) loadFields(ctx context.Context) (fields []field, err error) {
	for _, settings := range r.Contests {
		f, err := r.newField(settings)
		if err != nil {
			return nil, err
		}
		if err := r.loadEntries(&f); err != nil {
			return nil, err
		}
		if err := r.checkRevealedEntries(&f); err != nil {
			return nil, err
		}
		r.dropNewAttempts(&f)
		r.sayIfDeadlineMoved(f)
		fields = append(fields, f)
	}
	for i := range fields {
		if fields[i].levels, err = r.loadLevels(ctx, fields[i]); err != nil {
			return nil, err
		}
	}
	return fields, r.sortByPseudonym(fields)
}

// checkRevealedEntries refuses a new or changed entry in a revealed round. So that
// an amendment can still be applied, that run takes the stored entries instead.
func (r *roundRun) checkRevealedEntries(f *field) error {
	judged := r.stored.Find(f.settings.Name)
	name := changedEntry(judged, f.entries)
	if name == "" || r.stored.State() != round.IsRevealed {
		return nil
	}
	if judged == nil || len(judged.Results.Amendments) == len(r.stored.Seal.AmendmentsOf(f.settings.Name)) {
		return text.Errorf(f.settings.Name, 0,
			"the round %s is revealed, and the entry %s is new or changed, so it may know the hidden levels; judge it in a round of another name, as with `round: round-2` in contests.yaml, and %[1]s will keep its own entries",
			r.stored.Name, text.Quote(name))
	}
	r.Meter.Say("%s: %s is revealed, so it keeps its own entries, and leaves out what is new or changed, such as %s.", f.settings.Name, r.stored.Name, name)
	f.entries, f.earlier, f.late = nil, nil, judged.Results.Late
	for _, stored := range judged.Entries {
		entry, err := storedEntry(f.settings, judged, stored.LastVersion(), r.stored.Store)
		if err != nil {
			return err
		}
		f.entries = append(f.entries, entry)
	}
	if !r.event.ByICPC() {
		return nil
	}
	ledger, err := submission.OpenLedger(f.settings)
	if err == nil {
		f.earlier, err = earlierVersions(ledger, *f, r.stored.Store)
	}
	return err
}

// sayIfDeadlineMoved tells the user where a moved deadline lets other versions into a
// round that was over, since the deadline may have been meant for the next one.
func (r *roundRun) sayIfDeadlineMoved(f field) {
	judged := r.stored.Find(f.settings.Name)
	if judged == nil || f.kept != nil || judged.Settings.Deadline.IsZero() || judged.Settings.Deadline.Equal(f.settings.Deadline.End) {
		return
	}
	since := slices.DeleteFunc(slices.Clone(f.entries), func(e submission.Entry) bool { return e.Submission.At.Before(judged.Settings.Deadline) })
	if name := changedEntry(judged, since); name != "" {
		r.Meter.Say("%s: %s was judged with the deadline %s. That has moved, so later versions now count in it, such as that of %s. If they belong to the next round, name that one under `round` in contests.yaml, and give this one its deadline back under `rounds`.",
			f.settings.Name, r.stored.Name, submission.FormatTime(judged.Settings.Deadline.Add(-time.Second)), name)
	}
}

// sortByPseudonym orders the entries. Their order is published, and that of their
// names would tell who is who where authors are withheld.
func (r *roundRun) sortByPseudonym(fields []field) error {
	pseudonyms, err := round.NewPseudonyms(r.event)
	for _, f := range fields {
		of := map[string]string{}
		for _, entry := range f.entries {
			of[entry.Name] = pseudonyms.Of(entry.Name)
		}
		slices.SortFunc(f.entries, func(a, b submission.Entry) int { return strings.Compare(of[a.Name], of[b.Name]) })
	}
	return err
}

// newField returns a contest's field, still empty, and tells the user if it is a kept one.
func (r *roundRun) newField(settings *config.Contest) (field, error) {
	if reason := r.whyKept(r.stored, settings); reason != "" {
		r.Meter.Say("%s: %s, which therefore keeps its own submissions, deadlines, settings and levels. To correct it, set keys under `rounds: {%s: ...}` in this contest. To judge the present entries, name a new round with --round.",
			settings.Name, reason, r.stored.Name)
		return r.fieldOf(settings)
	}
	for _, source := range slices.Concat(settings.Public, settings.Hidden) {
		if _, err := source.Files(); err != nil {
			return field{}, err
		}
	}
	return r.fieldOf(settings)
}

func (r *roundRun) fieldOf(settings *config.Contest) (f field, err error) {
	if f.settings = settings; r.whyKept(r.stored, settings) != "" {
		f.kept = r.stored.Find(settings.Name)
		f.settings, err = restoreSettings(settings, f.kept)
	}
	return f, err
}

func (r *roundRun) loadEntries(f *field) error {
	return submission.WithLedger(f.settings, func(ledger *submission.Ledger) error { return r.loadEntriesFrom(f, ledger) })
}

func (r *roundRun) loadEntriesFrom(f *field, ledger *submission.Ledger) (err error) {
	switch {
	case f.kept != nil:
		err = f.loadKeptEntries(ledger, r.stored.Store)
	case !r.Preview:
		err = ledger.Sync(r.Meter)
	}
	if err == nil && f.kept == nil {
		f.late = ledger.Late()
		f.entries, err = ledger.Entries(r.Meter)
		f.removed = ledger.Removed(f.entries)
	}
	if err != nil {
		return err
	}
	// An override may name an entry that came late, or that is not in this round.
	var names []string
	for _, entry := range f.entries {
		names = append(names, entry.Name)
	}
	for _, s := range ledger.All {
		names = append(names, s.Owner)
	}
	if err := f.settings.CheckEntries(names); err != nil && (f.kept == nil || f.settings.SetsInRound("entries")) {
		return err
	}
	if len(f.entries) == 0 {
		r.Meter.Warn("%s has no entries; put them into %s, or take them in with `podium submit`", f.settings.Name, r.event.Submissions(f.settings.Name))
	} else if r.planned.From != "" {
		err = r.keepFinalists(f)
	}
	if err == nil && r.event.ByICPC() {
		f.earlier, err = earlierVersions(ledger, *f, r.stored.Store)
	}
	return err
}

// keepFinalists keeps the entries that ranked at the cut or above in the earlier
// round, so that a tie at the cut goes through whole. A pass mark that is out of
// competition comes along.
func (r *roundRun) keepFinalists(f *field) error {
	earlier, err := round.Load(r.event, r.planned.From)
	if err != nil {
		return err
	}
	name := f.settings.Name
	judged, err := earlier.Contest(name)
	if err != nil {
		return err
	}
	present, through := map[string]bool{}, map[string]bool{}
	for _, entry := range f.entries {
		present[disk.Fold(entry.Name)] = true
	}
	for _, standing := range judged.Results.Standings {
		key := disk.Fold(standing.Entry)
		qualified := standing.Status == results.Ranked && standing.Rank <= r.planned.Top
		switch {
		case standing.Status == results.Unjudged:
			return text.Errorf(earlier.Name, 0, "the judge failed on %s/%s, which might belong in the final; run that round again first", name, standing.Entry)
		case qualified && !present[key]:
			return text.Errorf(r.event.Submissions(name), 0, "the finalist %s is missing; put it back", text.Quote(standing.Entry))
		}
		through[key] = qualified || standing.Status == results.OutOfCompetition && key == disk.Fold(f.settings.PassMark.Entry)
	}
	f.entries = slices.DeleteFunc(f.entries, func(e submission.Entry) bool { return !through[disk.Fold(e.Name)] })
	f.late = slices.DeleteFunc(slices.Clone(f.late), func(late results.Late) bool { return !through[disk.Fold(late.Entry)] })
	return nil
}
