package engine

import (
	"context"
	"slices"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// prepareChecks puts the files of a contest's checks into the store.
func (j *Judge) prepareChecks(c *Contest) error {
	for _, item := range c.Checks {
		prepared := job.Check{Spec: item.Spec, Files: item.Kept}
		if len(item.Paths) > 0 {
			files, err := item.Files()
			if err == nil {
				prepared.Files, err = j.Store.PutTree(files)
			}
			if err != nil {
				return err
			}
		}
		if item.UsesLevels() {
			prepared.Levels = slices.DeleteFunc(slices.Clone(c.Levels), isHidden)
		}
		c.checks = append(c.checks, prepared)
	}
	if len(c.checks) > 0 {
		c.Basis = store.HashOf(c.Basis, c.checks)[:len(c.Basis)]
	}
	return nil
}

// keptChecks is what a stored round needs to do the same checks again.
func (c *Contest) keptChecks() map[string]config.KeptCheck {
	kept := map[string]config.KeptCheck{}
	for _, item := range c.checks {
		kept[item.Name] = config.KeptCheck{Files: item.Files, Secret: item.Secret}
	}
	return kept
}

// checkKey is the hash of all that a check's result depends on.
func (c *Contest) checkKey(item job.Check, e *round.Evaluation) string {
	entry, levels := e.Job, []string(nil)
	for _, level := range item.Levels {
		levels = append(levels, store.HashOf(c.shared, level.Name, level.Hash, level.Form))
	}
	return store.HashOf(check.Revision, c.Name, item.Spec, item.Files, levels, entry.Name, entry.Build.Source, e.Program, e.Toolchains)
}

// check does the contest's checks on each evaluation. A command also runs on an entry
// that does not build, since its tests may need no main, and its style can be read.
func (j *Judge) check(ctx context.Context, c *Contest, evaluations []round.Evaluation) error {
	if len(c.checks) == 0 {
		return nil
	}
	type pending struct {
		*round.Evaluation
		index int
		key   string
	}
	var jobs []job.Job
	var open []pending
	for i := range evaluations {
		e := &evaluations[i]
		e.Entry.Checks = make([]check.Result, len(c.checks))
		for index, item := range c.checks {
			standing, key, built := e.Result.Standing, c.checkKey(item, e), len(e.Result.Attempts) > 0
			switch record := j.lookup(key); {
			case standing.Status == results.Unjudged:
				e.Entry.Checks[index] = item.Failed("the judge could not build the entry")
			case !built && standing.Language == "":
				e.Entry.Checks[index] = item.NotRun("the entry has no sources that can be built")
			case !built && item.UsesLevels():
				e.Entry.Checks[index] = item.NotRun("the entry does not build")
			case record != nil && record.Check != nil:
				e.Entry.Checks[index] = *record.Check
				addHost(e, record.Host)
			default:
				program := c.program(e, "")
				if built {
					program.Compiler = e.Result.Attempts[0].Compiler
				}
				jobs, open = append(jobs, job.Job{Contest: c.shared, Programs: []job.Program{program}, Check: &item}), append(open, pending{e, index, key})
			}
		}
	}
	return j.do(ctx, c, "checks", job.Batch{
		Jobs: jobs, Wanted: func(int) bool { return true },
		Done: func(at int, report job.Report) error {
			p := open[at]
			defer j.report(p.Evaluation)
			if report.Failure != "" { // it is not recorded, and so is tried again
				p.Entry.Checks[p.index] = c.checks[p.index].Failed(report.Failure)
				return nil
			}
			p.Entry.Checks[p.index] = *report.Check
			addHost(p.Evaluation, report.Host)
			return j.Journal.Append(&journal.Record{
				RunID: journal.RunID{Contest: c.Name, Entry: p.Entry.Name}, Key: p.key, Host: report.Host, Check: report.Check,
			})
		},
	})
}

// checkFailure is the cause of the judge's first failure on one of an entry's checks, or "".
func checkFailure(entry round.Entry) string {
	if at := slices.IndexFunc(entry.Checks, func(r check.Result) bool { return r.Error != "" }); at >= 0 {
		return "in the check " + entry.Checks[at].Name + ": " + entry.Checks[at].Error
	}
	return ""
}
