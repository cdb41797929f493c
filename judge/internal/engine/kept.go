package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// Once a later round of a contest is judged, contests.yaml and submissions/ describe that
// one. The earlier round is then judged from what it stored, and only its own keys under
// `rounds` can change it.

// restoreSettings returns the settings that a stored contest was judged under, with its round's keys laid over them.
func restoreSettings(present *config.Contest, kept *round.Contest) (*config.Contest, error) {
	snapshot := kept.Settings
	if snapshot.Keys == "" {
		var err error
		if snapshot, err = snapshotOfFormat1(present, kept); err != nil {
			return nil, err
		}
	}
	return present.Restore(config.Stored{Snapshot: snapshot, Game: kept.Game, Ranking: kept.Input.Ranking, Scoring: kept.Input.Scoring})
}

// snapshotOfFormat1 takes the settings that show in the stored results, and the present ones for the rest.
func snapshotOfFormat1(present *config.Contest, kept *round.Contest) (config.Snapshot, error) {
	rules, entries := config.Warn, map[string]any{}
	for i, entry := range kept.Input.Entries {
		standing := entry.Standing
		keys := map[string]any{"authors": standing.Authors, "out-of-competition": standing.Status == results.OutOfCompetition}
		if standing.Status == results.Disqualified && len(kept.Entries[i].Findings) > 0 {
			rules = config.Enforce
		} else if standing.Status == results.Disqualified {
			keys["disqualified"] = standing.Reason
		}
		entries[standing.Entry] = present.Override(standing.Entry).With(keys)
	}
	stored := kept.Input.PassMark
	mark := config.PassMark{Reference: len(kept.Reference) > 0, Entry: stored.Entry, Score: stored.Reach}
	if stored.Public {
		mark.Public = "all"
	}
	return present.Snapshot(map[string]any{
		"limits": kept.Results.Limits, "rules": rules, "entries": entries, "pass-mark": mark, "publish-sources": kept.PublishSources, "deadline": nil,
	})
}

// loadKeptEntries takes the stored submissions. Where the round has a deadline of its
// own, the ledger decides which version counts, and a stored fix of that version stays.
func (f *field) loadKeptEntries(ledger *submission.Ledger, files store.Store) error {
	decides := f.settings.SetsDeadlineInRound
	counting := map[string]submission.Submission{}
	for _, entry := range f.kept.Entries {
		if !entry.Submission.IsLate(f.settings) {
			counting[entry.Name] = entry.Submission
		}
	}
	for _, i := range submission.Counting(f.settings, ledger.All, time.Time{}) {
		if s := ledger.All[i]; decides(s.Owner) && counting[s.Owner].Original() != s.ID {
			counting[s.Owner] = ledger.Fixed(s)
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(counting)) {
		entry, err := f.keptEntry(counting[owner], files)
		if err != nil {
			return err
		}
		f.entries = append(f.entries, entry)
	}
	// What came for the later round is not late for this one.
	f.late = slices.DeleteFunc(slices.Clone(f.kept.Results.Late), func(late results.Late) bool {
		at, _ := time.Parse(time.RFC3339, late.At) // podium wrote it
		return decides(late.Entry) && !submission.Submission{Owner: late.Entry, At: at}.IsLate(f.settings)
	})
	return nil
}

// keptEntry gives a submission whose files could not be read the same result as before.
func (f *field) keptEntry(s submission.Submission, files store.Store) (submission.Entry, error) {
	if s.Tree != "" {
		return s.Load(f.settings, files)
	}
	stored, standing, err := f.kept.Entry(s.Owner)
	entry := submission.Unreadable(f.settings, s)
	if file, cause, _ := strings.Cut(standing.Reason, ": "); standing.Status == results.BuildError {
		entry.Fault = &text.Error{File: file, Cause: cause}
	} else {
		entry.Unread = errors.New(cmp.Or(stored.BuildLog, "its files were never stored"))
	}
	return entry, err
}

// keptLevels returns the stored levels, less those that the round's own keys replace.
func keptLevels(ctx context.Context, loader level.Loader, f field) ([]game.Level, error) {
	settings := *f.settings
	ownPublic, ownHidden := settings.SetsInRound("public"), settings.SetsInRound("hidden")
	switch {
	case settings.Task != nil || ownPublic && ownHidden:
		return loader.Load(ctx, &settings)
	case ownPublic:
		settings.Hidden = nil
		public, err := loader.Load(ctx, &settings)
		return slices.Concat(public, slices.DeleteFunc(slices.Clone(f.kept.Levels), func(l game.Level) bool { return !l.Hidden })), err
	case ownHidden:
		settings.Public = []config.Source{}
		hidden, err := loader.Load(ctx, &settings)
		return slices.Concat(slices.DeleteFunc(slices.Clone(f.kept.Levels), isHidden), hidden), err
	}
	return f.kept.Levels, nil
}
