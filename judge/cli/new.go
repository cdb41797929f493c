package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
)

func init() { register("", newCommand) }

func newCommand() *cli.Command {
	return &cli.Command{
		Name: "new", ArgsUsage: "CONTEST DIR",
		Usage: "write a small working entry to start from",
		Description: "CONTEST is a contest in contests.yaml, or a built-in game.\n\n" +
			examples("podium new hamster my-hamster --lang java", "podium test hamster my-hamster"),
		Flags: []cli.Flag{
			configFlag(),
			&cli.StringFlag{Name: "lang", Value: "go", DefaultText: "go, or the contest's only language", Usage: "the entry's `LANGUAGE`: " + strings.Join(build.LanguageNames(), ", ")},
		},
		Action: newEntry,
	}
}

func newEntry(c *cli.Context) error {
	if err := wantArgs(c, 2, 2); err != nil {
		return err
	}
	name, dir := c.Args().Get(0), c.Args().Get(1)
	_, contest, err := findContest(c, name)
	if err != nil {
		return err
	}
	iface := contest.Game.Rules().Build
	language := c.String("lang")
	if !c.IsSet("lang") {
		refused := func(language string) bool { return contest.Policy.CheckStarter(iface, language) != nil }
		switch taken := slices.DeleteFunc(build.LanguageNames(), refused); {
		case len(taken) == 0:
			return badInput("there is no starter that fits: %w", contest.Policy.CheckStarter(iface, language))
		case len(taken) == 1:
			language = taken[0]
		case !slices.Contains(taken, language):
			return badInput("this contest takes several languages; choose one with --lang: %s", strings.Join(taken, ", "))
		}
	}
	files, err := build.Starter(iface, language)
	if err == nil {
		err = contest.Policy.CheckStarter(iface, language)
	}
	if err != nil {
		return badInput("--lang: %w", err)
	}
	if err := wantNoEntryIn(dir); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if err := disk.WriteFile(filepath.Join(dir, file), files[file]); err != nil {
			return badInput("%w", err)
		}
		fmt.Fprintln(c.App.Writer, "Wrote", human.SafeLine(filepath.Join(dir, file)))
	}
	next := []string{"podium", "test", name, dir}
	if c.IsSet("config") {
		next = append(next, "--config", c.String("config"))
	}
	fmt.Fprintln(c.App.Writer, "Try it:", human.ShellCommand(next...))
	return nil
}

// wantNoEntryIn accepts a folder that is missing, or holds no more than a new repository does.
func wantNoEntryIn(dir string) error {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() || errors.Is(err, syscall.ENOTDIR) {
		return badInput("%s is not a folder; name a new one", dir)
	}
	found, err := os.ReadDir(dir)
	if err != nil {
		return badInput("%w", err)
	}
	for _, file := range found {
		if !disk.Ignored(file.Name()) {
			return badInput("%s already holds %s; name a new or an empty folder", dir, human.SafeLine(file.Name()))
		}
	}
	return nil
}
