package engine

import (
	"context"
	"slices"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
)

// presentTools asks a machine that does checks what it now has of the tools that the records name.
// A kept round asks nothing, since its results stay.
func (j *Judge) presentTools(ctx context.Context, c *Contest, due []entryCheck) (present job.Report, err error) {
	var tools []build.ToolUse
	var asking job.Job
	for _, d := range due {
		if d.record == nil {
			continue
		}
		for _, use := range d.record.Tools {
			if !slices.ContainsFunc(tools, use.SameTool) {
				tools, asking = append(tools, use), d.job
			}
		}
	}
	if len(tools) == 0 || c.kept {
		return job.Report{}, nil
	}
	asking.Check = &job.Check{Spec: asking.Check.Spec, Ask: tools}
	err = j.Executor.Do(ctx, job.Batch{
		Jobs: []job.Job{asking}, Wanted: func(int) bool { return true },
		Done: func(_ int, report job.Report) error {
			present = report
			return nil
		},
	})
	return present, err
}

// toolsChanged says that a check would now be done with other tools. A tool that is gone changes no result.
// Another worker's edition counts only once, or unequal workers would redo each other's checks for ever.
func toolsChanged(record *journal.Record, present job.Report) bool {
	return present.Failure != "" || slices.ContainsFunc(record.Tools, func(used build.ToolUse) bool {
		at := slices.IndexFunc(present.Tools, used.SameTool)
		if at < 0 || present.Tools[at].Edition == "" {
			return false
		}
		now := present.Tools[at]
		if record.Worker != present.Host.Worker {
			return now.Edition != used.Edition && !slices.Contains(record.Editions, now.Edition)
		}
		return now.Edition != used.Edition || now.Installation != used.Installation
	})
}

// knownEditions returns the [journal.Record.Editions] of the record that replaces an old one, which may be nil.
func knownEditions(old *journal.Record, present job.Report) []string {
	if old == nil {
		return nil
	}
	editions := slices.Clone(old.Editions)
	for _, use := range slices.Concat(old.Tools, present.Tools) {
		editions = append(editions, use.Edition)
	}
	return slices.Compact(slices.Sorted(slices.Values(editions)))
}
