package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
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

// whyKept says why a round keeps what it judged of a contest, or returns "" if it follows contests.yaml.
// One that has judged only starters and examples has nothing to keep.
func (r *roundRun) whyKept(stored *round.Round, contest *config.Contest) string {
	judged := stored.Find(contest.Name)
	if judged == nil {
		return ""
	}
	reason := ""
	if later := append(slices.Clone(r.others), r.stored).Later(stored, contest.Name); later != "" {
		reason = fmt.Sprintf("%s was judged after %s", later, stored.Name)
	} else if present := r.event.DefaultRound(); judged.Settings.Default && disk.Fold(present) != disk.Fold(stored.Name) {
		reason = fmt.Sprintf("contests.yaml has moved on to %s from %s", present, stored.Name)
	}
	if reason == "" || !hasContestant(contest, judged) {
		return ""
	}
	return reason
}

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

// loadKeptEntries takes the stored submissions. Where the round has a deadline of its own, the
// ledger decides which version counts, though what was fixed or removed by hand stays so.
func (f *field) loadKeptEntries(ledger *submission.Ledger, files store.Store) error {
	decides := f.settings.SetsDeadlineInRound
	counting := map[string]submission.Submission{}
	for _, entry := range f.kept.Entries {
		if last := entry.LastVersion(); !last.IsLate(f.settings) {
			counting[entry.Name] = last
		}
	}
	for _, i := range submission.Counting(f.settings, ledger.All, time.Time{}) {
		s := ledger.All[i]
		if decides(s.Owner) && counting[s.Owner].Original() != s.ID && !slices.Contains(f.kept.Removed, s.ID) {
			counting[s.Owner] = ledger.Fixed(s)
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(counting)) {
		entry, err := storedEntry(f.settings, f.kept, counting[owner], files)
		if err != nil {
			return err
		}
		f.entries = append(f.entries, entry)
	}
	f.removed = f.kept.Removed
	// What came for the later round is not late for this one.
	f.late = slices.DeleteFunc(slices.Clone(f.kept.Results.Late), func(late results.Late) bool {
		at, _ := time.Parse(time.RFC3339, late.At) // podium wrote it
		return decides(late.Entry) && !submission.Submission{Owner: late.Entry, At: at}.IsLate(f.settings)
	})
	return nil
}

// storedEntry gives a submission whose files could not be read the same result as before.
func storedEntry(settings *config.Contest, judged *round.Contest, s submission.Submission, files store.Store) (submission.Entry, error) {
	if s.Tree != "" {
		return s.Load(settings, files)
	}
	stored, standing, err := judged.Entry(s.Owner)
	entry := submission.Unreadable(settings, s)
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
