package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/setup"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", doctorCommand) }

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:      "doctor",
		ArgsUsage: "[CONTEST]",
		Usage:     "check this machine's sandbox and toolchains, or a problem package",
		Description: "It tries the sandbox with misbehaving entries, and each language with a small program. With a\nCONTEST, it checks that package's data and examples. The exit status is 1 if a check fails.\n\n" +
			examples("podium doctor", "podium doctor guess"),
		Flags: []cli.Flag{configFlag(), jobsFlag(), sandboxFlag()},
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 0, 1); err != nil {
				return err
			}
			if c.Args().Present() {
				return examineTask(c)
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
	report, err := setup.Doctor(c.Context, box)
	if err == nil {
		report.Toolchains, err = build.New(build.Options{Sandbox: box}).ProveToolchains(c.Context, contestPolicies(c))
	}
	if err := errors.Join(err, box.Close()); err != nil {
		return err
	}
	if err := report.Write(c.App.Writer); err != nil {
		return err
	}
	if failures := report.Failures(); failures > 0 {
		return checkFailed("%d of the sandbox's guards failed: do not run strangers' entries on this machine", failures)
	}
	if languages := report.Unusable(); len(languages) > 0 {
		return checkFailed("this machine cannot judge entries in %s; fix what is named above, or leave it out of each contest's `languages`", strings.Join(languages, ", "))
	}
	return nil
}

// contestPolicies returns those of the config, if there is one that can be read.
func contestPolicies(c *cli.Context) (policies []build.Policy) {
	if event, err := loadEvent(c); err == nil {
		for _, contest := range event.Contests {
			policies = append(policies, contest.Policy)
		}
	}
	return policies
}

func examineTask(c *cli.Context) error {
	event, contest, err := loadContest(c, c.Args().First())
	if err != nil {
		return err
	}
	if contest.Task == nil {
		return badInput("%s is a built-in game, which has no example submissions; `podium doctor` alone checks this machine", contest.GameName)
	}
	runner := engine.ExampleRunner{Contest: contest, Meter: tui.NewMeter(c.App.ErrWriter)}
	var limits game.Limits
	var findings []game.Finding
	err = withLocal(c, event, runner.Meter, func(executor job.Executor) (err error) {
		runner.Executor = executor
		limits, findings, err = runner.CheckExamples(c.Context)
		return err
	})
	if err != nil {
		return err
	}
	counts, err := setup.WriteExamples(c.App.Writer, limits, findings)
	switch {
	case err != nil:
		return err
	case counts[game.Unjudged] > 0:
		return errors.New("the judge failed on an example; fix the cause that is named above")
	case counts[game.Missed] > 0:
		return checkFailed("")
	}
	return nil
}
