package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/mazeedit"
)

func init() { register("hamster", hamsterEditCommand) }

func hamsterEditCommand() *cli.Command {
	return &cli.Command{
		Name:        "edit",
		Usage:       "create or change a maze in the terminal",
		ArgsUsage:   "FILE",
		Description: "In the editor, ? lists the keys.\n\n" + examples("podium hamster edit cellar.maze"),
		Action:      hamsterEdit,
	}
}

func hamsterEdit(c *cli.Context) (err error) {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	editor, err := mazeedit.Open(c.Args().First())
	if err != nil {
		return err
	}
	defer func() {
		path, failure := editor.Rescue()
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("the unsaved changes are lost: %w", failure))
		} else if path != "" {
			fmt.Fprintf(c.App.ErrWriter, "podium: the unsaved changes are in %s\n", human.SafeLine(path))
		}
	}()
	return terminalError(tui.Run(c.Context, c.App.Writer, editor))
}
