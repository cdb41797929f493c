// Package icpc is the game `package`: an organizer's own task in the ICPC
// problem package format. Each test case becomes a level that holds all about
// it, and the validators travel as the game's assets, so a referee never sees the
// package. The referee gives the package's own scores, whatever the ranking.
//
// In an interactive problem, the validator's input ends only when the entry has ended.
// After a crash, the validator has one second to reject what came before. If an entry
// runs out of elapsed time while the validator is still busy, the run is repeated, and
// the validator gets its whole validation_time.
package icpc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

const (
	revision = 2
	// usualMemory is what the format calls typical, and what packages are written for.
	usualMemory = 2 * game.GiB
	// largestStack is the most that Java takes. The format itself bounds the stack only by the memory.
	largestStack = game.GiB
)

// task has the contest's keys, which stay at home, and what a referee must know, which travels.
type task struct {
	Path      string    `yaml:"path" json:"-"`
	Rank      ranking   `yaml:"rank" json:"-"`
	Objective objective `yaml:"objective" json:"-"`
	// ShareValidator is nil until the organizer has chosen.
	ShareValidator *bool `yaml:"share-validator" json:"-"`

	Interactive bool `json:"interactive,omitempty"`
	// Answers says that entries are answer files.
	Answers bool `json:"answers,omitempty"`
	// Folders are those of the cases, which tell such files apart.
	Folders []string `json:"folders,omitempty"`
	// Passes is 0 unless the problem is multi-pass.
	Passes int `json:"passes,omitempty"`
	// LogCounts says that standard error counts towards the output limit.
	LogCounts bool `json:"log_counts,omitempty"`
	// FilesCount says that the files which an entry writes do so too, and ReadOnly that it may write none.
	FilesCount bool `json:"files_count,omitempty"`
	ReadOnly   bool `json:"read_only,omitempty"`
	// AmongEntry says that output validators and the visualizer work among the entry's files.
	AmongEntry bool `json:"among_entry,omitempty"`
	// Custom is nil for the default validator.
	Custom *customValidators `json:"validator,omitempty"`
	// Tools are the package's own programs that a run needs.
	Tools      map[string]tool `json:"tools,omitempty"`
	ToolLimits toolLimits      `json:"tool_limits"`
	// Include is the hash of the files that are added to entries, if there are any.
	Include string `json:"include,omitempty"`

	// pack is empty until the task is loaded.
	pack       *problemPackage
	assets     store.Tree
	starters   map[string]store.Tree
	languages  map[string]build.Language
	generators []*generator
	// grades maps the arguments and the input of the grader to its [rank.Grade].
	grades sync.Map
	// ownFiles maps the folder of a built tool to its [ownFiles].
	ownFiles sync.Map
}

// New returns the game, still without a package.
func New() game.Game { return &task{pack: &problemPackage{}} }

type ranking string

const (
	byScore  ranking = "score"
	byPassed ranking = "passed"
	bySpeed  ranking = "speed"
	byBest   ranking = "relative"
)

func (ranking) Choices() []string {
	return []string{string(byScore), string(byPassed), string(bySpeed), string(byBest)}
}

var errNoPath = errors.New("a package needs a contest in contests.yaml, with `game: package` and a `path` to its folder or zip")

