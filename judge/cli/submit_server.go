package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/server"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

func serverFlags() []cli.Flag {
	needsServer := func(c *cli.Context, _ bool) error {
		if !c.IsSet("server") {
			return usage(c, "--wait and --try need --server URL")
		}
		return nil
	}
	return []cli.Flag{
		&cli.StringFlag{Name: "server", Usage: "submit to the server at `URL`, with the token in PODIUM_TOKEN"},
		&cli.BoolFlag{Name: "wait", Usage: "with --server: wait for the result, and exit 1 unless every run is ok", Action: needsServer},
		&cli.BoolFlag{Name: "try", Usage: "with --server: try the entry on the public levels without submitting it", Action: needsServer},
	}
}

func submitToServer(c *cli.Context) error {
	if c.IsSet("as") || c.IsSet("at") || c.IsSet("list") {
		return usage(c, "a server knows the name and the time itself, so --server takes no --as, --at or --list")
	} else if c.NArg() != 2 {
		return usage(c, "--server needs a CONTEST and a PATH")
	}
	client, err := server.NewClient(c.String("server"), os.Getenv("PODIUM_TOKEN"))
	if err != nil {
		return err
	}
	path := c.Args().Get(1)
	tree, err := submission.Read(path)
	if err != nil {
		return err
	}
	absolute, _ := filepath.Abs(path) // it only names the upload
	told, err := client.Submit(c.Context, c.Args().First(), filepath.Base(absolute), tree, c.Bool("try"))
	if err != nil {
		return err
	}
	fmt.Fprintf(c.App.Writer, "%s: the server has %s, of %s. %s\n", human.SafeLine(told.Entry), human.SafeLine(told.ID), submission.FormatTime(told.Time.Local()), told.Meaning())
	if told.Fate == "late" {
		return checkFailed("")
	} else if !c.Bool("wait") {
		_, err := fmt.Fprintf(c.App.Writer, "Its result will be at %s\n", human.SafeLine(client.Page(told)))
		return err
	}
	last := ""
	told, err = client.Await(c.Context, told, func(now server.Report) {
		if now.State != last || now.State == "queued" {
			last = now.State
			fmt.Fprintf(c.App.ErrWriter, "%s ...\n", human.SafeLine(now.Summary))
		}
	})
	if err != nil {
		return fmt.Errorf("the upload is safe, but its result did not come; see %s: %w", client.Page(told), err)
	}
	defer fmt.Fprintf(c.App.ErrWriter, "Its logs and replays are at %s\n", human.SafeLine(client.Page(told)))
	return printUploadResult(c.App.Writer, told)
}

func printUploadResult(w io.Writer, told server.Report) error {
	indented := func(text string) {
		for line := range strings.Lines(human.SafeText(strings.TrimSpace(text))) {
			fmt.Fprintln(w, " ", strings.TrimRight(line, "\n"))
		}
	}
	indented(told.Build)
	if standing := told.Standing; standing != nil && told.Setting != nil {
		if len(standing.Runs) > 0 {
			if err := report.WriteRuns(w, *told.Setting, *standing, look(w)); err != nil {
				return err
			}
		} else if !strings.Contains(told.Build, standing.Reason) {
			indented(standing.Reason)
		}
		for _, run := range standing.Runs {
			if run.Message != "" && run.Verdict != results.OK {
				indented(run.Level + ": " + run.Message)
			}
		}
	}
	for _, result := range told.Checks {
		result.Write(w)
	}
	fmt.Fprintf(w, "Result: %s\n", human.SafeLine(told.Summary))
	switch {
	case told.Standing != nil && told.Standing.Status == results.Unjudged:
		return fmt.Errorf("the judge failed, through no fault of yours; the upload is safe, and the organizer can see the cause")
	case !told.Accepted:
		return checkFailed("")
	}
	return nil
}
