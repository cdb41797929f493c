package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/setup"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", initCommand) }

func initCommand() *cli.Command {
	language := choiceFlag("lang", "the `LANGUAGE` of the starter entries", build.LanguageNames()...)
	language.DefaultText = "the first that is installed"
	return &cli.Command{
		Name: "init", ArgsUsage: "DIR",
		Usage: "start an event with the built-in games, a task of your own or a course",
		Description: "With --package or --course, DIR defaults to this folder.\n\n" +
			examples("podium init winter && cd winter && podium run", "podium init --package tour --type scoring && podium doctor tour && podium run"),
		Flags: []cli.Flag{
			language,
			&cli.StringFlag{Name: "package", Usage: "write a small problem package called `NAME`, instead of the games"},
			choiceFlag("type", "the `TYPE` of that package", setup.PackageTypes...),
			&cli.BoolFlag{Name: "course", Usage: "write a worked example of a course, with checks, a roster and hand-ins"},
		},
		Action: initEvent,
	}
}

func initEvent(c *cli.Context) error {
	if c.Bool("course") {
		return initCourse(c)
	}
	fewest := 1
	if c.IsSet("package") {
		fewest = 0
	} else if c.IsSet("type") {
		return usage(c, "--type needs --package NAME")
	}
	if err := wantArgs(c, fewest, 1); err != nil {
		return err
	}
	dir, meter := c.Args().First(), tui.NewMeter(c.App.ErrWriter)
	box, err := openSandbox(nil, sandbox.None, meter)
	if err != nil {
		return err
	}
	options := setup.InitOptions{Games: games.All, Sandbox: box.Isolation(), Type: c.String("type"), Language: starterLanguage(c, meter)}
	if err := box.Close(); err != nil {
		return err
	}
	if c.IsSet("package") {
		return initPackage(c, cmp.Or(dir, "."), options)
	}
	if err := setup.InitEvent(dir, options); err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "Wrote an event into %s, with starter entries in %s. To judge it:\n\n  %s\n  podium run%s\n",
		human.SafeLine(dir), options.Language, human.ShellCommand("cd", dir), trustFlag(options))
	return err
}

func initPackage(c *cli.Context, dir string, options setup.InitOptions) error {
	name, w := c.String("package"), c.App.Writer
	lacking, err := setup.InitPackage(dir, name, options)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "Wrote a package into %s, and a starter entry in %s. Git is told to ignore the package, which holds the secret data.\n",
		human.SafeLine(filepath.Join(dir, name)), options.Language)
	if lacking != "" {
		fmt.Fprintf(w, "Add this to the contests in %s:\n\n%s\n", human.SafeLine(filepath.Join(dir, config.DefaultFile)), lacking)
	}
	fmt.Fprint(w, "To check it and to judge it:\n\n")
	if dir != "." {
		fmt.Fprintf(w, "  %s\n", human.ShellCommand("cd", dir))
	}
	_, err = fmt.Fprintf(w, "  %s\n  podium run%s\n", human.ShellCommand("podium", "doctor", name), trustFlag(options))
	return err
}

// trustFlag is what `run` needs on a machine without a sandbox.
func trustFlag(options setup.InitOptions) string {
	if options.Sandbox == sandbox.None {
		return " --sandbox none   # this machine has no sandbox, so judge only entries that you trust"
	}
	return ""
}

func starterLanguage(c *cli.Context, meter human.Meter) string {
	if !c.IsSet("lang") {
		toolchains := build.Toolchains(c.Context)
		if at := slices.IndexFunc(toolchains, func(t build.Toolchain) bool { return t.Found }); at >= 0 {
			return toolchains[at].Language
		}
		meter.Warn("this machine has no compiler for any entry; `podium doctor` says what to install")
	}
	return c.String("lang")
}
