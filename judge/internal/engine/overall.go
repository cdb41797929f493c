package engine

import (
	"context"

	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// history returns the outcome of every submission that came in time, where the
// overall ranking counts attempts. It evaluates those that no longer count.
func (r *roundRun) history(ctx context.Context, judge *Judge, c *Contest, f field, judged *round.Contest) (map[string][]rank.Submission, error) {
	if results.OverallMethod(r.event.Overall) != results.ByICPC {
		return nil, nil
	}
	earlier, err := judge.Evaluate(ctx, c, f.earlier...)
	if err != nil {
		return nil, err
	}
	history := map[string][]rank.Submission{}
	add := func(s submission.Submission, result rank.Entry) {
		history[s.Owner] = append(history[s.Owner], rank.Submission{At: s.At, Outcome: result.Outcome()})
	}
	for _, e := range earlier {
		add(e.Entry.Submission, c.Overridden(e))
	}
	for i, entry := range judged.Entries {
		add(entry.Submission, judged.Input.Entries[i])
	}
	return history, nil
}

// earlierVersions returns the submissions of a field's entries that came before those that count.
func earlierVersions(ledger *submission.Ledger, f field, files store.Store) (earlier []submission.Entry, err error) {
	counting := map[string]submission.Submission{}
	for _, entry := range f.entries {
		counting[entry.Name] = entry.Submission
	}
	for _, s := range ledger.All {
		if last, counts := counting[s.Owner]; counts && s.ID != last.Original() && !s.At.After(last.At) && f.settings.Override(s.Owner).Disqualified == "" {
			entry, err := ledger.Fixed(s).Load(f.settings, files)
			if err != nil {
				return nil, err
			}
			earlier = append(earlier, entry)
		}
	}
	return earlier, nil
}
