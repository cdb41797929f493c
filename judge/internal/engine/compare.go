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
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// Compare times the evaluations whose order depends on their speed, one for each owner.
// A fault in a timed run counts like any other: it is written into that evaluation,
// and recorded as the result of that program on that level.
func (j *Judge) Compare(ctx context.Context, c *Contest, evaluations []round.Evaluation) ([]rank.Comparison, error) {
	input := c.input(evaluations)
	pending := input.Pending()
	if len(pending) == 0 {
		return nil, nil
	}
	racers := 0
	for _, heat := range pending {
		racers += len(heat.Racers)
	}
	share := c.Timing.Budget / time.Duration(racers)
	j.Meter.Begin(c.Name+": timed blocks", 0)
	defer j.Meter.End()
	for ; len(pending) > 0; pending = input.Pending() {
		heat := pending[0]
		t := track{Judge: j, contest: c, heat: heat, builds: map[rank.BuildID]*builtProgram{}}
		var keys []string
		for _, id := range heat.Racers {
			t.builds[id] = c.buildOf(&evaluations[id.Entry], id.Attempt)
			keys = append(keys, t.builds[id].key)
		}
		for _, level := range heat.Levels {
			keys = append(keys, c.levelKeys[level])
		}
		t.hash = store.HashOf(keys)
		var err error
		if heat.Record, err = timing.Race(ctx, t.plan(share*time.Duration(len(heat.Racers))), t.measure); err != nil {
			return nil, err
		}
		input.Heats = append(input.Heats, heat)
	}
	// A disqualified entry may not have been evaluated at all.
	return input.Heats, j.save(c, slices.DeleteFunc(slices.Clone(evaluations), func(e round.Evaluation) bool { return e.Program == "" }))
}

// A track is one heat being run.
type track struct {
	*Judge
	contest *Contest
	builds  map[rank.BuildID]*builtProgram
	heat    rank.Comparison
	hash    string
}

func (t track) plan(budget time.Duration) timing.Plan {
	seed := fnv.New64()
	fmt.Fprint(seed, t.hash)
	plan := timing.Plan{Budget: budget, Seed: seed.Sum64()}
	for _, racer := range t.heat.Racers {
		var costs []time.Duration
		for _, level := range t.heat.Levels {
			costs = append(costs, time.Duration(t.builds[racer].attempt.Runs[level].WallSeconds*float64(time.Second)))
		}
		plan.Pilot = append(plan.Pilot, costs)
	}
	return plan
}

// A lap is one timed run. Its record has no verdict until it has been run.
type lap struct {
	levelRun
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
		out := map[*builtProgram]lap{}
		for _, l := range slices.Backward(slices.Concat(laps...)) {
			if l.failed() {
				out[l.builtProgram] = l
			}
		}
		var open [][]lap
		for _, block := range laps {
			block = slices.DeleteFunc(slices.Clone(block), func(l lap) bool { return out[l.builtProgram].record != nil })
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
		r := levelRun{t.builds[t.heat.Racers[block.Racer(position)]], t.heat.Levels[block.Level]}
		record := t.contest.newRecord(r)
		record.Block, record.Key = block.Index+1, store.HashOf(record.Key, company, position)
		laps[position] = lap{r, record}
		if recorded := t.lookup(record.Key); recorded != nil {
			*record = *recorded
		}
	}
	return laps
}

// runBlocks runs each block whole, until all are done or a racer fails.
func (t track) runBlocks(ctx context.Context, blocks [][]lap) error {
	jobs := make([]job.Job, len(blocks))
	for i, block := range blocks {
		jobs[i] = job.Job{Contest: t.contest.shared, Level: &t.contest.Levels[block[0].level], Mode: job.Timed, Block: block[0].record.Key}
		for _, l := range block {
			jobs[i].Programs = append(jobs[i].Programs, l.program)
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
					if l.record.Result.Verdict != results.JudgeError {
						own := t.contest.newRecord(l.levelRun)
						own.Host, own.Result = l.record.Host, l.record.Result
						records = append(records, own)
					}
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
func (t track) conclude(laps [][]lap, out map[*builtProgram]lap) [][]timing.Sample {
	for _, l := range out {
		l.set(l.record)
	}
	times := make([][]timing.Sample, len(laps))
	for i, block := range laps {
		for _, l := range block {
			measured := timing.Sample{Failed: true}
			if _, failed := out[l.builtProgram]; !failed {
				addHost(l.Evaluation, l.record.Host)
				measured = timing.Sample{Elapsed: l.record.Result.Elapsed, Cost: l.record.Result.Wall}
			}
			times[i] = append(times[i], measured)
		}
	}
	return times
}
