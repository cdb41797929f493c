package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// groups arrange the commands by who uses them, in the order in which they are needed.
var groups = []struct{ title, commands string }{
	{"For contestants", "new test submit verify"},
	{"For organizers, before the deadline", "init doctor kit seal serve accounts submit"},
	{"For organizers, to judge and publish", "run show similar amend publish reveal worker"},
	{"For lecturers", "import mark grades feedback"},
	{"For each built-in game", "sokoslide hashi hamster"},
	{"For your shell and editor", "completion schema"},
}

// overview is the text of `podium help`.
func overview(commands []*cli.Command) string {
	var out strings.Builder
	out.WriteString("Podium judges programming contests. It builds entries, runs them on hidden levels and ranks them.\n\n")
	out.WriteString("Usage: podium COMMAND [ARGUMENTS] [FLAGS]\n")
	for _, group := range groups {
		fmt.Fprintf(&out, "\n%s:\n", group.title)
		for name := range strings.FieldsSeq(group.commands) {
			fmt.Fprintf(&out, "  %-11s %s\n", name, find(commands, []string{name}).Usage)
		}
	}
	fmt.Fprintf(&out, "\n%s\n\n", examples("podium init winter && cd winter && podium run"))
	out.WriteString("`podium help COMMAND` describes a command, and `podium --version` prints the version.\n")
	return out.String()
}

const examplesHeading = "Example:\n  "

// examples is the part of a command's help that shows it in use.
func examples(lines ...string) string {
	return examplesHeading + strings.Join(lines, "\n  ")
}
