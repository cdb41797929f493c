// Package timing ranks programs by speed on a machine whose own speed wanders.
// It designs the experiment and does the statistics; it starts no process and
// reads no clock.
//
// A few programs run one level back to back, in shuffled order, in a block.
// Whatever slows the machine for a while slows the whole block, so a run is only
// ever compared with the others of its block. [Plan.Next] asks for blocks until
// all neighbours are settled or the budget is spent, and [Record.Analyze] turns
// the samples into times, comparisons and ranks.
//
// Timed programs keep their randomized addresses. A fixed layout does not make timings
// steadier, and would favour some builds by luck.
package timing

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Format is the version of a [Record]. It covers the statistics too: a change
// that could alter the ranks of a stored record needs a new one.
const Format = 2

// A Record holds all that was measured in a contest. It is published as JSON,
// and decoding refuses one that cannot be analyzed.
type Record struct {
	Format   int `json:"format"`
	Programs int `json:"racers"`
	Levels   int `json:"levels"`
	// Groups lists the programs that are ranked against each other, the best
	// group first. Each program is in one.
	Groups [][]int `json:"groups,omitempty"`
	// Blocks are in no particular order.
	Blocks []Block `json:"blocks"`
}

// A Block is one level, run back to back by some programs on one CPU.
type Block struct {
	Level int   `json:"level"`
	Order []int `json:"order"`
	// Mixed says that the programs were put together without regard to their
	// measured times. Only such blocks can relate programs that never met.
	Mixed bool `json:"mixed,omitempty"`
	// Samples has an element for each of Order, once the block has been run.
	Samples []Sample `json:"laps"`

	format1Block
}

// A Sample is one run in a block.
type Sample struct {
	// Elapsed is the time that ranks.
	Elapsed time.Duration `json:"ns"`
	// Cost is the whole wall time, which is charged to the budget.
	Cost time.Duration `json:"cost_ns"`
	// Interrupted says that the run had to wait for its CPU.
	Interrupted bool `json:"interrupted,omitempty"`

	format1Sample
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
	case r.Format < 1 || r.Format > Format:
		return fmt.Errorf("it has format %d, and this podium reads up to format %d", r.Format, Format)
	case r.Programs < 1 || r.Levels < 1:
		return fmt.Errorf("it has %d entries and %d levels, and needs one of each", r.Programs, r.Levels)
	}
	for i, block := range r.Blocks {
		if err := r.checkBlock(block); err != nil {
			return fmt.Errorf("block %d: %w", i, err)
		}
	}
	if r.Format == 1 {
		return r.checkFormat1()
	}
	grouped := slices.Sorted(slices.Values(slices.Concat(r.Groups...)))
	if len(grouped) != r.Programs || !slices.Equal(grouped, upTo(r.Programs)) {
		return errors.New("its groups do not hold each entry once")
	}
	return nil
}

func (r Record) checkBlock(block Block) error {
	switch {
	case block.Level < 0 || block.Level >= r.Levels:
		return fmt.Errorf("there is no level %d", block.Level)
	case len(block.Samples) != len(block.Order) || len(block.Order) == 0:
		return fmt.Errorf("it has %d samples for %d runs", len(block.Samples), len(block.Order))
	}
	for i, program := range block.Order {
		known := program >= 0 && program < r.Programs || r.Format == 1 && program == controlCopy
		if !known || slices.Contains(block.Order[:i], program) {
			return fmt.Errorf("entry %d is unknown or runs twice", program)
		}
		if sample := block.Samples[i]; sample.Elapsed < 0 || sample.Cost < 0 {
			return fmt.Errorf("entry %d has a negative time", program)
		}
	}
	return nil
}

// Covers reports whether every program was timed on exactly the levels that it
// solved, and often enough for the record to be analyzed.
func (r Record) Covers(solved func(program, level int) bool) bool {
	mixed := make([]int, r.Programs*r.Levels)
	for _, block := range r.Blocks {
		for _, program := range block.Order {
			if !solved(program, block.Level) {
				return false
			}
			if block.Mixed {
				mixed[program*r.Levels+block.Level]++
			}
		}
	}
	for i, count := range mixed {
		if count < leastPasses && solved(i/r.Levels, i%r.Levels) {
			return false
		}
	}
	return true
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
