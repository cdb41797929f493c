package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/hashi"
	"github.com/podium/podium/reference/text"
)

func init() { register("hashi", hashiCheckCommand) }

func hashiCheckCommand() *cli.Command {
	return &cli.Command{
		Name:        "check",
		Usage:       "check a solution, and name each rule that it breaks",
		ArgsUsage:   "PUZZLE SOLUTION",
		Description: examples("podium hashi check small.xy small.xy.solution"),
		Action:      hashiCheck,
	}
}

func hashiCheck(c *cli.Context) error {
	if err := wantArgs(c, 2, 2); err != nil {
		return err
	}
	path := c.Args().Get(1)
	p, answer, err := readAnswer(c.Args().First(), path)
	if err != nil {
		return err
	}
	wrong := false
	report := func(line int, message string) {
		wrong = true
		fmt.Fprintln(c.App.Writer, human.SafeLine(text.Errorf(path, line, "%s", message).Error()))
	}
	right := "the solution is valid"
	if answer.Unsolvable {
		right = "right, the puzzle is unsolvable"
		if _, solvable, err := hashi.Solve(c.Context, p.Puzzle); err != nil {
			return err
		} else if solvable {
			report(0, "it says that the puzzle is unsolvable, but there is a solution")
		}
	}
	for i, bridges := range answer.Solutions {
		which := ""
		if len(answer.Solutions) > 1 {
			which, right = fmt.Sprintf("solution %d: ", i+1), fmt.Sprintf("all %d solutions are valid", i+1)
		}
		for _, fault := range hashi.Check(p.Puzzle, bridges) {
			report(fault.Line(), which+fault.Message)
		}
	}
	if wrong {
		return checkFailed("")
	}
	_, err = fmt.Fprintf(c.App.Writer, "%s: %s\n", human.SafeLine(path), right)
	return err
}

func readAnswer(puzzlePath, answerPath string) (namedPuzzle, hashi.Answer, error) {
	p, err := readOnePuzzle(puzzlePath)
	if err != nil {
		return p, hashi.Answer{}, err
	}
	data, err := text.ReadFile(answerPath)
	if err != nil {
		return p, hashi.Answer{}, err
	}
	answer, err := hashi.ReadAnswer(p.Puzzle, answerPath, data)
	return p, answer, err
}
