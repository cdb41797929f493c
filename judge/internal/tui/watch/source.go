package watch

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	referee "github.com/podium/podium/judge/internal/games/hamster"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/reference/hamster"
)

// A Source is a run to watch.
type Source struct {
	entry string
	level game.Level
	play  func(context.Context, *recording) (game.RunResult, error)

	// Of a stored run, whose log has no steps:
	stored bool
	length int
	cut    bool // its transcript ends before it did
}

// Live returns the run of an entry under the real referee. The viewer holds the
// referee between two commands, where its clocks stand still.
func Live(entry string, run game.Run) Source {
	return Source{entry: entry, level: run.Level, play: func(ctx context.Context, t *recording) (game.RunResult, error) {
		r, w, err := os.Pipe()
		if err != nil {
			return game.RunResult{}, err
		}
		log := startLogReader(r, w, t.log)
		defer log.close()
		tapped := run
		tapped.Start = func(ctx context.Context, spec sandbox.Spec) (sandbox.Process, error) {
			spec.Stderr = w
			return run.Start(ctx, spec)
		}
		return referee.Follow(ctx, tapped, func(c hamster.Command) {
			if ctx.Err() == nil {
				log.catchUp()
				t.record(c)
			}
		})
	}}
}

// Stored returns a run that was judged earlier. It refuses a damaged transcript.
func Stored(entry string, level game.Level, outcome game.RunResult) (Source, error) {
	source := Source{entry: entry, level: level, stored: true}
	for _, err := range referee.Commands(outcome.Transcript) {
		if source.cut = errors.Is(err, game.ErrUnprovable); err == nil {
			source.length++
		} else if !source.cut {
			return Source{}, err
		}
	}
	source.play = func(_ context.Context, t *recording) (game.RunResult, error) {
		for line := range strings.Lines(string(outcome.Log)) {
			t.log(strings.TrimRight(line, "\r\n"))
		}
		for command, err := range referee.Commands(outcome.Transcript) {
			if err != nil || !t.record(command) {
				break
			}
		}
		return outcome, nil
	}
	return source, nil
}
