package engine

import (
	"testing"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
)

func TestUnequalWorkersRedoACheckOnlyOnce(t *testing.T) {
	worker := func(name, edition string) job.Report {
		return job.Report{Host: job.Host{Worker: name}, Tools: []build.ToolUse{{File: "linter", Edition: edition}}}
	}
	a, b := worker("a", "1"), worker("b", "2")
	first := &journal.Record{Host: a.Host, Tools: a.Tools}
	if toolsChanged(first, a) || !toolsChanged(first, b) {
		t.Error("only the other edition should redo the check")
	}
	for _, doer := range []job.Report{a, b} {
		redone := &journal.Record{Host: doer.Host, Tools: doer.Tools, Editions: knownEditions(first, b)}
		if toolsChanged(redone, a) || toolsChanged(redone, b) || !toolsChanged(redone, worker("a", "3")) {
			t.Errorf("once %s has redone the check, only an upgrade should redo it", doer.Host.Worker)
		}
	}
}
