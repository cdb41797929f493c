package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/podium/podium/docs"
)

func init() { register("", schemaCommand) }

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", ArgsUsage: " ",
		Usage: "print the JSON Schema with which editors complete and check contests.yaml",
		Description: "`podium init` saves a copy in the event's folder. Replace it after you upgrade Podium.\n\n" +
			examples("podium schema > "+docs.SchemaFile),
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 0, 0); err != nil {
				return err
			}
			_, err := c.App.Writer.Write(docs.Schema)
			return err
		},
	}
}
