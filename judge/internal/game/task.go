package game

import (
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A Task is a game whose rules and levels come from an organizer's files. What a
// referee needs of them must be in its JSON fields, its assets or its levels,
// since only these reach a worker. The other methods need Load first.
type Task interface {
	Game
	// Load reads the files that its keys name, relative to the event's folder,
	// and returns where they lie.
	Load(dir string) (path string, err error)
	// Levels returns its hidden levels or its public ones, named, to be fetched.
	Levels(hidden bool) ([]Level, error)
	// Assets returns the sources of [Rules.Helper], if it has one.
	Assets() store.Tree
	// Handout returns what contestants get in the place of rules and levels.
	Handout() (Handout, error)

	// TimeBasis returns the hash of all that TimeLimit depends on.
	TimeBasis() (string, error)
	// TimeLimit derives the limit from its examples, where [Rules.OpenTime] is
	// set. If they contradict each other, the best limit comes with the error.
	TimeLimit(try RunExample) (time.Duration, error)
	// CheckExamples says of each example whether it gets what it promises under a time limit.
	CheckExamples(try RunExample, limit time.Duration) ([]Finding, error)
}

// A Handout is a task's part of a kit.
type Handout struct {
	// Files has rules.md, and the rest beneath task/.
	Files map[string][]byte
	// Keys take the place of the contest's own in the kit's contests.yaml.
	Keys map[string]any
	// Untestable says that no self-test can run on these files.
	Untestable bool
	// Warning tells the organizer of something in them that may be unwanted.
	Warning string
}

// A RunExample judges an example.
type RunExample func(Example) (ExampleResult, error)

// An Example is an entry that comes with a task, and how to judge it.
type Example struct {
	Name  string
	Files store.Tree
	// Time, unless zero, takes the place of the contest's limit.
	Time time.Duration
	// Only, unless nil, picks levels by name, and ends the trial at the first time-limit.
	Only func(level string) bool
}

// A ExampleResult is what came of an example.
type ExampleResult struct {
	// Skipped says why this machine cannot build it, and Failure why no machine can.
	Skipped, Failure string
	// Runs have their messages, and their scores as the referee gave them.
	Runs []results.Run
}

// A Finding is one line of a task's examination.
type Finding struct {
	Subject string
	Status  Status
	Detail  string
}

// A Status says whether an example kept its promise.
type Status string

// The statuses of a finding.
const (
	Kept     Status = "ok"
	Missed   Status = "MISSED"
	Skipped  Status = "skipped"
	Unjudged Status = "judge-error"
)
