package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A yardstick is a program that does the same work each time, whatever the level,
// and answers nothing. It runs in one timed block with an entry, so its CPU time
// tells how fast the machine was just then. An entry's provisional time is what it
// would have been at the speed of the yardstick's first measurement.
type yardstick struct {
	Format int `json:"format"`
	// Seconds is that measurement, and Source the hash of the program that it is of.
	Seconds float64 `json:"seconds"`
	Source  string  `json:"source"`

	// program has no entry if the machine has no compiler for it. Times are then left as they are.
	program job.Program
}

const yardstickFormat = 1

// Each step needs the last, so no compiler can shorten the loop.
var yardstickSources = []store.File{
	{Path: "main.c", Data: []byte(`int main(void) {
	volatile unsigned long long seed = 1;
	unsigned long long x = seed;
	for (int i = 0; i < 6000000; i++) x = (x ^ x >> 29) * 0x9E3779B97F4A7C15ULL;
	seed = x;
	return 0;
}
`)},
	{Path: "main.go", Data: []byte(`package main

var x uint64 = 1

func main() {
	for range 6000000 {
		x = (x ^ x>>29) * 0x9E3779B97F4A7C15
	}
}
`)},
}

func (j *Judge) newYardstick(ctx context.Context, c *Contest) (y yardstick, err error) {
	for _, source := range yardstickSources {
		if y.program, err = j.buildYardstick(ctx, c, source); err != nil {
			return y, err
		} else if y.program.Entry != nil {
			break
		}
	}
	if y.program.Entry == nil {
		return y, nil
	}
	file := filepath.Join(c.Event.RoundDir(c.Event.Round), "live", "yardstick", c.Name+".json")
	if err := disk.ReadJSON(file, yardstickFormat, &y); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return y, err
	} else if y.Source == y.program.Entry.Build.Source {
		return y, nil
	}
	var samples []float64
	block := job.Job{Contest: c.shared, Level: &c.Levels[0], Programs: slices.Repeat([]job.Program{y.program}, 5)}
	err = j.timeBlocks(ctx, []job.Job{block}, func(_ int, report job.Report) {
		for _, result := range report.Results {
			samples = append(samples, result.CPU.Seconds())
		}
	})
	if y.Format, y.Seconds, y.Source = yardstickFormat, median(samples), y.program.Entry.Build.Source; err != nil || y.Seconds == 0 {
		return yardstick{}, err
	}
	return y, disk.WriteJSON(file, y)
}

// buildYardstick returns no entry if the source does not build here.
func (j *Judge) buildYardstick(ctx context.Context, c *Contest, source store.File) (program job.Program, err error) {
	keys, _ := (&config.Contest{Game: c.Game}).Entry("", config.EntryFile, nil) // the game's defaults are valid
	entry := &job.Entry{Name: "yardstick"}
	entry.Build.Stack, entry.Build.Memory, entry.Build.Settings.Kind = int64(c.Limits.Stack), int64(c.Limits.Memory), build.KindProgram
	if entry.Keys, err = json.Marshal(keys.Keys); err != nil {
		return program, err
	}
	if entry.Build.Source, err = j.Store.PutTree(store.Tree{source}); err != nil {
		return program, err
	}
	err = j.Executor.Do(ctx, job.Batch{
		Jobs: []job.Job{{Contest: c.shared, Programs: []job.Program{{Entry: entry}}}}, Optional: true, Wanted: func(int) bool { return true },
		Done: func(_ int, report job.Report) error {
			if built := report.Build.Programs; len(built) > 0 {
				program = job.Program{Entry: entry, Compiler: built[0].Compiler}
			}
			return nil
		},
	})
	return program, err
}

func (j *Judge) timeBlocks(ctx context.Context, blocks []job.Job, done func(int, job.Report)) error {
	for i := range blocks {
		blocks[i].Mode, blocks[i].Block = job.Timed, rand.Text()
	}
	return j.Executor.Do(ctx, job.Batch{
		Jobs: blocks, Wanted: func(int) bool { return true },
		Done: func(index int, report job.Report) error { done(index, report); return nil },
	})
}

// The effort spent on one provisional time, during which the machine does nothing else.
const (
	provisionalBudget = time.Second
	provisionalPasses = 3
)

// ProvisionalTime returns the total time of an evaluation over the levels that it solved,
// or 0 if it cannot be ranked. It runs the entry in turn with the yardstick, and no rival.
// Levels that do not fit the budget keep their first time, at the speed found on the others.
func (j *Judge) ProvisionalTime(ctx context.Context, live *Live, e round.Evaluation) (float64, error) {
	c, y := live.Board, live.yardstick
	standing := rank.Input{Ranking: c.Ranking, Scoring: c.Scoring, Entries: []rank.Entry{e.Result}}.Unranked()[0]
	if standing.Status != results.Ranked {
		return 0, nil
	}
	var solved []int
	for i, run := range standing.Runs {
		if run.Verdict == results.OK {
			solved = append(solved, i)
		}
	}
	var blocks []job.Job
	var levels []int
	if y.program.Entry != nil && len(solved) > 0 {
		blocks, levels = y.plan(c, c.program(&e, standing.Compiler), standing.Runs, solved)
	}
	times, speeds := map[int][]float64{}, []float64{}
	err := j.timeBlocks(ctx, blocks, func(index int, report job.Report) {
		at := slices.Index(blocks[index].Programs, y.program)
		if measured := report.Results[at].CPU.Seconds(); measured > 0 {
			speed := y.Seconds / measured
			if speeds = append(speeds, speed); len(report.Results) > 1 && report.Results[1-at].Verdict == results.OK {
				times[levels[index]] = append(times[levels[index]], speed*report.Results[1-at].Elapsed.Seconds())
			}
		}
	})
	total := 0.0
	for _, level := range solved {
		total += cmp.Or(median(times[level]), cmp.Or(median(speeds), 1)*standing.Runs[level].Seconds)
	}
	return total, err
}

// plan returns the blocks that fit the budget, the longest levels first, and the level of each.
func (y yardstick) plan(c *Contest, entry job.Program, runs []results.Run, solved []int) (blocks []job.Job, levels []int) {
	solved = slices.Clone(solved)
	slices.SortStableFunc(solved, func(a, b int) int { return cmp.Compare(runs[b].Seconds, runs[a].Seconds) })
	left := provisionalBudget.Seconds()
	for pass := range provisionalPasses {
		for _, level := range solved {
			if cost := runs[level].WallSeconds + 2*y.Seconds; cost <= left {
				programs := []job.Program{y.program, entry}
				if pass%2 == 1 {
					slices.Reverse(programs)
				}
				blocks, levels, left = append(blocks, job.Job{Contest: c.shared, Level: &c.Levels[level], Programs: programs}), append(levels, level), left-cost
			}
		}
	}
	if len(blocks) == 0 {
		return []job.Job{{Contest: c.shared, Level: &c.Levels[solved[0]], Programs: []job.Program{y.program}}}, solved[:1]
	}
	return blocks, levels
}

// median is 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
