package engine

import (
	"context"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

// judgeAttempts is [Judge.judgeAll] under the ICPC's rules. It evaluates every version that came
// in time, and ranks each entry by its first accepted one, or else by its last.
func (j *Judge) judgeAttempts(ctx context.Context, c *Contest, f field) (*round.Contest, error) {
	competing := slices.DeleteFunc(slices.Concat(f.earlier, f.entries), func(e submission.Entry) bool { return c.Override(e.Name).Disqualified != "" })
	slices.SortStableFunc(competing, func(a, b submission.Entry) int { return a.Submission.At.Compare(b.Submission.At) })
	evaluations, err := j.Evaluate(ctx, c, competing...)
	if err != nil {
		return nil, err
	}
	history, deciding := map[string][]rank.Submission{}, map[string]submission.Entry{}
	for i, entry := range competing {
		outcome := evaluations[i].Result.Outcome()
		history[entry.Name] = append(history[entry.Name], rank.Submission{At: entry.Submission.At, Outcome: outcome})
		// A version on which the judge failed may be the accepted one, so the round must report it.
		if _, decided := deciding[entry.Name]; !decided && (outcome == rank.Accepted || outcome == rank.Pending) {
			deciding[entry.Name] = entry
		}
	}
	entries := slices.Clone(f.entries)
	for i, last := range f.entries {
		if entry, decided := deciding[last.Name]; decided {
			entries[i] = entry
		} else if history[last.Name] == nil {
			history[last.Name] = []rank.Submission{{At: last.Submission.At, Outcome: rank.Rejected}}
		}
	}
	judged, err := j.judgeAll(ctx, c, entries, true)
	if err != nil {
		return nil, err
	}
	for i, last := range f.entries {
		if judged.Entries[i].Submission.ID != last.Submission.ID {
			judged.Entries[i].Latest = last.Submission
		}
	}
	judged.History = history
	return judged, nil
}

// earlierVersions returns the submissions of a field's entries that came before their last.
func earlierVersions(ledger *submission.Ledger, f field, files store.Store) (earlier []submission.Entry, err error) {
	counting := map[string]submission.Submission{}
	for _, entry := range f.entries {
		counting[entry.Name] = entry.Submission
	}
	for _, s := range ledger.All {
		if last, counts := counting[s.Owner]; counts && !s.Void && s.ID != last.Original() && !s.At.After(last.At) {
			entry, err := ledger.Fixed(s).Load(f.settings, files)
			if err != nil {
				return nil, err
			}
			earlier = append(earlier, entry)
		}
	}
	return earlier, nil
}

// dropNewAttempts keeps a version that states an earlier time out of a revealed round, since it may know the hidden levels.
func (r *roundRun) dropNewAttempts(f *field) {
	judged := r.stored.Find(f.settings.Name)
	if judged == nil || judged.History == nil || r.stored.State() != round.IsRevealed {
		return
	}
	f.earlier = slices.DeleteFunc(f.earlier, func(e submission.Entry) bool {
		known := func(attempt rank.Submission) bool { return attempt.At.Equal(e.Submission.At) }
		// The time of an import is cut to whole seconds.
		isNew := e.Submission.Imported.Add(time.Second).After(judged.FirstJudged) && !slices.ContainsFunc(judged.History[e.Name], known)
		if isNew {
			r.Meter.Say("%s: %s is revealed, so it leaves out a new version of %s.", f.settings.Name, r.stored.Name, e.Name)
		}
		return isNew
	})
}
