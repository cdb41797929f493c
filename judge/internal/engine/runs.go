package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A builtProgram is one compiler's program of an evaluation.
type builtProgram struct {
	*round.Evaluation
	attempt rank.Attempt
	program job.Program
	// key is the hash of all about it that a run depends on.
	key string
}

func (c *Contest) buildOf(e *round.Evaluation, attempt int) *builtProgram {
	a := e.Result.Attempts[attempt]
	sources := ""
	if c.readsSources {
		sources = e.Entry.Source
	}
	// The owner is part of the key, so that a rival's copy never shares or changes a result.
	return &builtProgram{e, a, c.program(e, a.Compiler), store.HashOf(e.Entry.Name, e.Program, a.Compiler, e.Job.Keys, sources)}
}

// A levelRun is one build on one level, by its index.
type levelRun struct {
	*builtProgram
	level int
}

// newRecord returns the record of a run, still without a result.
func (c *Contest) newRecord(r levelRun) *journal.Record {
	id := journal.RunID{Contest: c.Name, Entry: r.Entry.Name, Level: c.Levels[r.level].Name, Compiler: r.attempt.Compiler}
	return &journal.Record{RunID: id, Key: store.Hash([]byte(c.levelKeys[r.level] + r.key))}
}

// set makes a record the one that counts for a run.
func (r levelRun) set(record *journal.Record) {
	addHost(r.Evaluation, record.Host)
	run := &r.attempt.Runs[r.level]
	*run = publishable(run.Level, run.Hidden, record)
	r.Entry.Traces[r.attempt.Compiler][r.level] = round.Trace{Message: record.Result.Message, Attached: record.Attached}
}

func publishable(level string, hidden bool, record *journal.Record) results.Run {
	r := record.Result
	seconds := func(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
	return results.Run{
		Level: level, Hidden: hidden, Verdict: r.Verdict, Score: r.Score, Details: r.Details,
		Seconds: seconds(r.Elapsed), WallSeconds: seconds(r.Wall), CPUSeconds: seconds(r.CPU), StartupSeconds: seconds(r.Startup),
		MemoryBytes: r.Memory, Worker: record.Worker,
	}
}

// run has every build of the evaluations run on every level.
func (j *Judge) run(ctx context.Context, c *Contest, evaluations []round.Evaluation) error {
	var builds []*builtProgram
	for i := range evaluations {
		for attempt := range evaluations[i].Result.Attempts {
			builds = append(builds, c.buildOf(&evaluations[i], attempt))
		}
	}
	slices.SortStableFunc(builds, func(a, b *builtProgram) int { return strings.Compare(a.Entry.Name, b.Entry.Name) })
	missing, err := j.missingRuns(c, builds)
	if err != nil {
		return err
	}
	starved, err := j.runAll(ctx, c, "runs", missing, job.Shared)
	if err == nil {
		_, err = j.runAll(ctx, c, "runs redone alone", starved, job.Alone)
	}
	for _, b := range builds {
		// Which later runs were already under way is chance, so none of them counts.
		for level := c.cutoff(b); level < len(c.Levels); level++ {
			levelRun{b, level}.set(&journal.Record{Result: game.RunResult{Verdict: results.Skipped}})
		}
		if err == nil {
			err = j.grade(ctx, c, b)
		}
	}
	return err
}

// missingRuns fills in the runs that the journal has, and returns the others.
func (j *Judge) missingRuns(c *Contest, builds []*builtProgram) (missing []levelRun, err error) {
	err = j.Journal.Refresh()
	for _, b := range builds {
		hidden := false
		for level := range c.Levels {
			r := levelRun{b, level}
			if record := j.lookup(c.newRecord(r).Key); record != nil {
				r.set(record)
			} else {
				missing, hidden = append(missing, r), hidden || c.Levels[level].Hidden
			}
		}
		if hidden && err == nil {
			err = j.Journal.NoteHidden(journal.HiddenRuns{Contest: c.Name, Entry: b.Entry.Name, Source: b.Entry.Source})
		}
	}
	return missing, err
}

// runAll does runs, and returns those that waited for a CPU and must be redone alone.
func (j *Judge) runAll(ctx context.Context, c *Contest, label string, runs []levelRun, mode job.Mode) (starved []levelRun, err error) {
	wanted := func(r levelRun) bool { return r.level < c.cutoff(r.builtProgram) }
	runs = slices.DeleteFunc(runs, func(r levelRun) bool { return !wanted(r) })
	jobs := make([]job.Job, len(runs))
	for i, r := range runs {
		jobs[i] = job.Job{Contest: c.shared, Programs: []job.Program{r.program}, Level: &c.Levels[r.level], Mode: mode}
	}
	err = j.do(ctx, c, label, job.Batch{
		Jobs:   jobs,
		Wanted: func(index int) bool { return wanted(runs[index]) },
		Done: func(index int, report job.Report) error {
			r := runs[index]
			if mode == job.Shared && job.CPUStarved(report.Results[0]) {
				starved = append(starved, r)
				return nil
			}
			record := c.newRecord(r)
			record.Host, record.Result = report.Host, report.Results[0]
			err := j.Journal.Append(record)
			r.set(record)
			j.report(r.Evaluation)
			return err
		},
	})
	slices.SortStableFunc(starved, func(a, b levelRun) int { return a.level - b.level })
	return starved, err
}

// cutoff is the first level that a build need not run. Where one fault
// disqualifies, an entry that ran out of time is not waited for again.
func (c *Contest) cutoff(b *builtProgram) int {
	if c.Ranking.Strict && !c.GradesEachLevel() {
		late := func(run results.Run) bool { return run.Verdict == results.TimeLimit }
		if at := slices.IndexFunc(b.attempt.Runs, late); at >= 0 {
			return at + 1
		}
	}
	return len(c.Levels)
}
