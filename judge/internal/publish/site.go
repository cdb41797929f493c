package publish

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// Site writes the pages of a self-test into a folder. Its results may have messages.
func Site(ctx context.Context, stored *round.Round, shown results.Round, dir string) error {
	put := func(name string, data []byte) error { return disk.WriteFile(filepath.Join(dir, name), data) }
	if err := putReports(shown, put); err != nil {
		return err
	}
	return putSite(ctx, stored, shown, put)
}

func putSite(ctx context.Context, stored *round.Round, shown results.Round, put func(string, []byte) error) error {
	return report.WriteSite(ctx, shown, func(contest, entry, level string) (*game.Scene, error) {
		return replay(ctx, stored, contest, entry, level)
	}, put)
}

// replay draws a run, or returns nil if its level is still hidden or it has no picture.
func replay(ctx context.Context, stored *round.Round, contestName, entryName, levelName string) (*game.Scene, error) {
	contest, err := stored.Contest(contestName)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(contest.Levels, func(l game.Level) bool { return l.Name == levelName })
	if at < 0 || !stored.MaySee(round.Everyone, round.Replay, contest, contest.Levels[at].Hidden) {
		return nil, nil
	}
	g, err := stored.Games.Open(contest.Game)
	if err != nil {
		return nil, err
	}
	entry, standing, err := contest.Entry(entryName)
	if err != nil || len(standing.Runs) == 0 {
		return nil, err
	}
	run := standing.Runs[at]
	if run.Verdict == results.Skipped || run.Verdict == results.JudgeError {
		return nil, nil
	}
	result, err := stored.RunResult(run, entry.Traces[standing.Compiler][at])
	if err != nil {
		return nil, err
	}
	return game.DrawRun(ctx, g, func() (game.Level, error) { return contest.Levels[at].Load(stored.Store) }, result)
}
