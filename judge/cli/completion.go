package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
)

func init() { register("", completionCommand) }

// completionFlag ends a command line that is to be completed, and not carried out.
const completionFlag = "--generate-bash-completion"

// Each script asks podium what may follow, and leaves file names to the shell.
var completions = map[string]string{
	"bash": `_podium() {
  local word=${COMP_WORDS[COMP_CWORD]} before=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
  [[ $word == -* ]] && before+=(-)
  COMPREPLY=($(compgen -W "$(podium "${before[@]}" --generate-bash-completion 2>/dev/null)" -- "$word"))
}
complete -o default -F _podium podium
`,
	"zsh": `#compdef podium
_podium() {
  local -a before=("${(@)words[2,CURRENT-1]}") choices
  [[ $PREFIX == -* ]] && before+=(-)
  choices=(${(f)"$(podium "${before[@]}" --generate-bash-completion 2>/dev/null)"})
  compadd -a choices || _files
}
compdef _podium podium
`,
	"fish": `function __podium_complete
  set -l before (commandline -opc)[2..]
  string match -q -- '-*' (commandline -ct); and set -a before -
  podium $before --generate-bash-completion 2>/dev/null
end
complete -c podium -a '(__podium_complete)'
`,
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "bash|zsh|fish",
		Usage: "print a script that makes your shell complete commands and flags",
		Description: "Load it from your shell's start-up file, and in zsh after compinit.\n\n" +
			examples(`eval "$(podium completion bash)"`, `eval "$(podium completion zsh)"`, "podium completion fish | source"),
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 1, 1); err != nil {
				return err
			}
			script, known := completions[c.Args().First()]
			if !known {
				return badInput("there is no completion for %q; %s", c.Args().First(), human.Suggest(c.Args().First(), slices.Collect(maps.Keys(completions))))
			}
			_, err := fmt.Fprint(c.App.Writer, script)
			return err
		},
	}
}

// complete prints the words that may follow a command line: flags after a `-`,
// and else commands or the names of contests.
func complete(app *cli.App, words []string) {
	command := &cli.Command{Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
	operands := 0
	for _, word := range words {
		if sub := command.Command(word); sub != nil {
			command = sub
		} else {
			operands++
		}
	}
	var choices []string
	switch {
	case len(words) > 0 && words[len(words)-1] == "-":
		for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
			choices = append(choices, "--"+flag.Names()[0])
		}
	case operands == 0 && strings.HasPrefix(strings.TrimPrefix(command.ArgsUsage, "["), "CONTEST"):
		choices = contestNames()
	default:
		for _, sub := range command.VisibleCommands() {
			choices = append(choices, sub.Name)
		}
	}
	for _, choice := range choices {
		fmt.Fprintln(app.Writer, choice)
	}
}

// contestNames lists those that a shell takes as they are, since bash expands what it is offered.
func contestNames() []string {
	event, err := config.Load(games.All, config.DefaultFile)
	if err != nil {
		return games.All.Names()
	}
	var names []string
	for _, contest := range event.Contests {
		if human.ShellCommand(contest.Name) == contest.Name {
			names = append(names, contest.Name)
		}
	}
	return names
}
