package engine

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"time"

	"github.com/podium/podium/judge/internal/game"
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
//
// The journal keeps each timed run under its own program's key and a serial number, so
// a rival's change takes nothing from it but that rival's part of their common blocks.
func (j *Judge) Compare(ctx context.Context, c *Contest, evaluations []round.Evaluation) ([]rank.Comparison, error) {
	input := c.input(evaluations)
	t := &timer{Judge: j, contest: c, evaluations: evaluations, programs: map[rank.BuildID]*timedBuild{}}
	begun := false
	defer func() {
		if begun {
			j.Meter.End()
		}
	}()
	for {
		builds, groups := input.ToTime()
		if len(builds) == 0 {
			return nil, t.saveChanged()
		}
		programs := t.load(builds)
		plan := t.plan(programs, groups)
		record := plan.Record(blocksOf(programs))
		batch := plan.Next(record)
		if len(batch) == 0 {
			return []rank.Comparison{{Builds: builds, Record: record}}, t.saveChanged()
		}
		if !begun {
			begun = true
			j.Meter.Begin(c.Name+": timed blocks", 0)
		}
		if err := t.runBlocks(ctx, programs, batch); err != nil {
			return nil, err
		}
		for _, b := range programs {
			if !b.failed {
				continue
			}
			if err := j.grade(ctx, c, b.builtProgram); err != nil { // its groups have other members now
				return nil, err
			}
		}
	}
}

// A timer does one contest's timed runs.
type timer struct {
	*Judge
	contest     *Contest
	evaluations []round.Evaluation
	programs    map[rank.BuildID]*timedBuild
	// lastBlock is the highest number of a block so far.
	lastBlock int
}

// A timedBuild is a build with its timed runs.
type timedBuild struct {
	*builtProgram
	// levels has an element for each level of the contest.
	levels []timedLevel
	// failed says that a timed run has changed its evaluation.
	failed bool
}

type timedLevel struct {
	// key is that of the untimed run, and serial the number of the next timed one.
	key    string
	serial int
	runs   []*journal.Record
}

func (l timedLevel) keyOf(serial int) string { return l.key + "/" + strconv.Itoa(serial) }

func (b *timedBuild) solved(level int) bool { return b.attempt.Runs[level].Verdict == results.OK }

// load returns builds with the timed runs that the journal holds of them.
func (t *timer) load(ids []rank.BuildID) (programs []*timedBuild) {
	const longestGap = 4 // a damaged line hides no later run
	for _, id := range ids {
		if t.programs[id] == nil {
			b := &timedBuild{builtProgram: t.contest.buildOf(&t.evaluations[id.Entry], id.Attempt)}
			for level := range t.contest.Levels {
				l := timedLevel{key: t.contest.newRecord(levelRun{b.builtProgram, level}).Key}
				for serial := 0; serial < l.serial+longestGap; serial++ {
					if record := t.lookup(l.keyOf(serial)); record != nil {
						l.runs, l.serial = append(l.runs, record), serial+1
						t.lastBlock = max(t.lastBlock, record.Block)
						addHost(b.Evaluation, record.Host)
					}
				}
				b.levels = append(b.levels, l)
			}
			t.programs[id] = b
		}
		programs = append(programs, t.programs[id])
	}
	return programs
}

func (t *timer) plan(programs []*timedBuild, groups [][]int) timing.Plan {
	seed := fnv.New64()
	fmt.Fprint(seed, t.contest.Basis)
	plan := timing.Plan{Groups: groups, Budget: t.contest.Timing.Budget, Seed: seed.Sum64()}
	for _, b := range programs {
		pilot := make([]time.Duration, len(b.levels))
		for level, run := range b.attempt.Runs {
			if b.solved(level) {
				pilot[level] = max(time.Duration(run.WallSeconds*float64(time.Second)), 1)
			}
		}
		plan.Pilot = append(plan.Pilot, pilot)
	}
	return plan
}

