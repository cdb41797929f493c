package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// prepare loads the entries and levels of contests, so that whatever is wrong
// with any of them stops the round before anything runs.
func prepare(ctx context.Context, event *config.Event, planned *round.Round, configs []*config.Contest, meter human.Meter) ([]Contest, error) {
	contests := make([]Contest, len(configs))
	for i, c := range configs {
		contests[i].Contest = c
		for _, source := range slices.Concat(c.Public, c.Hidden) {
			if _, err := source.Files(); err != nil {
				return nil, err
			}
		}
		if err := contests[i].loadEntries(event, planned, meter); err != nil {
			return nil, err
		}
	}
	for i, c := range configs {
		var err error
		if contests[i].Levels, err = loadLevels(ctx, event, planned, c, meter); err != nil {
			return nil, err
		}
	}
	return contests, nil
}

// loadLevels returns a contest's levels in a round. A final leaves out the hidden
// levels of the rounds that led to it.
func loadLevels(ctx context.Context, event *config.Event, planned *round.Round, contest *config.Contest, meter human.Meter) ([]game.Level, error) {
	loader := level.ForRound(event, planned.Name)
	loader.Spent, loader.Meter = map[string]bool{}, meter
	seen := map[string]bool{planned.Name: true}
	for name := planned.From; name != "" && !seen[name]; {
		earlier, err := round.Load(event, name)
		if err != nil {
			return nil, err
		}
		for _, judged := range earlier.Contests {
			for _, level := range judged.Levels {
				loader.Spent[level.Hash] = true
			}
		}
		seen[name], name = true, earlier.From
	}
	all, err := loader.Load(ctx, contest)
	if contest.Task != nil && slices.ContainsFunc(all, func(l game.Level) bool { return l.Hidden && loader.Spent[l.Hash] }) {
		meter.Warn("%s: this final has hidden levels that an earlier round has used", contest.Name)
	}
	if err == nil && planned.From != "" && len(contest.Hidden) > 0 && !slices.ContainsFunc(all, func(l game.Level) bool { return l.Hidden }) {
		err = contest.Hidden[0].Errorf("%s has used all of these levels; add new files, or `generate: {count: N}`", planned.From)
	}
	return all, err
}

func (c *Contest) loadEntries(event *config.Event, planned *round.Round, meter human.Meter) error {
	dir := event.Submissions(c.Name)
	var err error
	if c.Late, err = submission.Sync(event, c.Contest, meter); err != nil {
		return err
	}
	found, err := submission.FindEntries(dir)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range found {
		names = append(names, entry.Name)
	}
	for _, late := range c.Late {
		names = append(names, late.Entry)
	}
	if err := c.CheckEntries(names); err != nil {
		return err
	}
	if len(found) == 0 {
		meter.Warn("%s has no entries; put them into %s, or take them in with `podium submit`", c.Name, dir)
		return nil
	}
	if planned.From != "" {
		if found, err = c.finalists(event, planned, found); err != nil {
			return err
		}
		c.Late = slices.DeleteFunc(c.Late, func(late results.Late) bool {
			return !slices.ContainsFunc(found, func(f submission.Found) bool { return disk.Fold(f.Name) == disk.Fold(late.Entry) })
		})
	}
	for _, f := range found {
		entry, err := f.Load(c.Contest, planned.Store)
		if err != nil {
			return fmt.Errorf("storing the entry %s: %w", f.Path, err)
		}
		c.Entries = append(c.Entries, entry)
	}
	return disk.WriteGoMod(event.Submissions())
}

// finalists keeps the entries that ranked at the cut or above in the earlier
// round, so that a tie at the cut goes through whole. A pass mark that is out of
// competition comes along.
func (c *Contest) finalists(event *config.Event, planned *round.Round, found []submission.Found) ([]submission.Found, error) {
	earlier, err := round.Load(event, planned.From)
	if err != nil {
		return nil, err
	}
	judged, err := earlier.Contest(c.Name)
	if err != nil {
		return nil, err
	}
	var through []submission.Found
	for _, standing := range judged.Results.Standings {
		at := slices.IndexFunc(found, func(f submission.Found) bool { return disk.Fold(f.Name) == disk.Fold(standing.Entry) })
		qualified := standing.Status == results.Ranked && standing.Rank <= planned.Top
		switch {
		case standing.Status == results.Unjudged:
			return nil, text.Errorf(planned.From, 0, "the judge failed on %s/%s, which might belong in the final; run that round again first", c.Name, standing.Entry)
		case qualified && at < 0:
			return nil, text.Errorf(event.Submissions(c.Name), 0, "the finalist %s is missing; put it back", text.Quote(standing.Entry))
		case qualified, standing.Status == results.OutOfCompetition && at >= 0 && disk.Fold(standing.Entry) == disk.Fold(c.PassMark.Entry):
			through = append(through, found[at])
		}
	}
	return through, nil
}
