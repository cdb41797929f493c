package engine

import (
	"context"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A cell is one attempt on one level.
type cell struct {
	racer rank.BuildID
	level int
}

// run has every attempt play every level.
func (s *contestRun) run(ctx context.Context) error {
	var open []cell
	for level := range s.contest.Levels {
		for _, racer := range s.racers {
			c := cell{racer, level}
			if record := s.recall(s.blank(c, 0, "")); record != nil {
				s.count(c, record)
			} else {
				open = append(open, c)
			}
		}
	}
	crowded, err := s.play(ctx, "runs", open, job.Shared)
	if err == nil {
		_, err = s.play(ctx, "runs redone alone", crowded, job.Alone)
	}
	// Which later runs were already under way is chance, so none of them counts.
	for _, racer := range s.racers {
		for level := s.cutoff(racer); level < len(s.contest.Levels); level++ {
			s.count(cell{racer, level}, &journal.Record{Result: game.RunResult{Verdict: results.Skipped}})
		}
		if breach := s.sheet.Scoring.CheckRange(s.sheet.Attempt(racer).Runs, s.sheet.Attempt(racer).Grades); breach != nil {
			s.count(cell{racer, breach.Level}, &journal.Record{Result: game.RunResult{Verdict: results.JudgeError, Message: breach.Cause}})
		}
	}
	return err
}

// play runs cells, and returns those that must be redone alone.
func (s *contestRun) play(ctx context.Context, label string, cells []cell, mode job.Mode) (crowded []cell, err error) {
	wanted := func(c cell) bool { return c.level < s.cutoff(c.racer) }
	cells = slices.DeleteFunc(cells, func(c cell) bool { return !wanted(c) })
	jobs := make([]job.Job, len(cells))
	for i, c := range cells {
		jobs[i] = job.Job{Contest: s.shared, Programs: []job.Program{s.players[c.racer].Program}, Level: &s.contest.Levels[c.level], Mode: mode}
	}
	err = s.do(ctx, label, job.Batch{
		Jobs:   jobs,
		Wanted: func(index int) bool { return wanted(cells[index]) },
		Done: func(index int, report job.Report) error {
			c := cells[index]
			if mode == job.Shared && job.CPUStarved(report.Results[0]) {
				crowded = append(crowded, c)
				return nil
			}
			record := s.blank(c, 0, "")
			record.Host, record.Result = report.Host, report.Results[0]
			err := s.Journal.Append(record)
			s.count(c, record)
			return err
		},
	})
	slices.SortFunc(crowded, func(a, b cell) int { return a.level - b.level })
	return crowded, err
}

// cutoff is the first level that an attempt need not play. Where one fault
// disqualifies, an entry that ran out of time is not waited for again.
func (s *contestRun) cutoff(racer rank.BuildID) int {
	if s.sheet.Ranking.Strict {
		late := func(run results.Run) bool { return run.Verdict == results.TimeLimit }
		if at := slices.IndexFunc(s.sheet.Attempt(racer).Runs, late); at >= 0 {
			return at + 1
		}
	}
	return len(s.contest.Levels)
}

// blank returns the record of a run, still without an outcome. For a timed run,
// company tells its block from every other, and its place in it.
func (s *contestRun) blank(c cell, block int, company string) *journal.Record {
	p := s.players[c.racer]
	return s.keyed(journal.RunID{Entry: p.Entry.Name, Compiler: p.Compiler, Block: block}, c.level, p.hash+company)
}

func (s *contestRun) keyed(place journal.RunID, level int, playerHash string) *journal.Record {
	place.Contest, place.Level = s.contest.Name, s.contest.Levels[level].Name
	return &journal.Record{RunID: place, Key: store.HashOf(place, s.rulesHash, s.levelHashes[level], playerHash)}
}

// recall returns the journal's record of a run, if it has one that still counts.
func (s *contestRun) recall(blank *journal.Record) *journal.Record {
	record := s.Journal.Lookup(blank.Key)
	if record == nil || record.Result.Verdict == results.JudgeError || record.Entry != "" && !record.Sandbox.AtLeast(s.Weakest) {
		return nil
	}
	return record
}

// count makes a record the one that counts in a cell.
func (s *contestRun) count(c cell, record *journal.Record) {
	s.noteSite(record.Host)
	attempt := s.sheet.Attempt(c.racer)
	attempt.Runs[c.level] = s.publishable(c.level, record)
	s.stored.Entries[c.racer.Entry].Traces[attempt.Compiler][c.level] = round.Trace{Message: record.Result.Message, Attached: record.Attached}
}

func (s *contestRun) publishable(level int, record *journal.Record) results.Run {
	o := record.Result
	seconds := func(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
	return results.Run{
		Level: s.contest.Levels[level].Name, Hidden: s.contest.Levels[level].Hidden,
		Verdict: o.Verdict, Score: o.Score, Details: o.Details,
		Seconds: seconds(o.Elapsed), WallSeconds: seconds(o.Wall), CPUSeconds: seconds(o.CPU), StartupSeconds: seconds(o.Startup),
		MemoryBytes: o.Memory, Worker: record.Worker,
	}
}