// blocksOf puts the programs' timed runs together into the blocks that they ran in.
func blocksOf(programs []*timedBuild) (blocks []timing.Block) {
	type timedRun struct {
		*journal.Record
		program, level int
	}
	var runs []timedRun
	for program, b := range programs {
		for level, l := range b.levels {
			for _, record := range l.runs {
				if b.solved(level) {
					runs = append(runs, timedRun{record, program, level})
				}
			}
		}
	}
	slices.SortFunc(runs, func(a, b timedRun) int {
		return cmp.Or(a.Block-b.Block, cmp.Compare(a.Timed.Block, b.Timed.Block), a.Timed.Position-b.Timed.Position)
	})
	for i, run := range runs {
		if i == 0 || run.Timed.Block != runs[i-1].Timed.Block {
			blocks = append(blocks, timing.Block{Level: run.level, Mixed: run.Timed.Mixed})
		}
		const longWait = 50 // one part in so many of the run
		block, r := &blocks[len(blocks)-1], run.Result
		block.Order = append(block.Order, run.program)
		block.Samples = append(block.Samples, timing.Sample{Elapsed: r.Elapsed, Cost: r.Wall, Interrupted: r.Waited > r.Elapsed/longWait})
	}
	return blocks
}

// runBlocks runs each block whole, until all are done or a program fails. Then the
// plan no longer holds, and the program might cost its whole time limit again and again.
func (t *timer) runBlocks(ctx context.Context, programs []*timedBuild, batch []timing.Block) error {
	jobs := make([]job.Job, len(batch))
	for i, block := range batch {
		jobs[i] = job.Job{Contest: t.contest.shared, Level: &t.contest.Levels[block.Level], Mode: job.Timed, Block: store.HashOf(blockID(programs, block), i)}
		for _, program := range block.Order {
			jobs[i].Programs = append(jobs[i].Programs, programs[program].program)
		}
	}
	failure := false
	return t.Executor.Do(ctx, job.Batch{
		Jobs:   jobs,
		Wanted: func(int) bool { return !failure },
		Done: func(index int, report job.Report) error {
			defer t.Meter.Step()
			failure = failure || slices.ContainsFunc(report.Results, func(r game.RunResult) bool { return r.Verdict != results.OK })
			return t.record(programs, batch[index], report)
		},
	})
}

// blockID tells a block from every other by the keys that its runs would get now.
func blockID(programs []*timedBuild, block timing.Block) string {
	const length = 16
	var keys []string
	for _, program := range block.Order {
		l := programs[program].levels[block.Level]
		keys = append(keys, l.keyOf(l.serial))
	}
	return store.HashOf(keys)[:length]
}

// record journals a block's runs, and lets each program's first failure count on that level.
func (t *timer) record(programs []*timedBuild, block timing.Block, report job.Report) error {
	id := blockID(programs, block)
	t.lastBlock++
	var records []*journal.Record
	failures := map[*timedBuild]*journal.Record{}
	for position, program := range block.Order {
		b := programs[program]
		if !b.solved(block.Level) {
			continue
		}
		record := t.contest.newRecord(levelRun{b.builtProgram, block.Level})
		record.Host, record.Result = report.Host, report.Results[position]
		if l := &b.levels[block.Level]; record.Result.Verdict == results.OK {
			record.Result.Transcript, record.Result.Log = nil, nil // the untimed run has kept the same answer
			record.Key, record.Block, record.Timed = l.keyOf(l.serial), t.lastBlock, journal.Timed{Block: id, Position: position, Mixed: block.Mixed}
			l.runs, l.serial = append(l.runs, record), l.serial+1
			addHost(b.Evaluation, record.Host)
		} else {
			failures[b] = record
		}
		// The judge's failure may pass, and must not take the place of the untimed run.
		if record.Result.Verdict != results.JudgeError {
			records = append(records, record)
		}
	}
	err := t.Journal.Append(records...)
	for b, record := range failures {
		b.failed = true
		levelRun{b.builtProgram, block.Level}.set(record)
	}
	return err
}

// saveChanged keeps the evaluations that a timed run has changed.
func (t *timer) saveChanged() error {
	var changed []round.Evaluation
	for _, b := range t.programs {
		if b.failed {
			changed = append(changed, *b.Evaluation)
		}
	}
	return t.save(t.contest, changed)
}
