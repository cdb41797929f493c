package engine

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// Evaluate builds submissions and runs them on the contest's levels. Each evaluation
// depends on its own submission alone; several are taken at once only so that their
// jobs can fill the machine. An error means that the work could not go on. The judge's
// failure on one submission is in that evaluation, and is redone by the next call.
func (j *Judge) Evaluate(ctx context.Context, c *Contest, entries ...submission.Entry) ([]round.Evaluation, error) {
	evaluations, err := j.build(ctx, c, entries)
	if err != nil {
		return nil, err
	}
	if err := j.run(ctx, c, evaluations); err != nil {
		return nil, err
	}
	if err := j.check(ctx, c, evaluations); err != nil {
		return nil, err
	}
	return evaluations, j.save(c, evaluations)
}

// save keeps evaluations, once the transcripts that they point to are on the disk.
func (j *Judge) save(c *Contest, evaluations []round.Evaluation) error {
	if err := j.Journal.Sync(); err != nil || j.Evaluations == "" {
		return err
	}
	var group errgroup.Group
	group.SetLimit(2 * runtime.NumCPU())
	for _, e := range evaluations {
		group.Go(func() error { return j.Evaluations.Save(c.Name, e) })
	}
	return group.Wait()
}

// Build builds entries and holds them to the source rules, but runs none of them. It needs no journal.
func (j *Judge) Build(ctx context.Context, settings *config.Contest, entries ...submission.Entry) ([]round.Evaluation, error) {
	spec, err := game.Describe(settings.GameName, settings.Game)
	if err != nil {
		return nil, err
	}
	c := newContest(settings, spec, nil)
	evaluations, err := j.build(ctx, c, entries)
	if err != nil {
		return nil, err
	}
	return evaluations, j.check(ctx, c, evaluations)
}

func (j *Judge) build(ctx context.Context, c *Contest, entries []submission.Entry) ([]round.Evaluation, error) {
	evaluations := make([]round.Evaluation, len(entries))
	var jobs []job.Job
	var built []*round.Evaluation // that of each job
	for i, entry := range entries {
		if evaluations[i] = c.unbuilt(entry); evaluations[i].Result.Standing.Status == results.Ranked {
			jobs = append(jobs, job.Job{Contest: c.shared, Programs: []job.Program{c.program(&evaluations[i], "")}})
			built = append(built, &evaluations[i])
		}
	}
	return evaluations, j.do(ctx, c, "builds", job.Batch{
		Jobs: jobs, Optional: c.optional, Wanted: func(int) bool { return true },
		Done: func(index int, report job.Report) error {
			c.addBuild(built[index], report)
			j.report(built[index])
			return nil
		},
	})
}

func (j *Judge) report(e *round.Evaluation) {
	if j.Progress != nil {
		j.Progress(*e)
	}
}

// program is what a job runs for an evaluation.
func (c *Contest) program(e *round.Evaluation, compiler string) job.Program {
	entry := e.Job
	entry.Build.Fresh = c.fresh
	return job.Program{Entry: &entry, Compiler: compiler}
}

// unbuilt returns what is known of an entry from its files. Its status is ranked if it can be built.
func (c *Contest) unbuilt(entry submission.Entry) round.Evaluation {
	standing := results.Standing{Entry: entry.Name, Name: entry.Title, Authors: entry.Authors, Status: results.Ranked}
	stored := round.Entry{Name: entry.Name, Source: entry.Build.Source, Submission: entry.Submission, Missing: entry.Missing(c.Require)}
	for _, file := range stored.Missing {
		standing.Notes = append(standing.Notes, "lacks the required file "+file)
	}
	if entry.Buried() {
		standing.Notes = append(standing.Notes, "its entry.yaml lies in a subfolder and is not read; move it to the top")
	}
	if strings.ContainsRune(entry.Title+strings.Join(entry.Authors, ""), utf8.RuneError) {
		standing.Notes = append(standing.Notes, "its entry.yaml is not in UTF-8, so letters of a name are lost; save it as UTF-8")
	}
	if entry.AuthorsInDoubt {
		standing.Notes = append(standing.Notes, config.AuthorsDoubt)
	}
	if most := int(c.MaxTeam); most > 0 && len(entry.Authors) > most {
		standing.Notes = append(standing.Notes, fmt.Sprintf("has %d authors, and a team may have %d", len(entry.Authors), most))
	}
	switch {
	case entry.Fault != nil:
		standing.Status, standing.Reason = results.BuildError, entry.Fault.Error()
	case entry.Unread != nil:
		standing.Status, standing.Reason, stored.BuildLog = results.Unjudged, "the judge could not read it", entry.Unread.Error()
	}
	return round.Evaluation{Basis: c.Basis, Entry: stored, Result: rank.Entry{Standing: standing}, Job: entry.Entry}
}

// addBuild gives an evaluation an attempt, still without verdicts, for each program that was built.
func (c *Contest) addBuild(e *round.Evaluation, report job.Report) {
	addHost(e, report.Host)
	result, standing := report.Build, &e.Result.Standing
	standing.Kind, standing.Language, standing.Unchecked = string(result.Kind), result.Language, result.Unchecked
	standing.Notes = slices.Concat(standing.Notes, result.Notes)
	e.Program, e.Entry.BuildLog, e.Entry.Used = result.ID, result.Log, result.Used
	switch {
	case report.Failure != "":
		// The cause may name the judge's paths, so it stays out of what is published.
		standing.Status, standing.Reason, e.Entry.BuildLog = results.Unjudged, "the judge could not build it", report.Failure
	case len(result.Programs) == 0:
		standing.Status, standing.Reason = results.BuildError, result.Failure
	}
	e.Entry.Traces = map[string][]round.Trace{}
	for _, program := range result.Programs {
		attempt := rank.Attempt{Compiler: program.Compiler}
		for _, level := range c.Levels {
			attempt.Runs = append(attempt.Runs, results.Run{Level: level.Name, Hidden: level.Hidden})
		}
		e.Result.Attempts = append(e.Result.Attempts, attempt)
		e.Entry.Traces[program.Compiler] = make([]round.Trace, len(c.Levels))
		if program.Toolchain != "" {
			e.Toolchains = append(e.Toolchains, program.Toolchain)
		}
	}
}

func addHost(e *round.Evaluation, host job.Host) {
	known := func(h job.Host) bool {
		return h.Sandbox == host.Sandbox && h.Machine == host.Machine && slices.Equal(h.Toolchains, host.Toolchains)
	}
	if host.Sandbox != "" && !slices.ContainsFunc(e.Hosts, known) {
		e.Hosts = append(e.Hosts, host)
	}
}
