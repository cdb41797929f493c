package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/plain"
	"github.com/podium/podium/judge/internal/progress"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/scaffold"
)

func init() { register("", initCommand) }

func initCommand() *cli.Command {
	language := choiceFlag("lang", "the `LANGUAGE` of the starter entries", build.LanguageNames()...)
	language.DefaultText = "the first that is installed"
	return &cli.Command{
		Name: "init", Category: forOrganizers, ArgsUsage: "DIR",
		Usage:       "start an event, with the three games and a starter entry in each",
		Description: examples("podium init winter && cd winter && podium run"),
		Flags:       []cli.Flag{language},
		Action:      initEvent,
	}
}

func initEvent(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	dir, meter := c.Args().First(), progress.New(c.App.ErrWriter)
	box, err := openSandbox(nil, sandbox.None, meter)
	if err != nil {
		return err
	}
	options := scaffold.Options{Sandbox: box.Level(), Language: starterLanguage(c, meter)}
	if err := box.Close(); err != nil {
		return err
	}
	if err := scaffold.Event(dir, options); err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "Wrote an event into %s, with starter entries in %s. To judge it:\n\n  %s\n  podium run\n",
		plain.Line(dir), options.Language, plain.Command("cd", dir))
	return err
}

func starterLanguage(c *cli.Context, meter *progress.Meter) string {
	if !c.IsSet("lang") {
		toolchains := build.Toolchains(c.Context)
		if at := slices.IndexFunc(toolchains, func(t build.Toolchain) bool { return t.Found }); at >= 0 {
			return toolchains[at].Language
		}
		meter.Warn("this machine has no compiler for any entry; `podium doctor` says what to install")
	}
	return c.String("lang")
}
