package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", testCommand) }

func testCommand() *cli.Command {
	generate := intFlag("generate", 0, "use `N` generated levels instead of the public ones")
	generate.DefaultText = "none"
	return &cli.Command{
		Name: "test", ArgsUsage: "CONTEST PATH",
		Usage: "judge your entry on the public levels",
		Description: "CONTEST is a contest in contests.yaml, or a built-in game. The exit status is 1 if the entry fails.\n\n" +
			examples("podium test hamster my-hamster", "podium test hashi solver.cpp --generate 50", "podium test sokoslide new.cpp --against old.cpp"),
		Flags: []cli.Flag{
			configFlag(), formatFlag(), jobsFlag(), generate, seedFlag(),
			&cli.StringSliceFlag{Name: "levels", Usage: "use the levels at `PATH` (a file, folder or glob) instead of the public ones", TakesFile: true},
			&cli.StringFlag{Name: "level", Usage: "run only the level `NAME`, and show its whole log"},
			&cli.StringFlag{Name: "against", Usage: "compare speed or score with the entry at `PATH`", TakesFile: true},
			&cli.StringFlag{Name: "html", Usage: "write pages with replays into `DIR`", TakesFile: true},
		},
		Action: test,
	}
}

func test(c *cli.Context) (err error) {
	if err := wantArgs(c, 2, 2); err != nil {
		return err
	}
	options := engine.SelfTestOptions{
		Path: c.Args().Get(1), Against: c.String("against"),
		Levels: c.StringSlice("levels"), Generate: c.Int("generate"), Seed: c.Uint64("seed"), Level: c.String("level"),
		Jobs: c.Int("jobs"), Meter: tui.NewMeter(c.App.ErrWriter),
	}
	if c.IsSet("generate") && (options.Generate < 1 || options.Generate > config.MaxLevels) {
		return usage(c, "--generate takes a number from 1 to %d", config.MaxLevels)
	}
	if options.Event, options.Contest, err = findContest(c, c.Args().First()); err != nil {
		return err
	}
	return withSelfTest(options, func(options engine.SelfTestOptions) error { return runTest(c, options) })
}

// withSelfTest gives a self-test its sandbox, whichever the machine has, and its temporary folder.
func withSelfTest(options engine.SelfTestOptions, use func(engine.SelfTestOptions) error) (err error) {
	options.Games = games.All
	if options.Sandbox, err = openSandbox(options.Event, sandbox.None, options.Meter); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Sandbox.Close()) }()
	if options.Dir, err = os.MkdirTemp("", "podium-test-"); err != nil {
		return err
	}
	defer func() {
		// On Windows a virus scanner may still hold a file.
		if err := os.RemoveAll(options.Dir); err != nil {
			options.Meter.Warn("a temporary folder is left behind: %v", err)
		}
	}()
	return use(options)
}

func runTest(c *cli.Context, options engine.SelfTestOptions) error {
	judged, err := engine.SelfTest(c.Context, options)
	result := publish.SelfTest(judged)
	if err != nil {
		return err
	}
	if options.Contest.Task != nil {
		if err := savePictures(aside(c), options.Event, result.Own); err != nil {
			return err
		}
	}
	if err := printTest(c, result); err != nil {
		return err
	}
	if dir := c.String("html"); dir != "" {
		if err := publish.Site(c.Context, result.Own.Round, result.Results(), dir); err != nil {
			return err
		}
		options.Meter.Say("Open %s in a browser.", filepath.Join(dir, "index.html"))
	}
	if failures := engine.Failures(result.Own.Contest); len(failures) > 0 {
		return fmt.Errorf("the judge failed, through no fault of the entry; fix the cause and test again:\n  %s", strings.Join(failures, "\n  "))
	}
	if !result.Passed() {
		return checkFailed("")
	}
	return nil
}

func printTest(c *cli.Context, result publish.SelfTest) (err error) {
	w := c.App.Writer
	if format := c.String("format"); format == "table" {
		err = report.WriteRuns(w, result.Own.Contest.Results, result.Own.Standing, look(w))
	} else {
		err = report.Write(w, format, result.Results(), look(w))
	}
	if err != nil {
		return err
	}
	if err := result.Explain(c.Context, aside(c), func(level string) string { return repeatCommand(c, level) }); err != nil {
		return err
	}
	if result.Other != nil {
		if err := result.Compare(aside(c)); err != nil {
			return err
		}
	}
	result.Conclude(aside(c))
	return nil
}

// savePictures keeps what a task has drawn of the runs, since the test's own folder is removed.
func savePictures(w io.Writer, event *config.Event, entry round.EntryResult) error {
	for i := range entry.Standing.Runs {
		if err := entry.SavePictures(w, i, event.Private("pictures", "self-test", entry.Contest.Results.Name, entry.Standing.Entry)); err != nil {
			return err
		}
	}
	return nil
}

// repeatCommand spells the command that does this test on one level.
func repeatCommand(c *cli.Context, level string) string {
	words := append([]string{"podium", "test"}, c.Args().Slice()...)
	for _, flag := range []string{"config", "generate", "seed"} {
		if c.IsSet(flag) {
			words = append(words, "--"+flag, fmt.Sprint(c.Value(flag)))
		}
	}
	for _, path := range c.StringSlice("levels") {
		words = append(words, "--levels", path)
	}
	return human.ShellCommand(append(words, "--level", level)...)
}
