package rank

import (
	"errors"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// Check refuses an input that no round on these levels could have made. An input
// from outside must pass it before any other method is called.
func (in Input) Check(levels []results.Level) error {
	onLevel := func(run results.Run, level results.Level) bool {
		return run.Level == level.Name && run.Hidden == level.Hidden
	}
	for _, entry := range in.Entries {
		if competes(entry.Standing.Status) && len(entry.Attempts) == 0 {
			return fmt.Errorf("%s has no runs", entry.Standing.Entry)
		}
		for _, attempt := range entry.Attempts {
			if !slices.EqualFunc(attempt.Runs, levels, onLevel) {
				return fmt.Errorf("%s does not have one run on each level", entry.Standing.Entry)
			}
		}
	}
	for _, c := range in.Comparisons {
		if !in.fits(c, len(levels)) {
			return errors.New("the timed runs do not fit the entries and their verdicts")
		}
	}
	return nil
}

func (in Input) fits(c Comparison, levels int) bool {
	unknown := func(id BuildID) bool {
		return id.Entry < 0 || id.Entry >= len(in.Entries) || id.Attempt < 0 || id.Attempt >= len(in.Entries[id.Entry].Attempts)
	}
	switch {
	case c.Record.Programs != len(c.Builds) || len(c.Builds) == 0 || slices.ContainsFunc(c.Builds, unknown):
		return false
	case in.Format == format1:
		return c.Record.Format == 1 && in.fitsFormat1(c, levels)
	}
	solved := func(program, level int) bool { return in.Attempt(c.Builds[program]).solved(level) }
	return c.Record.Format == timing.Format && c.Record.Levels == levels && c.Record.Covers(solved)
}
