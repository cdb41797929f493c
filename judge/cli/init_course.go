package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/setup"
)

func initCourse(c *cli.Context) error {
	if c.IsSet("package") || c.IsSet("type") || c.IsSet("lang") {
		return usage(c, "--course writes an example in C++, and takes no --package, --type or --lang")
	}
	if err := wantArgs(c, 0, 1); err != nil {
		return err
	}
	dir := cmp.Or(c.Args().First(), ".")
	if err := setup.InitCourse(dir); err != nil {
		return err
	}
	fmt.Fprintf(c.App.Writer, "Wrote a course into %s. Its checks need g++, make, GoogleTest, valgrind and cpplint. To grade it:\n\n", human.SafeLine(dir))
	if dir != "." {
		fmt.Fprintf(c.App.Writer, "  %s\n", human.ShellCommand("cd", dir))
	}
	_, err := fmt.Fprint(c.App.Writer, `  podium import brackets hand-ins.zip --roster worksheet.csv
  podium run
  podium mark brackets --list marks.csv
  podium grades brackets --sheet worksheet.csv --out filled.csv
`)
	return err
}
