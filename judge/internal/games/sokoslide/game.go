// Package sokoslide is the judge's side of Sokoslide: an entry reads a level and
// prints the least number of moves, which must be the reference's.
package sokoslide

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strconv"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/sokoslide"
	"github.com/podium/podium/reference/text"
)

//go:embed samples
var samples embed.FS

// stack is the size of the stack that the contest's rules grant.
const stack = 2 * game.MiB

// Game is Sokoslide. It has no contest keys of its own.
type Game struct{}

// New returns the game.
func New() game.Game { return &Game{} }

// EntryKeys are the game's own keys of entry.yaml.
type EntryKeys struct {
	// Ready says that the program prints the line `ready` before it reads.
	Ready bool `yaml:"ready" json:"ready,omitempty"`
}

// Rules implements [game.Game].
func (*Game) Rules() game.Rules {
	return game.Rules{
		Revision: 2,
		Ranking:  results.Ranking{Strict: true, Timed: true},
		Limits: game.Limits{
			Time: game.DefaultTime, Startup: game.DefaultStartup,
			Memory: game.DefaultMemory, Output: game.DefaultOutput, Stack: stack,
		},
		Extensions:     []string{".txt"},
		PublishSources: true,
		Build:          Interface,
		NewEntryKeys:   func() any { return &EntryKeys{} },
		NewGenerator:   func() game.Generator { return &Generator{} },
	}
}

// Samples implements [game.Game].
func (g *Game) Samples() ([]game.Level, error) { return game.ReadSamples(g, samples) }

// Read implements [game.Game].
func (*Game) Read(path string, data []byte) ([]game.Level, error) {
	records, err := sokoslide.Read(path, data)
	if err != nil {
		return nil, err
	}
	levels := make([]game.Level, len(records))
	for i, record := range records {
		levels[i] = levelOf(record)
		levels[i].Origin = fmt.Sprintf("%s:%d", path, record.Line)
	}
	return levels, nil
}

// Solve implements [game.Game].
func (*Game) Solve(ctx context.Context, level game.Level) (game.Answer, error) {
	grid, err := gridOf(level)
	if err != nil {
		return game.Answer{}, err
	}
	moves, err := sokoslide.Solve(ctx, grid)
	answer := strconv.Itoa(len(moves))
	switch {
	case errors.Is(err, sokoslide.ErrUnsolvable):
		err = text.Errorf(level.Location(), 0, "this level is unsolvable, which a contest level must not be; change or remove it")
	case err != nil:
	case level.Answer.Text != "" && level.Answer.Text != answer:
		err = text.Errorf(level.Location(), 0, "the file states the answer %s, but this level takes %s moves; correct the answer or the level",
			level.Answer.Text, answer)
	case len(moves) > sokoslide.MaxMoves:
		// No level is too short: each of the three pieces has to move.
		err = text.Errorf(level.Location(), 0, "this level takes %s moves, and a contest level at most %d; change or remove it", answer, sokoslide.MaxMoves)
	default:
		return game.Answer{Text: answer}, nil
	}
	return game.Answer{}, err
}

func levelOf(record sokoslide.Record) game.Level {
	level := game.Level{Data: []byte(record.String())}
	if record.Answer != 0 {
		level.Answer.Text = strconv.Itoa(record.Answer)
	}
	return level
}

func gridOf(level game.Level) (sokoslide.Level, error) {
	records, err := sokoslide.Read(level.Location(), level.Data)
	if err != nil {
		return sokoslide.Level{}, err
	}
	return records[0].Level, nil
}
