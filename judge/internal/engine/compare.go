package engine

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// race runs the heats that the standings need. They share the budget by their
// number of racers.
func (s *contestRun) race(ctx context.Context) error {
	pending := s.sheet.Pending()
	if s.Untimed || len(pending) == 0 {
		return nil
	}
	racers := 0
	for _, heat := range pending {
		racers += len(heat.Racers)
	}
	share := s.contest.Timing.Budget / time.Duration(racers)
	s.Meter.Begin(s.contest.Name+": timed blocks", 0)
	defer s.Meter.End()
	for ; len(pending) > 0; pending = s.sheet.Pending() {
		heat := pending[0]
		t := track{contestRun: s, heat: heat, hash: s.heatHash(heat)}
		var err error
		if heat.Record, err = timing.Race(ctx, t.plan(share*time.Duration(len(heat.Racers))), t.measure); err != nil {
			return err
		}
		s.sheet.Heats = append(s.sheet.Heats, heat)
	}
	return nil
}

// heatHash changes with any racer or level, since times are only compared within a block.
func (s *contestRun) heatHash(heat rank.Comparison) string {
	var parts []string
	for _, racer := range heat.Racers {
		parts = append(parts, s.players[racer].hash)
	}
	for _, level := range heat.Levels {
		parts = append(parts, s.levelHashes[level])
	}
	return store.HashOf(parts)
}

// A track is one heat being run.
type track struct {
	*contestRun
	heat rank.Comparison
	hash string
}

func (t track) plan(budget time.Duration) timing.Plan {
	seed := fnv.New64()
	fmt.Fprint(seed, t.hash)
	plan := timing.Plan{Budget: budget, Seed: seed.Sum64()}
	for _, racer := range t.heat.Racers {
		var costs []time.Duration
		for _, level := range t.heat.Levels {
			costs = append(costs, time.Duration(t.sheet.Attempt(racer).Runs[level].WallSeconds*float64(time.Second)))
		}
		plan.Pilot = append(plan.Pilot, costs)
	}
	return plan
}

// A lap is one timed run. Its record has no verdict until it has been run.
type lap struct {
	cell
	record *journal.Record
}

func (l lap) open() bool   { return l.record.Result.Verdict == "" }
func (l lap) failed() bool { return !l.open() && l.record.Result.Verdict != results.OK }

// measure runs the blocks that the journal lacks. A racer that fails is left
// out of the rest, where it might cost its whole time limit again and again.
func (t track) measure(ctx context.Context, blocks []timing.Block) ([][]timing.Sample, error) {
	laps := make([][]lap, len(blocks))
	for i, block := range blocks {
		laps[i] = t.recallBlock(block)
	}
	for {
		out := map[rank.BuildID]lap{}
		for _, l := range slices.Backward(slices.Concat(laps...)) {
			if l.failed() {
				out[l.racer] = l
			}
		}
		var open [][]lap
		for _, block := range laps {
			block = slices.DeleteFunc(slices.Clone(block), func(l lap) bool { return out[l.racer].record != nil })
			if slices.ContainsFunc(block, lap.open) {
				open = append(open, block)
			}
		}
		if len(open) == 0 {
			return t.conclude(laps, out), nil
		}
		if err := t.runBlocks(ctx, open); err != nil {
			return nil, err
		}
	}
}

func (t track) recallBlock(block timing.Block) []lap {
	laps, company := make([]lap, len(block.Order)), store.HashOf(t.hash, block)
	for position := range laps {
		c := cell{t.heat.Racers[block.Racer(position)], t.heat.Levels[block.Level]}
		laps[position] = lap{c, t.blank(c, block.Index+1, fmt.Sprint(company, position))}
		if recorded := t.recall(laps[position].record); recorded != nil {
			*laps[position].record = *recorded
		}
	}
	return laps
}

// runBlocks runs each block whole, until all are done or a racer fails.
func (t track) runBlocks(ctx context.Context, blocks [][]lap) error {
	jobs := make([]job.Job, len(blocks))
	for i, block := range blocks {
		jobs[i] = job.Job{Contest: t.shared, Level: &t.contest.Levels[block[0].level], Mode: job.Timed, Block: block[0].record.Key}
		for _, l := range block {
			jobs[i].Programs = append(jobs[i].Programs, t.players[l.racer].Program)
		}
	}
	failure := false
	return t.Executor.Do(ctx, job.Batch{
		Jobs:   jobs,
		Wanted: func(int) bool { return !failure },
		Done: func(index int, report job.Report) error {
			defer t.Meter.Step()
			var records []*journal.Record
			for i, l := range blocks[index] {
				l.record.Host, l.record.Result = report.Host, report.Results[i]
				if l.failed() {
					failure = true
				} else { // the untimed run has kept the same answer
					l.record.Result.Transcript, l.record.Result.Log = nil, nil
				}
				records = append(records, l.record)
			}
			return t.Journal.Append(records...)
		},
	})
}

// conclude lets each racer's first failure count on its level, and returns the times.
func (t track) conclude(laps [][]lap, out map[rank.BuildID]lap) [][]timing.Sample {
	for _, l := range out {
		t.count(l.cell, l.record)
	}
	times := make([][]timing.Sample, len(laps))
	for i, block := range laps {
		for _, l := range block {
			measured := timing.Sample{Failed: true}
			if _, failed := out[l.racer]; !failed {
				t.noteSite(l.record.Host)
				measured = timing.Sample{Elapsed: l.record.Result.Elapsed, Cost: l.record.Result.Wall}
			}
			times[i] = append(times[i], measured)
		}
	}
	return times
}
