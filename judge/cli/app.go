package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
)

// registered maps a parent's name, or "" for podium itself, to its commands.
// They are made anew for each call of Main, since flags hold their values.
var registered = map[string][]func() *cli.Command{}

func register(parent string, command func() *cli.Command) {
	registered[parent] = append(registered[parent], command)
}

func newApp(stdout, stderr io.Writer) *cli.App {
	commands := commandsOf("")
	return &cli.App{
		Name:      "podium",
		HelpName:  "podium",
		Version:   job.Version(),
		Commands:  commands,
		Action:    unknownCommand,
		Writer:    stdout,
		ErrWriter: stderr,

		CustomAppHelpTemplate:     overview(commands),
		DisableSliceFlagSeparator: true,
		OnUsageError:              usageError,
		// Main sets the exit status; the library would exit inside Run.
		ExitErrHandler: func(*cli.Context, error) {},
	}
}

func commandsOf(parent string) []*cli.Command {
	var commands []*cli.Command
	for _, newCommand := range registered[parent] {
		command := newCommand()
		command.OnUsageError = usageError
		for _, flag := range command.Flags {
			if toggle, ok := flag.(*cli.BoolFlag); ok {
				toggle.DisableDefaultText = toggle.DefaultText == "" && !toggle.Value
			}
		}
		if parent == "" {
			command.Subcommands = commandsOf(command.Name)
		}
		if len(command.Subcommands) > 0 {
			command.Action = unknownCommand
		} else {
			// An argument may be called "help".
			command.HideHelpCommand = true
		}
		commands = append(commands, command)
	}
	slices.SortFunc(commands, func(a, b *cli.Command) int { return strings.Compare(a.Name, b.Name) })
	return commands
}

func unknownCommand(c *cli.Context) error {
	if !c.Args().Present() {
		if c.Command.Name == c.App.Name {
			return cli.ShowAppHelp(c)
		}
		return cli.ShowSubcommandHelp(c)
	}
	var names []string
	for _, command := range c.Command.VisibleCommands() {
		names = append(names, command.Name)
	}
	return badInput("unknown command %q; %s", c.Args().First(), human.Suggest(c.Args().First(), names))
}

func usageError(c *cli.Context, err error, _ bool) error {
	if flag, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		var names []string
		for _, known := range c.Command.VisibleFlags() {
			names = append(names, "--"+known.Names()[0])
		}
		return badInput("unknown flag --%s; %s", flag, human.Suggest("--"+flag, names))
	}
	return usage(c, "%v", err)
}

// usage is an error in how a command was called.
func usage(c *cli.Context, format string, args ...any) error {
	return badInput("%s; see `%s --help`", fmt.Sprintf(format, args...), c.Command.HelpName)
}

// wantArgs checks the number of arguments. A negative most allows any number.
func wantArgs(c *cli.Context, least, most int) error {
	switch {
	case c.NArg() < least:
		return usage(c, "too few arguments: this command takes %s", c.Command.ArgsUsage)
	case most >= 0 && c.NArg() > most:
		return usage(c, "unexpected argument %q", c.Args().Get(most))
	}
	return nil
}
