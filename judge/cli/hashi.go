package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/game"
	hashigame "github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/hashi"
)

func init() { register("", hashiCommand) }

func hashiCommand() *cli.Command {
	return &cli.Command{
		Name:        "hashi",
		Usage:       "solve, check, generate, convert and play Hashi puzzles",
		Description: examples("podium hashi generate --size 7x7 --unique > small.xy", "podium hashi solve small.xy --format plain"),
	}
}

// A namedPuzzle is named as a level is: for its file, plus -N where that holds several.
type namedPuzzle struct {
	*hashi.Puzzle
	name, path string
}

// readPuzzles reads all files before any work starts, so that a bad one costs nothing.
func readPuzzles(arguments []string) ([]namedPuzzle, error) {
	var named []namedPuzzle
	err := eachLevelFile(hashigame.New(), arguments, func(path string, data []byte) error {
		puzzles, err := hashi.ReadPuzzles(path, data)
		for i, p := range puzzles {
			named = append(named, namedPuzzle{p, game.LevelName(path, i, len(puzzles)), path})
		}
		return err
	})
	return named, err
}

// readOnePuzzle is for a command that cannot take a list of game IDs.
func readOnePuzzle(path string) (namedPuzzle, error) {
	puzzles, err := readPuzzles([]string{path})
	if err != nil {
		return namedPuzzle{}, err
	}
	if len(puzzles) > 1 {
		return namedPuzzle{}, badInput("%s holds %d puzzles, where one is needed; split it with `podium hashi convert --out DIR`", path, len(puzzles))
	}
	return puzzles[0], nil
}

// prepareOut makes the folder of --out, unless different puzzles would be written to one name.
func prepareOut(dir string, puzzles []namedPuzzle) error {
	byName := map[string]namedPuzzle{}
	for _, p := range puzzles {
		if other, taken := byName[p.name]; taken && !slices.Equal(other.Islands(), p.Islands()) {
			return badInput("%s and %s would both be written as %s; rename one", other.path, p.path, filepath.Join(dir, p.name))
		}
		byName[p.name] = p
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return badInput("cannot make the folder of --out: %w", err)
	}
	return nil
}

// emitPuzzles writes puzzles in the format of --format: into the folder of --out, or else one to the output.
func emitPuzzles(c *cli.Context, puzzles []namedPuzzle) error {
	format, dir := hashigame.Format(c.String("format")), c.String("out")
	if !c.IsSet("out") {
		_, err := c.App.Writer.Write(format.Puzzle(puzzles[0].Puzzle))
		return err
	}
	if err := prepareOut(dir, puzzles); err != nil {
		return err
	}
	// A puzzle may be someone's only copy, so nothing is written where that would replace a file.
	for _, p := range puzzles {
		path := filepath.Join(dir, p.name+"."+string(format))
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, format.Puzzle(p.Puzzle)) {
			return badInput("%s exists and has other content; remove it, or choose another --out", path)
		}
	}
	for _, p := range puzzles {
		path := filepath.Join(dir, p.name+"."+string(format))
		if err := os.WriteFile(path, format.Puzzle(p.Puzzle), 0o666); err != nil {
			return badInput("cannot write into the folder of --out: %w", err)
		}
		fmt.Fprintln(c.App.Writer, human.SafeLine(path))
	}
	return nil
}
