package game

import (
	"context"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A Task is a game whose rules and levels come from an organizer's files. What a
// referee needs of them must be in its JSON fields, its assets or its levels,
// since only these reach a worker. The other methods need Load first.
type Task interface {
	Game
	// Load reads the files that its keys name, relative to the event's folder, and
	// returns where they lie. Its own programs are built with the event's languages.
	Load(dir string, languages map[string]build.Language) (path string, err error)
	// Levels returns its hidden levels or its public ones, named, to be fetched.
	Levels(hidden bool) ([]Level, error)
	// Assets returns the sources of [Rules.Programs], and the files that are included in entries.
	Assets() store.Tree
	// Statement returns the text that contestants read.
	Statement() (Statement, error)
	// Handout returns what contestants get in the place of rules and levels.
	Handout() (Handout, error)
	// Grade runs its grader on this machine, for the groups that have one. It needs
	// no Load, and an error is the judge's failure.
	Grade(ctx context.Context, input GradeInput) (rank.Grades, error)

	// TimeBasis returns the hash of all that TimeLimit depends on.
	TimeBasis() (string, error)
	// TimeLimit derives the limit from its examples, where [Rules.OpenTime] is
	// set. If they contradict each other, the best limit comes with the error.
	TimeLimit(run RunExample) (time.Duration, error)
	// CheckExamples says of each example whether it gets what it promises under a time limit.
	CheckExamples(ctx context.Context, run RunExample, limit time.Duration) ([]Finding, error)
	// CheckData puts its test data through its validators, on this machine, and lists what it passes over.
	CheckData(ctx context.Context) ([]Finding, error)
}

// A GradeInput is one build's runs, with all that it takes to grade them.
type GradeInput struct {
	Runs      []results.Run
	Root      rank.Group
	Assets    store.Tree
	Languages map[string]build.Language
}

// IncludeFolder is where the files of [build.Interface.Include] lie in a task's assets.
const IncludeFolder = "include"

// A TaskProgram is one of a task's own, such as a validator.
type TaskProgram struct {
	// Folder is its place in the assets, and Request.Source the hash of that folder.
	Folder  string
	Request build.Request
	// Optional says that runs go on without it if it cannot be built.
	Optional bool
}

// A TaskGenerator is a [Generator] whose levels are scored together with a task's own.
type TaskGenerator interface {
	Generator
	// Reserve tells the task how many levels it will make.
	Reserve(count int) error
	// Describe returns the folder that starts their names, and a hash of all else that
	// they depend on. It is called when all generators have reserved theirs.
	Describe() (folder, hash string)
}

// A Statement is a task's text, with its pictures.
type Statement struct {
	Title string
	// Main is the one of Files to show: Markdown, else PDF, else any other. It is empty if there is none.
	Main  string
	Files map[string][]byte
	// Samples are the first few that are short enough to show below it.
	Samples []Sample
}

// A Sample has an input and an answer, or else a dialogue.
type Sample struct{ Name, Input, Answer, Dialogue string }

// A Handout is a task's part of a kit.
type Handout struct {
	// Files has rules.md, and the rest beneath task/.
	Files map[string][]byte
	// Keys take the place of the contest's own in the kit's contests.yaml.
	Keys map[string]any
	// Untestable tells contestants why no self-test can run on these files, if none can.
	Untestable string
	// Warnings tell the organizer of files that had to be left out.
	Warnings []string
}

// A RunExample judges an example.
type RunExample func(Example) (ExampleResult, error)

// An Example is an entry that comes with a task, and how to judge it.
type Example struct {
	Name  string
	Files store.Tree
	// Settings, unless zero, take the place of its own.
	Settings build.Settings
	// Time, unless zero, takes the place of the contest's limit.
	Time time.Duration
	// Only, unless nil, picks levels by name, and ends the runs at the first time-limit.
	Only func(level string) bool
}

// An ExampleResult is what came of an example.
type ExampleResult struct {
	// Skipped says why this machine cannot build it, and Failure why no machine can.
	Skipped, Failure string
	// Runs have their messages, and their scores as the referee gave them. Their
	// elapsed times leave out the waiting for a CPU.
	Runs []results.Run
}

// A Finding is one line of a task's check.
type Finding struct {
	Subject string
	Status  Status
	Detail  string
	// Groups and Slowest, which is CPU time, are set for an example that was run.
	Groups  []GroupResult
	Slowest time.Duration
}

// A GroupResult is what an example got on one group of levels.
type GroupResult struct {
	Name string
	// Verdict is the first that is not ok, if there is one.
	Verdict results.Verdict
	// Score is nil where groups have none.
	Score *float64
}

// A Status says whether a part of a task is as it should be.
type Status string

// The statuses of a finding.
const (
	Kept     Status = "ok"
	Missed   Status = "MISSED"
	Skipped  Status = "skipped"
	Unjudged Status = "judge-error"
	// Noted is for what is right, and yet may surprise.
	Noted Status = "note"
)

// A CaseReader is a game whose levels hold more than their input.
type CaseReader interface {
	ReadCase(level Level) (input, answer []byte, err error)
	// Downloads returns, by plain file names, what an entrant gets of a level with full feedback.
	Downloads(level Level) (map[string][]byte, error)
}