func (t *task) Load(dir string, languages map[string]build.Language) (path string, err error) {
	if t.Path == "" {
		return "", errNoPath
	}
	if path = filepath.FromSlash(strings.ReplaceAll(t.Path, `\`, "/")); !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	pack, err := openPackage(path)
	switch {
	case errors.Is(err, errNoProblem) && t.ShareValidator != nil && !*t.ShareValidator:
		return "", fmt.Errorf("%w (a kit with `share-validator: false` has none, and cannot test entries)", err)
	case err != nil:
		return "", err
	case t.Rank == byBest && !pack.Scoring:
		return "", errors.New("`rank: relative` compares scores, and this problem is pass-fail; use `rank: passed` or `rank: speed`")
	case t.Objective != "" && !pack.Scoring:
		return "", errors.New("`objective` says which score is the better, and this problem is pass-fail; remove the key")
	case t.Objective != "":
		pack.Minimize = t.Objective == "min"
	}
	t.pack, t.languages = pack, languages
	t.Interactive, t.Answers, t.Passes, t.LogCounts = pack.Interactive, pack.SubmitAnswer, pack.Limits.Passes, !pack.Legacy
	t.FilesCount, t.ReadOnly, t.AmongEntry = !pack.Legacy, pack.ReadOnly, !pack.Legacy
	if t.Answers {
		t.Folders = pack.caseFolders()
	}
	t.setTools()
	t.starters = pack.starters()
	return path, nil
}

func (t *task) Rules() game.Rules {
	limits, points := t.pack.Limits, t.pack.Scoring && t.Rank != byPassed
	rules := game.Rules{
		Revision: revision,
		Ranking:  results.Ranking{Timed: t.Rank == bySpeed && !t.Answers, Points: points, Relative: t.Rank == byBest, Lower: t.pack.Minimize && t.method() == rank.ByGroups},
		Limits: game.Limits{
			Time:   cmp.Or(limits.Time, game.DefaultTime),
			Memory: cmp.Or(game.Size(limits.Memory), usualMemory),
			Output: cmp.Or(game.Size(limits.Output), game.DefaultOutput),
			Stack:  min(cmp.Or(game.Size(limits.Memory), usualMemory), largestStack),
		},
		OpenTime:   limits.Time == 0 && !t.Answers,
		Extensions: []string{".case", ".in"},
		Build:      build.Interface{Starters: t.starters, OnlineJudge: true, Include: t.Include, Answers: t.Answers},
		Policy: build.Policy{
			Languages: t.pack.Languages,
			Bounds:    build.Bounds{Size: limits.Code, Time: limits.CompileTime, Memory: limits.CompileMemory},
		},
		Programs:     t.programs(),
		ReadsSources: t.Answers,
		NewGenerator: func() game.Generator { return &generator{task: t} },
	}
	// An entry with its own commands could go round both.
	if t.Include != "" || t.pack.StaticValidator != nil {
		rules.Policy.OwnBuild = new(false)
	}
	if t.pack.Scoring {
		rules.Scoring = &rank.Scoring{Method: t.method(), Root: t.pack.Root}
	}
	if t.Rank == byBest {
		rules.Columns = []results.Column{rank.RawColumn}
	}
	return rules
}

func (t *task) method() rank.Method {
	switch {
	case t.Rank == byPassed:
		return rank.ByCount
	case t.Rank != byBest:
		return rank.ByGroups
	case t.pack.Minimize:
		return rank.ByLowest
	}
	return rank.ByHighest
}

func (t *task) Assets() store.Tree { return t.assets }

// Samples is called only where there is no package.
func (*task) Samples() ([]game.Level, error) { return nil, text.Errorf("package", 0, "%v", errNoPath) }

func (t *task) Levels(hidden bool) ([]game.Level, error) {
	listed := t.pack.Samples
	if hidden {
		if err := t.pack.checkSecrets(); err != nil {
			return nil, err
		}
		listed = t.pack.Secrets
	}
	var levels []game.Level
	for _, l := range listed {
		level := game.Level{Name: l.Name, Origin: l.Origin, FullFeedback: l.FullFeedback, Hint: l.hint, PrivateMessage: !hidden && !t.shares() && t.pack.hidesFiles(l)}
		level.Fetch = func() ([]byte, error) {
			c, err := t.pack.Case(l)
			if err != nil {
				return nil, err
			}
			return c.Encode()
		}
		levels = append(levels, level)
	}
	return levels, nil
}

// Read takes a revealed case, or an input that is judged as a sample is, by the .ans file beside it.
func (t *task) Read(path string, data []byte) ([]game.Level, error) {
	ext := filepath.Ext(path)
	if !strings.EqualFold(ext, ".in") {
		if _, err := decodeCase(data); err != nil {
			return nil, text.Errorf(path, 0, "%v", err)
		}
		return []game.Level{{Data: data}}, nil
	}
	answerFile := strings.TrimSuffix(path, ext) + ".ans"
	if _, err := os.Stat(answerFile); err != nil {
		return nil, text.Errorf(path, 0, "this input has no .ans file beside it; add one, which may be empty if the validator needs none")
	}
	answer, err := text.ReadFile(answerFile)
	if err != nil {
		return nil, err
	}
	data, err = newCase(t.pack.Groups[groupName(sampleDir)].caseSettings, data, answer).Encode()
	return []game.Level{{Data: data}}, err
}

// Solve can only quote the answer file: a package has no reference solver.
func (*task) Solve(_ context.Context, level game.Level) (game.Answer, error) {
	c, err := decodeCase(level.Data)
	return game.Answer{Text: quote(bytes.TrimSpace(c.Answer[:min(len(c.Answer), longestQuote)]))}, err
}
