package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/doctor"
	"github.com/podium/podium/judge/internal/sandbox"
)

func init() { register("", doctorCommand) }

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Category:    forOrganizers,
		Usage:       "check this machine: try the sandbox with misbehaving entries, and look for toolchains",
		Description: examples("podium doctor"),
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 0, 0); err != nil {
				return err
			}
			return examineMachine(c)
		},
	}
}

func examineMachine(c *cli.Context) error {
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		return err
	}
	report, err := doctor.Examine(c.Context, box)
	if err := errors.Join(err, box.Close()); err != nil {
		return err
	}
	if err := report.Write(c.App.Writer); err != nil {
		return err
	}
	if failures := report.Failures(); failures > 0 {
		return checkFailed("%d of the sandbox's guards failed: do not run strangers' entries on this machine", failures)
	}
	return nil
}
