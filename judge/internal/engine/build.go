package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// build puts every entry on the sheet, with an attempt for each of its builds.
func (s *contestRun) build(ctx context.Context) error {
	var jobs []job.Job
	var built []int // the entry of each job
	for i := range s.contest.Entries {
		if entry := &s.contest.Entries[i]; s.enter(entry) {
			jobs, built = append(jobs, job.Job{Contest: s.shared, Programs: []job.Program{{Entry: &entry.Entry}}}), append(built, i)
		}
	}
	reports := make([]job.Report, len(jobs))
	err := s.do(ctx, "builds", job.Batch{Jobs: jobs, Optional: s.contest.example, Wanted: always, Done: func(index int, report job.Report) error {
		reports[index] = report
		return nil
	}})
	if err != nil {
		return err
	}
	for index, report := range reports {
		s.noteBuild(built[index], report)
	}
	judge := &s.stored.Results.Judge
	judge.Toolchains = slices.Compact(slices.Sorted(slices.Values(judge.Toolchains)))
	return nil
}

// enter adds an entry to the sheet, and says whether it is to be built.
func (s *contestRun) enter(entry *submission.Entry) bool {
	standing := results.Standing{Entry: entry.Name, Name: entry.Title, Authors: entry.Authors, Status: results.Ranked}
	stored := round.Entry{Name: entry.Name, Source: entry.Build.Source, Missing: entry.Missing(s.contest.Require)}
	for _, file := range stored.Missing {
		standing.Notes = append(standing.Notes, "lacks the required file "+file)
	}
	if entry.Buried() {
		standing.Notes = append(standing.Notes, "its entry.yaml lies in a subfolder and is not read; move it to the top")
	}
	if most := int(s.contest.MaxTeam); most > 0 && len(entry.Authors) > most {
		standing.Notes = append(standing.Notes, fmt.Sprintf("has %d authors, and a team may have %d", len(entry.Authors), most))
	}
	switch ruling := s.contest.Override(entry.Name); {
	case ruling.Disqualified != "":
		standing.Status, standing.Reason = results.Disqualified, ruling.Disqualified
	case entry.Fault != nil:
		standing.Status, standing.Reason = results.BuildError, entry.Fault.Error()
	case entry.Unread != nil:
		standing.Status, standing.Reason, stored.BuildLog = results.Unjudged, "the judge could not read it", entry.Unread.Error()
	case ruling.OutOfCompetition:
		standing.Status = results.OutOfCompetition
	}
	s.sheet.Entries = append(s.sheet.Entries, rank.Entry{Standing: standing})
	s.stored.Entries = append(s.stored.Entries, stored)
	return standing.Status == results.Ranked || standing.Status == results.OutOfCompetition
}

func (s *contestRun) noteBuild(index int, report job.Report) {
	s.noteSite(report.Host)
	result, entry, stored := report.Build, &s.sheet.Entries[index], &s.stored.Entries[index]
	standing := &entry.Standing
	standing.Kind, standing.Language, standing.Unchecked = string(result.Kind), result.Language, result.Unchecked
	standing.Notes = slices.Concat(standing.Notes, result.Notes, result.Findings)
	stored.BuildLog, stored.Findings = result.Log, result.Findings
	switch {
	case report.Failure != "":
		// The cause may name the judge's paths, so it stays out of what is published.
		standing.Status, standing.Reason, stored.BuildLog = results.Unjudged, "the judge could not build it", report.Failure
	case len(result.Programs) == 0:
		standing.Status, standing.Reason = results.BuildError, result.Failure
	case len(result.Findings) > 0 && s.contest.SourceRules == config.Enforce:
		standing.Status, standing.Reason = results.Disqualified, "breaks a source rule: "+result.Findings[0]
	}
	stored.Traces = map[string][]round.Trace{}
	for _, program := range result.Programs {
		racer := rank.BuildID{Entry: index, Attempt: len(entry.Attempts)}
		p := job.Program{Entry: &s.contest.Entries[index].Entry, Compiler: program.Compiler}
		hash := store.HashOf(p, program.Toolchain)
		s.racers, s.players[racer] = append(s.racers, racer), player{p, hash}
		entry.Attempts = append(entry.Attempts, rank.Attempt{Compiler: program.Compiler, Runs: make([]results.Run, len(s.contest.Levels))})
		stored.Traces[program.Compiler] = make([]round.Trace, len(s.contest.Levels))
		if program.Toolchain != "" {
			s.stored.Results.Judge.Toolchains = append(s.stored.Results.Judge.Toolchains, program.Toolchain)
		}
	}
}
