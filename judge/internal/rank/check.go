package rank

import (
	"errors"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/results"
)

// Check refuses a sheet that no round on these levels could have made. A sheet
// from outside must pass it before any other method is called.
func (s Input) Check(levels []results.Level) error {
	onLevel := func(run results.Run, level results.Level) bool {
		return run.Level == level.Name && run.Hidden == level.Hidden
	}
	for _, entry := range s.Entries {
		if competes(entry.Standing.Status) && len(entry.Attempts) == 0 {
			return fmt.Errorf("%s has no runs", entry.Standing.Entry)
		}
		for _, attempt := range entry.Attempts {
			if !slices.EqualFunc(attempt.Runs, levels, onLevel) {
				return fmt.Errorf("%s does not have one run on each level", entry.Standing.Entry)
			}
		}
	}
	for _, heat := range s.Heats {
		if !s.fits(heat) {
			return errors.New("a timed race does not fit the entries and their runs")
		}
	}
	return nil
}

func (s Input) fits(heat Comparison) bool {
	if heat.Record.Racers != len(heat.Racers) || heat.Record.Levels != len(heat.Levels) || len(heat.Racers) == 0 {
		return false
	}
	times := heat.Record.Analyze().Times
	for i, racer := range heat.Racers {
		if racer.Entry < 0 || racer.Entry >= len(s.Entries) || racer.Attempt < 0 || racer.Attempt >= len(s.Entries[racer.Entry].Attempts) {
			return false
		}
		attempt := s.Attempt(racer)
		if slices.ContainsFunc(heat.Levels, func(level int) bool { return level < 0 || level >= len(attempt.Runs) }) {
			return false
		}
		// A racer drops out only by a fault, which then counts on its level.
		if times[i].Failed && !slices.ContainsFunc(heat.Levels, func(level int) bool { return !attempt.solved(level) }) {
			return false
		}
	}
	return true
}
