package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	hamstergame "github.com/podium/podium/judge/internal/games/hamster"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/watch"
	"github.com/podium/podium/judge/results"
)

func init() { register("hamster", hamsterWatchCommand) }

func hamsterWatchCommand() *cli.Command {
	return &cli.Command{
		Name:      "watch",
		Usage:     "watch an entry run in a maze, or replay a stored run",
		ArgsUsage: "ENTRY [MAZE]",
		Description: "ENTRY is a path, or with --stored a name. MAZE is a file; by default, the contest's first public maze.\n" +
			"In the viewer, ? lists the keys.\n\n" +
			examples("podium hamster watch my-hamster cellar.maze", "podium hamster watch --stored mapper --level generated-3"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.BoolFlag{Name: "stored", Usage: "replay the entry's run in a judged round"},
			&cli.StringFlag{Name: "level", Usage: "the `NAME` of a public maze, or of any in a stored round", DefaultText: "the first"},
			&cli.StringFlag{Name: "contest", Value: "hamster", Usage: "the contest's `NAME`"},
		},
		Action: hamsterWatch,
	}
}

func hamsterWatch(c *cli.Context) error {
	if err := wantArgs(c, 1, 2); err != nil {
		return err
	}
	switch stored := c.Bool("stored"); {
	case stored && c.NArg() > 1:
		return usage(c, "with --stored, choose the maze with --level NAME instead of a file")
	case stored:
		return watchStored(c)
	case c.IsSet("round"):
		return usage(c, "--round needs --stored")
	}
	return watchLive(c)
}

func watchLive(c *cli.Context) (err error) {
	event, contest, err := findContest(c, c.String("contest"))
	if err != nil {
		return err
	}
	if _, ok := contest.Game.(*hamstergame.Game); !ok {
		return notHamster(contest.Name)
	}
	dir, err := os.MkdirTemp("", "podium-watch-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	meter, files := tui.NewMeter(c.App.ErrWriter), store.Store{Dir: dir}
	mazes, err := level.Loader{Store: files, Dir: dir, Meter: meter}.Load(c.Context, withMazesToWatch(c, *contest))
	if err != nil {
		return err
	}
	at, err := chooseMaze(c, mazes)
	if err != nil {
		return err
	}
	maze, err := mazes[at].Load(files)
	if err != nil {
		return err
	}
	if err := tui.CheckTerminal(c.App.Writer); err != nil {
		return terminalError(err)
	}
	box, err := openSandbox(event, sandbox.None, meter)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	meter.Say("Building %s", c.Args().First())
	source, err := watch.Build(c.Context, contest, c.Args().First(), maze, box, files)
	if errors.As(err, new(watch.BuildError)) {
		return checkFailed("%w", err)
	} else if err != nil {
		return err
	}
	return watchSource(c, source)
}

// withMazesToWatch returns the contest with only its public mazes, or with those of the argument MAZE.
func withMazesToWatch(c *cli.Context, contest config.Contest) *config.Contest {
	if contest.Hidden = nil; c.NArg() > 1 {
		contest.Public = []config.Source{config.FileSource(c.Args().Get(1), contest.Game.Rules())}
	} else if len(contest.Public) == 0 {
		contest.Public = nil
	}
	return &contest
}

func watchStored(c *cli.Context) error {
	_, stored, err := loadRound(c)
	if err != nil {
		return err
	}
	contest, err := stored.Contest(c.String("contest"))
	if err != nil {
		return err
	}
	if contest.Game.Name != "hamster" {
		return notHamster(contest.Results.Name)
	}
	entry, err := round.FindEntry(stored, contest, c.Args().First())
	if err != nil {
		return err
	}
	at, err := chooseMaze(c, contest.Levels)
	if err != nil {
		return err
	}
	name, runs := entry.Standing.Entry, entry.Standing.Runs
	if at >= len(runs) || runs[at].Verdict == results.Skipped || runs[at].Verdict == results.JudgeError {
		return badInput("%s has no run on %s to replay; `podium show` with the contest and the entry tells why", name, contest.Levels[at].Name)
	}
	maze, err := contest.Levels[at].Load(stored.Store)
	if err != nil {
		return err
	}
	outcome, err := stored.RunResult(runs[at], entry.Trace(at))
	if err != nil {
		return err
	}
	source, err := watch.Stored(name, maze, outcome)
	if err != nil {
		return badInput("the run of %s on %s cannot be replayed: %w", name, maze.Name, err)
	}
	return watchSource(c, source)
}

func notHamster(contest string) error {
	return badInput("%s is not a Hamster contest; name one with --contest", contest)
}

// chooseMaze returns the index of the level that --level names, or of the first.
func chooseMaze(c *cli.Context, mazes []game.Level) (int, error) {
	var names []string
	for _, maze := range mazes {
		names = append(names, maze.Name)
	}
	name := c.String("level")
	if at := slices.IndexFunc(names, func(n string) bool { return n == name || name == "" }); at >= 0 {
		return at, nil
	}
	return 0, badInput("there is no maze %q; %s", name, human.Suggest(name, names))
}

func watchSource(c *cli.Context, source watch.Source) (err error) {
	viewer, err := watch.Start(c.Context, source)
	if err != nil {
		return err
	}
	defer func() {
		result, failure := viewer.Close()
		if err = errors.Join(err, failure); result != "" {
			fmt.Fprintln(c.App.Writer, human.SafeLine(result))
		}
	}()
	return terminalError(tui.Run(c.Context, c.App.Writer, viewer))
}
