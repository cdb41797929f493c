// Package icpc is the game `package`: an organizer's own task in the ICPC
// problem package format. Each test case becomes a level that holds all about
// it, and the output validator is the game's helper, so a referee never sees the
// package. The referee gives the package's own scores, whatever the ranking.
package icpc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

const (
	revision = 1
	// usualMemory is what the format calls typical, and what packages are written for.
	usualMemory        = 2 * game.GiB
	usualValidatorTime = time.Minute
)

// task has the contest's keys, which stay at home, and what a referee must know, which travels.
type task struct {
	Path           string  `yaml:"path" json:"-"`
	Rank           ranking `yaml:"rank" json:"-"`
	ShareValidator bool    `yaml:"share-validator" json:"-"`

	Interactive bool `json:"interactive,omitempty"`
	// Validator is nil for the default one.
	Validator *validator `json:"validator,omitempty"`

	// pack is empty until the task is loaded.
	pack     *Package
	starters map[string]store.Tree
}

// New returns the game, still without a package.
func New() game.Game { return &task{ShareValidator: true, pack: &Package{}} }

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

func (t *task) Load(dir string) (path string, err error) {
	if t.Path == "" {
		return "", errNoPath
	}
	if path = filepath.FromSlash(strings.ReplaceAll(t.Path, `\`, "/")); !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	pack, err := Open(path)
	switch {
	case errors.Is(err, ErrNoProblem) && !t.ShareValidator:
		return "", fmt.Errorf("%w (a kit with `share-validator: false` has none, and cannot test entries)", err)
	case err != nil:
		return "", err
	case t.Rank == byBest && !pack.Scoring:
		return "", errors.New("`rank: relative` compares scores, and this problem is pass-fail; use `rank: passed` or `rank: speed`")
	case pack.Minimize && t.Rank != byBest && t.Rank != byPassed:
		return "", errors.New("podium supports `objective: min` only with `rank: relative` or `rank: passed`; set one of them")
	}
	t.pack, t.Interactive, t.Validator = pack, pack.Interactive, validatorOf(pack)
	t.starters, err = pack.Starters()
	return path, err
}

func (t *task) Rules() game.Rules {
	limits := t.pack.Limits
	rules := game.Rules{
		Revision: revision,
		Ranking:  results.Ranking{Timed: t.Rank == bySpeed, Points: t.pack.Scoring && t.Rank != byPassed, Relative: t.Rank == byBest},
		Limits: game.Limits{
			Time:   cmp.Or(limits.Time, game.DefaultTime),
			Memory: cmp.Or(game.Size(limits.Memory), usualMemory),
			Output: cmp.Or(game.Size(limits.Output), game.DefaultOutput),
			Stack:  game.DefaultStack,
		},
		OpenTime:   limits.Time == 0,
		Extensions: []string{".case", ".in"},
		Build:      build.Interface{Starters: t.starters},
		Policy: build.Policy{
			Languages: t.pack.Languages,
			Bounds:    build.Bounds{Size: limits.Code, Time: limits.CompileTime, Memory: limits.CompileMemory},
		},
	}
	if t.pack.Scoring {
		rules.Scoring = &rank.Scoring{Method: t.method(), Root: t.pack.Root}
	}
	if t.Rank == byBest {
		rules.Columns = []results.Column{rank.RawColumn}
	}
	if v := t.Validator; v != nil {
		rules.Validator = &build.Request{Settings: v.Settings, Stack: int64(game.DefaultStack), Memory: v.Memory}
	}
	return rules
}

func (t *task) method() rank.Method {
	switch {
	case t.Rank == byPassed:
		return rank.ByCount
	case t.pack.Minimize:
		return rank.ByLowest
	case t.Rank == byBest:
		return rank.ByHighest
	}
	return rank.ByGroups
}

func (t *task) Assets() store.Tree { return t.pack.Validator }

// Samples is called only where there is no package.
func (*task) Samples() ([]game.Level, error) { return nil, text.Errorf("package", 0, "%v", errNoPath) }

func (t *task) Levels(hidden bool) ([]game.Level, error) {
	listed := t.pack.Samples
	if hidden {
		if listed = t.pack.Secrets; len(listed) == 0 {
			return nil, t.pack.Errorf("data/secret", "there is no test case here; a round needs some, and `podium test` runs on the samples alone")
		}
	}
	var levels []game.Level
	for _, l := range listed {
		levels = append(levels, game.Level{Name: l.Name, Origin: l.Origin, Fetch: func() ([]byte, error) {
			c, err := t.pack.Case(l)
			if err != nil {
				return nil, err
			}
			return c.Encode()
		}})
	}
	return levels, nil
}

// Read takes a revealed case, or an input that is judged as a sample is, by the .ans file beside it.
func (t *task) Read(path string, data []byte) ([]game.Level, error) {
	ext := filepath.Ext(path)
	if !strings.EqualFold(ext, ".in") {
		if _, err := DecodeCase(data); err != nil {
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
	data, err = NewCase(t.pack.Loose, data, answer).Encode()
	return []game.Level{{Data: data}}, err
}

// Solve can only quote the answer file: a package has no reference solver.
func (*task) Solve(_ context.Context, level game.Level) (game.Answer, error) {
	c, err := DecodeCase(level.Data)
	const enough = 200 // more than a quote shows
	return game.Answer{Text: text.Quote(string(bytes.TrimSpace(c.Answer[:min(len(c.Answer), enough)])))}, err
}

func validatorOf(pack *Package) *validator {
	if len(pack.Validator) == 0 {
		return nil
	}
	v := &validator{
		Time:   cmp.Or(pack.Limits.ValidatorTime, usualValidatorTime),
		Memory: cmp.Or(pack.Limits.ValidatorMemory, int64(usualMemory)),
		Output: cmp.Or(pack.Limits.ValidatorOutput, int64(game.DefaultOutput)),
	}
	has := func(script string) bool {
		return slices.ContainsFunc(pack.Validator, func(file store.File) bool { return file.Path == script })
	}
	if has("build") {
		v.Settings.Build = "./build"
	}
	if has("build") || has("run") {
		v.Settings.Run = "./run"
	}
	return v
}
