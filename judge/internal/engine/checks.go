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
	var own []job.Check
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
		own = append(own, prepared)
	}
	if len(own) > 0 {
		c.Basis = store.HashOf(c.Basis, own)[:len(c.Basis)]
	}
	c.checks = append(c.checks, own...)
	return nil
}

// keptChecks is what a stored round needs to do the same checks again.
func (c *Contest) keptChecks() map[string]config.KeptCheck {
	kept := map[string]config.KeptCheck{}
	for _, item := range c.checks {
		if !item.Rules {
			kept[item.Name] = config.KeptCheck{Files: item.Files, Secret: item.Secret}
		}
	}
	return kept
}

// checkKey is the hash of all that a check's result depends on, but for the tools that its record names.
func (c *Contest) checkKey(item job.Check, e *round.Evaluation) string {
	var levels []string
	for _, level := range item.Levels {
		levels = append(levels, store.HashOf(c.shared, level.Name, level.Hash, level.Form))
	}
	return store.HashOf(check.Revision, c.Name, item.Spec, item.Files, levels, e.Job, e.Program, e.Toolchains)
}

// An entryCheck is one check on one evaluation, by its index.
type entryCheck struct {
	*round.Evaluation
	index int
	key   string
	job   job.Job
	// record is what the journal has of it, or nil.
	record *journal.Record
}

// check does the contest's checks on each evaluation.
func (j *Judge) check(ctx context.Context, c *Contest, evaluations []round.Evaluation) error {
	if len(c.checks) == 0 {
		return nil
	}
	due := j.dueChecks(c, evaluations)
	present, err := j.presentTools(ctx, c, due)
	if err != nil {
		return err
	}
	var jobs []job.Job
	var open []entryCheck
	redone := 0
	for _, d := range due {
		if d.record != nil {
			if !toolsChanged(d.record, present) {
				c.setCheck(d, *d.record.Check, d.record.Host)
				continue
			}
			redone++
		}
		jobs, open = append(jobs, d.job), append(open, d)
	}
	if redone > 0 {
		j.Meter.Warn("%s: a tool that checks use has changed, so %d of their results are redone, and points may change", c.Name, redone)
	}
	return j.do(ctx, c, "checks", job.Batch{
		Jobs: jobs, Wanted: func(int) bool { return true },
		Done: func(at int, report job.Report) error {
			d := open[at]
			defer j.report(d.Evaluation)
			if report.Failure != "" { // it is not recorded, and so is tried again
				c.setCheck(d, c.checks[d.index].Failed(report.Failure), job.Host{})
				return nil
			}
			if c.setCheck(d, *report.Check, report.Host); j.Journal == nil {
				return nil
			}
			return j.Journal.Append(&journal.Record{
				RunID: journal.RunID{Contest: c.Name, Entry: d.Entry.Name}, Key: d.key, Host: report.Host, Check: report.Check,
				Tools: report.Tools, Editions: knownEditions(d.record, present),
			})
		},
	})
}

// dueChecks settles the checks that have nothing to work on, and returns the others. A command also
// runs on an entry that does not build, since its tests may need no main, and its style can be read.
func (j *Judge) dueChecks(c *Contest, evaluations []round.Evaluation) (due []entryCheck) {
	for i := range evaluations {
		e := &evaluations[i]
		e.Entry.Checks = make([]check.Result, len(c.checks))
		for index, item := range c.checks {
			switch standing, built := e.Result.Standing, len(e.Result.Attempts) > 0; {
			case standing.Status == results.Unjudged:
				e.Entry.Checks[index] = item.Failed("the judge could not build the entry")
			case !built && standing.Language == "":
				e.Entry.Checks[index] = item.NotRun("the entry has no sources that can be built")
			case !built && item.Run == "":
				e.Entry.Checks[index] = item.NotRun("the entry does not build")
			default:
				program := c.program(e, "")
				if built {
					program.Compiler = e.Result.Attempts[0].Compiler
				}
				d := entryCheck{Evaluation: e, index: index, key: c.checkKey(item, e), job: job.Job{Contest: c.shared, Programs: []job.Program{program}, Check: &item}}
				if j.Journal != nil {
					d.record = j.lookup(d.key)
				}
				due = append(due, d)
			}
		}
	}
	return due
}

// setCheck enters a result. That of the source rules also bears on the standing.
func (c *Contest) setCheck(d entryCheck, result check.Result, host job.Host) {
	d.Entry.Checks[d.index] = result
	if addHost(d.Evaluation, host); !c.checks[d.index].Rules {
		return
	}
	standing := &d.Result.Standing
	for _, finding := range result.Findings {
		d.Entry.Findings = append(d.Entry.Findings, finding.String())
	}
	standing.Notes = slices.Concat(standing.Notes, d.Entry.Findings)
	switch {
	case c.SourceRules != config.Enforce:
	case result.Error != "":
		standing.Status, standing.Reason, d.Entry.BuildLog = results.Unjudged, "the judge could not check its sources", result.Error
	case len(d.Entry.Findings) > 0:
		standing.Status, standing.Reason = results.Disqualified, "breaks a source rule: "+d.Entry.Findings[0]
	}
}

// checkFailure is the cause of the judge's first failure on one of an entry's checks, or "".
func checkFailure(entry round.Entry) string {
	if at := slices.IndexFunc(entry.Checks, func(r check.Result) bool { return r.Error != "" }); at >= 0 {
		return "in the check " + entry.Checks[at].Name + ": " + entry.Checks[at].Error
	}
	return ""
}
