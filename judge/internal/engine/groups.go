package engine

import (
	"context"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

// grade has a task's own grader score a build's groups, and holds them to their
// ranges. A fault in either is a judge-error on one of the levels.
func (j *Judge) grade(ctx context.Context, c *Contest, b *builtProgram) error {
	fail := func(level int, cause string) {
		levelRun{b, level}.set(&journal.Record{Result: game.RunResult{Verdict: results.JudgeError, Message: cause}})
	}
	hidden := slices.IndexFunc(c.Levels, func(level game.Level) bool { return level.Hidden })
	if task, isTask := c.Game.(game.Task); isTask && hidden >= 0 && c.Scoring != nil && c.Scoring.Method == rank.ByGroups && c.Scoring.Root.HasGrader() {
		assets, err := j.Store.Tree(c.shared.Game.Assets)
		if err != nil {
			return err
		}
		b.attempt.Grades, err = task.Grade(ctx, game.GradeInput{Runs: b.attempt.Runs, Root: c.Scoring.Root, Assets: assets, Languages: c.Policy.Defined})
		if err != nil {
			fail(hidden, err.Error())
		}
		at := slices.IndexFunc(b.Result.Attempts, func(a rank.Attempt) bool { return a.Compiler == b.attempt.Compiler })
		b.Result.Attempts[at].Grades = b.attempt.Grades
	}
	if outside := c.Scoring.CheckRange(b.attempt.Runs, b.attempt.Grades); outside != nil {
		fail(outside.Level, outside.Cause)
	}
	return ctx.Err()
}
