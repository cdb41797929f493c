// Package timing ranks programs by speed on a machine whose own speed wanders.
// It designs the experiment and does the statistics; it starts no process and
// reads no clock.
//
// The racers meet a level back to back, in shuffled order, in a block. Whatever
// slows the machine for a while slows the whole block, so two racers are only
// ever compared by their ratios in the blocks that they shared. [Race] asks for
// blocks until all neighbours are settled or the budget is spent, and
// [Record.Analyze] turns the laps into times, comparisons and ranks.
package timing

import (
	"encoding/json"
	"fmt"
	"time"
)

// Format is the version of a [Record]. It covers the statistics too: a change
// that could alter the ranks of a stored record needs a new one.
const Format = 1

// Copy stands in a block's order for the second run of its control.
const Copy = -1

// A Block is one level, run back to back by some racers on one CPU.
type Block struct {
	// Index counts the blocks of a race from 0.
	Index int `json:"index"`
	Level int `json:"level"`
	// Order lists racers, and [Copy] once, in the order in which they run.
	Order []int `json:"order"`
	// Control is the racer that runs twice: as itself and as [Copy].
	Control int `json:"control"`
}

// Racer returns the racer to run at a position of the order.
func (b Block) Racer(position int) int {
	if b.Order[position] == Copy {
		return b.Control
	}
	return b.Order[position]
}

// A Sample is one run in a block.
type Sample struct {
	// Elapsed is the time that ranks.
	Elapsed time.Duration `json:"ns"`
	// Cost is the whole wall time, which is charged to the budget.
	Cost time.Duration `json:"cost_ns"`
	// Failed puts the racer out of the race. None of its laps count.
	Failed bool `json:"failed,omitempty"`
}

// A Samples is a block that was run, with a lap for each element of its order.
type Samples struct {
	Block
	Laps []Sample `json:"laps"`
}

// A Record holds all that a race measured. It is published as JSON, and
// decoding refuses one that no race could have made.
type Record struct {
	Format int       `json:"format"`
	Racers int       `json:"racers"`
	Levels int       `json:"levels"`
	Heats  []Samples `json:"blocks"`
}

// UnmarshalJSON decodes a record and checks that it can be analyzed.
func (r *Record) UnmarshalJSON(data []byte) error {
	type fields Record
	var decoded fields
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	if err := Record(decoded).check(); err != nil {
		return fmt.Errorf("timing record: %w", err)
	}
	*r = Record(decoded)
	return nil
}

func (r Record) check() error {
	switch {
	case r.Format != Format:
		return fmt.Errorf("it has format %d, and this podium reads format %d", r.Format, Format)
	case r.Racers < 1 || r.Levels < 1:
		return fmt.Errorf("it has %d entries and %d levels, and needs one of each", r.Racers, r.Levels)
	case len(r.Heats) < r.Levels:
		return fmt.Errorf("it has only %d blocks for %d levels", len(r.Heats), r.Levels)
	}
	for i, heat := range r.Heats {
		if err := r.checkHeat(i, heat); err != nil {
			return fmt.Errorf("block %d: %w", i, err)
		}
	}
	return nil
}

func (r Record) checkHeat(index int, heat Samples) error {
	switch {
	case heat.Index != index:
		return fmt.Errorf("it is numbered %d, so blocks are missing or out of order", heat.Index)
	case heat.Level < 0 || heat.Level >= r.Levels:
		return fmt.Errorf("there is no level %d", heat.Level)
	case len(heat.Laps) != len(heat.Order):
		return fmt.Errorf("it has %d laps for %d runs", len(heat.Laps), len(heat.Order))
	case index < r.Levels && (heat.Level != index || len(heat.Order)-1 != r.Racers):
		return fmt.Errorf("it belongs to the first pass, and must hold every entry on level %d", index)
	}
	seen := make(map[int]bool, len(heat.Order))
	for i, racer := range heat.Order {
		if racer < Copy || racer >= r.Racers || seen[racer] {
			return fmt.Errorf("entry %d is unknown or runs twice", racer)
		}
		if lap := heat.Laps[i]; lap.Elapsed < 0 || lap.Cost < 0 {
			return fmt.Errorf("entry %d has a negative time", racer)
		}
		seen[racer] = true
	}
	if heat.Control == Copy || !seen[heat.Control] || !seen[Copy] {
		return fmt.Errorf("its control, entry %d, does not run twice", heat.Control)
	}
	return nil
}

// failed reports for each racer whether it is out.
func (r Record) failed() []bool {
	failed := make([]bool, r.Racers)
	for _, heat := range r.Heats {
		for i, lap := range heat.Laps {
			if lap.Failed {
				failed[heat.Racer(i)] = true
			}
		}
	}
	return failed
}
