// Package game is the contract between the judge and a game. The round, the
// sandbox and the reports see a game only through it.
//
// Configuration reaches a game as structs. Their fields carry `yaml` tags, by
// which the config reader fills them strictly, and `json` tags, by which they
// travel in a job. A struct or field type may have the method `Validate() error`,
// and a string type `Choices() []string`; the reader adds the file and the line.
package game

import (
	"context"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

// A Game is a pointer to a struct whose fields are the game's own keys of a
// contest. Its methods may be called from many goroutines.
type Game interface {
	Rules() Rules
	// Samples returns the built-in public levels, named.
	Samples() ([]Level, error)
	// Read returns the levels of one file, without names. The path picks the
	// format and is named in errors.
	Read(path string, data []byte) ([]Level, error)
	// Solve returns the reference's answer. It is an error if the level breaks
	// the contest's rules, or states another answer.
	Solve(ctx context.Context, level Level) (Answer, error)
	// Referee runs an entry on a level. An error is the judge's own failure.
	Referee(ctx context.Context, match Run) (RunResult, error)
	// Recheck puts a result's transcript through the rules again, and returns
	// the verdict, score and details that follow. Faults that only a live run
	// shows (crashes and limits) are taken from the result. The error wraps
	// [ErrUnprovable] where the transcript cannot settle it.
	Recheck(level Level, result RunResult) (RunResult, error)
	// Explain shows a person what went wrong in a run: the level drawn, the fault
	// marked, and what would have been right.
	Explain(ctx context.Context, level Level, result RunResult) string
}

// Rules are the fixed facts of a game.
type Rules struct {
	// Revision changes whenever a run could get another verdict or score, so
	// that recorded runs are redone.
	Revision int
	Ranking  results.Ranking
	// Scoring is nil where an entry's score is the sum over its runs.
	Scoring *rank.Scoring
	Columns []results.Column
	// Limits are the defaults. A limit that is zero here does not apply to the
	// game, except that Wall follows from Time.
	Limits Limits
	// OpenTime says that Limits.Time only stands in until a [Task] has derived it.
	OpenTime bool
	// Extensions lists the endings of level files, in lower case with the dot.
	// The first is that of [Level.Data].
	Extensions []string
	// Forms lists the ways in which each level is set, if there are several.
	Forms []string
	// ReadsSources says that a referee looks at [Run.Sources], so that a run depends on more than the built program.
	ReadsSources bool
	// PublishSources is the default of the contest key publish-sources.
	PublishSources bool

	Build build.Interface
	// Policy has the defaults of a contest's languages, and the bounds of its builds.
	Policy build.Policy
	// Programs says, by name, how to build a task's assets into [Run.Programs].
	Programs map[string]TaskProgram
	// NewEntryKeys returns a pointer to a struct with the game's own keys of
	// entry.yaml. It is nil if there are none.
	NewEntryKeys func() any
	// NewGenerator returns a generator with its defaults. It is nil if there is none.
	NewGenerator func() Generator
	// Reference is the entry behind `pass-mark: reference`, or nil.
	Reference ReferenceEntry
}

// A Generator is a pointer to a struct whose fields are the keys of `generate:`,
// all but `count`.
type Generator interface {
	// Generate makes one level. The index, from 0, lets a set mix its levels.
	Generate(ctx context.Context, seed uint64, index int) (Level, error)
}

// A ReferenceEntry is the judge's own code, which plays a level inside the judge.
type ReferenceEntry func(ctx context.Context, level Level) (RunResult, error)
