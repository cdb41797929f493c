package hamster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

// The keys of a run's details.
const (
	cornKey       = "corn"
	stepsKey      = "steps"
	collisionsKey = "collisions"
	penaltiesKey  = "penalties"
)

// Faulted reports whether a verdict costs what a crash does.
func Faulted(verdict results.Verdict) bool {
	return slices.Contains([]results.Verdict{
		results.Crash, results.TimeLimit, results.StepTimeout, results.MemoryLimit, results.OutputLimit, results.ProtocolError,
	}, verdict)
}

// scored completes an outcome, which so far says only whether the entry was at fault.
func scored(o game.RunResult, run *hamster.Run) game.RunResult {
	state, faulted := run.State(), Faulted(o.Verdict)
	switch {
	case run.Starved():
		o = o.Fail(results.Starved, "it starved at %s after %d steps", formatPlace(state.Place), run.Steps())
	case faulted:
	case state.Here&hamster.SeesHome == 0:
		o = o.Fail(results.NotHome, "it ended away from home, at %s", formatPlace(state.Place))
	default:
		o.Verdict, o.Message = results.OK, ""
	}
	score := run.Score(faulted)
	o.Score = float64(score.Points())
	o.Details = map[string]float64{
		cornKey: float64(score.Corn), stepsKey: float64(score.Steps),
		collisionsKey: float64(score.Collisions), penaltiesKey: float64(score.Penalty),
	}
	return o
}

func formatPlace(p hamster.Place) string {
	return fmt.Sprintf("x %d, y %d on floor %d", p.X, p.Y, p.Floor)
}

// Recheck implements [game.Game].
func (*Game) Recheck(level game.Level, outcome game.RunResult) (game.RunResult, error) {
	maze, err := mazeOf(level)
	if err != nil {
		return game.RunResult{}, err
	}
	run := hamster.NewRun(maze)
	if err := replay(run, outcome.Transcript, func(hamster.Command) {}); err != nil {
		return game.RunResult{}, err
	}
	return scored(outcome, run), nil
}

// replay carries out a transcript's commands, and calls done after each.
func replay(run *hamster.Run, transcript []byte, done func(hamster.Command)) error {
	for command, err := range Commands(transcript) {
		if err != nil {
			return err
		}
		if run.Starved() {
			return errors.New("the transcript goes on after the hamster has starved")
		}
		run.Do(command)
		done(command)
	}
	return nil
}
