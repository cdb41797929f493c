package round

import (
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// A Contest is one judged contest of a round.
type Contest struct {
	Results results.Contest `json:"results"`
	// Sandbox is the weakest that was in force, or empty if nothing ran.
	Sandbox sandbox.Isolation `json:"sandbox"`
	Game    game.Spec         `json:"game"`
	// Levels are in the order of every entry's runs.
	Levels []game.Level `json:"levels"`
	// Entries are in the order of those of Input.
	Entries []Entry    `json:"entries"`
	Input   rank.Input `json:"sheet"`
	// Reference has the runs of the game's reference entry, where it is the pass mark.
	Reference      []results.Run `json:"reference,omitempty"`
	PublishSources bool          `json:"publish_sources,omitempty"`
	// Settings are those that it was judged under. Format 1 did not keep them.
	Settings config.Snapshot `json:"settings,omitzero"`
	// FirstJudged puts the rounds of a contest in order.
	FirstJudged time.Time `json:"first_judged,omitzero"`
	// Removed has the ids of submissions that would have counted, had they not been removed by hand.
	Removed []string `json:"removed,omitempty"`
	// History has the outcome of each entry's submissions, where the overall ranking needs it.
	History map[string][]rank.Submission `json:"history,omitempty"`
}

// An Entry is what is kept of one beside its standing.
type Entry struct {
	Name string `json:"name"`
	// Source is the hash of its files in the store. It is empty if they could not be read.
	Source string `json:"source,omitempty"`
	// Submission is the version that was judged. Of format 1 only its owner and its tree are known.
	Submission submission.Submission `json:"submission,omitzero"`
	// Latest is its last version in time, where an earlier one was accepted and counts.
	Latest submission.Submission `json:"latest,omitzero"`
	// Used lists the files that its build used.
	Used []string `json:"used,omitempty"`
	// Missing lists the required files that it lacks.
	Missing []string `json:"missing,omitempty"`
	// BuildLog is the compiler's message, or the cause of the judge's failure to build.
	BuildLog string   `json:"build_log,omitempty"`
	Findings []string `json:"findings,omitempty"`
	// Checks are in the order of the contest's.
	Checks []check.Result `json:"checks,omitempty"`
	// Deadline is the end of the one that applied to it, without any time for late work.
	Deadline time.Time `json:"deadline,omitzero"`
	// Traces holds, for each compiler, one trace per level.
	Traces map[string][]Trace `json:"traces,omitempty"`

	// withheld has the folded names that must not be published of it.
	withheld []string
}

// LastVersion is the entry's last submission in time, whichever counts.
func (e Entry) LastVersion() submission.Submission {
	if e.Latest.Owner != "" {
		return e.Latest
	}
	return e.Submission
}

// A Trace is the private part of a run.
type Trace struct {
	Message  string             `json:"message,omitempty"`
	Attached journal.Attachment `json:"attached,omitzero"`
}

// Entry returns an entry of the contest with its standing.
func (c *Contest) Entry(name string) (Entry, results.Standing, error) {
	var names []string
	for _, standing := range c.Results.Standings {
		if names = append(names, standing.Entry); standing.Entry == name || disk.Fold(standing.Entry) == disk.Fold(name) {
			at := slices.IndexFunc(c.Entries, func(e Entry) bool { return e.Name == standing.Entry })
			return c.Entries[at], standing, nil
		}
	}
	return Entry{}, results.Standing{}, text.Errorf(c.Results.Name, 0, "there is no entry %s; %s", text.Quote(name), human.Suggest(name, names))
}

// RunResult puts a run and its trace together again, with the transcript and the log.
func (r *Round) RunResult(run results.Run, trace Trace) (game.RunResult, error) {
	duration := func(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
	result := game.RunResult{
		Verdict: run.Verdict, Score: run.Score, Details: run.Details, Message: trace.Message,
		Elapsed: duration(run.Seconds), Startup: duration(run.StartupSeconds),
		Wall: duration(run.WallSeconds), CPU: duration(run.CPUSeconds), Memory: run.MemoryBytes,
	}
	err := trace.Attached.Fill(r.Dir, &result)
	return result, err
}

// Disclosed returns the levels that revealing a contest publishes: those that it
// judged, and those that amendments took out.
func (r *Round) Disclosed(contest *Contest) []game.Level {
	levels := slices.Clone(contest.Levels)
	for _, amendment := range r.Seal.AmendmentsOf(contest.Results.Name) {
		levels = append(levels, amendment.Was)
	}
	return r.Identified(contest, levels)
}

// Identified returns some of a contest's levels with their [game.Level.Content], which format 1 did not store.
func (r *Round) Identified(contest *Contest, levels []game.Level) []game.Level {
	g, _ := r.Games.Open(contest.Game) // without the game or the data, a level is known by its hash alone
	cases, hasCases := g.(game.Cases)
	levels = slices.Clone(levels)
	for i, l := range levels {
		if !hasCases || l.Content != "" {
			continue
		}
		if l, err := l.Load(r.Store); err == nil {
			levels[i].Content, _ = cases.Content(l)
		}
	}
	return levels
}
