package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// A Contest is one game of an event, with its levels and limits in one round.
// It never changes once it is read.
type Contest struct {
	Name     string
	GameName string `yaml:"game"`
	// Game has its own keys filled in.
	Game game.Game
	// Task is the game again if it is a loaded task, and Event the contest's
	// event. Both are nil in a built-in game without a contests.yaml.
	Task  game.Task
	Event *Event
	// Assets is the hash of a task's assets in the store, where the task is that of a stored round.
	Assets string
	// Ranking and Scoring are the game's. Scoring is nil where a score is the sum over the runs.
	Ranking results.Ranking
	Scoring *rank.Scoring
	// Deadline is zero if there is none.
	Deadline human.Moment
	// Public is nil for the game's built-in samples.
	Public []Source `yaml:"public"`
	Hidden []Source `yaml:"hidden"`
	// Limits are complete, with the game's defaults.
	Limits game.Limits
	// OpenTime says that the time limit is still to be derived, for [Contest.WithTime].
	OpenTime    bool
	Policy      build.Policy `yaml:",inline"`
	SourceRules SourceRules  `yaml:"rules"`
	PassMark    PassMark     `yaml:"pass-mark"`
	Timing      Timing       `yaml:"timing"`
	Checks      Checks       `yaml:"checks"`
	Grading     Grading      `yaml:"grading"`
	// HandIn is as in [Event].
	HandIn string `yaml:"hand-in"`
	// Require lists the files that an entry must hold, as names or globs.
	Require []string `yaml:"require"`
	// MaxTeam is the most authors of an entry, or 0 for any number.
	MaxTeam        uint `yaml:"max-team"`
	PublishSources bool `yaml:"publish-sources"`
	// Overrides are keyed by [disk.Fold] of the entry's name.
	Overrides map[string]EntryOverride
	Live      Live

	// node has the keys of the contest with those of its round, and roundKeys only the latter.
	node, roundKeys, entryDefaults strictyaml.Node
}

// SourceRules says what follows from a broken source rule.
type SourceRules string

// The values of the key `rules`.
const (
	Warn    SourceRules = "warn"
	Enforce SourceRules = "enforce"
)

// Choices lists the valid values.
func (SourceRules) Choices() []string { return []string{string(Warn), string(Enforce)} }

// Timing steers a contest's timed runs.
type Timing struct {
	// Budget is the time that may be spent on them.
	Budget time.Duration `yaml:"budget"`
}

// Default returns the contest that a built-in game is without a contests.yaml.
func Default(games game.List, gameName string) (*Contest, error) {
	contest := &Contest{Name: gameName, GameName: gameName}
	if err := contest.setGame(games); err != nil {
		return nil, err
	}
	contest.Limits, contest.Ranking = contest.Game.Rules().Limits.Complete(), contest.Game.Rules().Ranking
	return contest, nil
}

// setGame looks the game up, and sets the defaults that follow from it.
func (c *Contest) setGame(games game.List) (err error) {
	c.GameName = strings.ToLower(c.GameName)
	if c.Game, err = games.New(c.GameName); err != nil {
		return err
	}
	rules := c.Game.Rules()
	c.SourceRules, c.Timing.Budget, c.PublishSources = Enforce, timing.DefaultBudget, rules.PublishSources
	c.PassMark.Reference = rules.Reference != nil
	return nil
}

// deferredKeys are those of a contest that can only be read once its game is known and loaded.
type deferredKeys struct {
	Deadline      strictyaml.Node `yaml:"deadline"`
	Limits        strictyaml.Node `yaml:"limits"`
	EntryDefaults strictyaml.Node `yaml:"entry-defaults"`
	Entries       strictyaml.Node `yaml:"entries"`
	Live          liveKeys        `yaml:",inline"`
	// Rounds is here for the advice on a misspelt key.
	Rounds strictyaml.Node `yaml:"rounds"`
}

// readKeys reads what needs no file of a contest, with a round's keys laid over its own.
func (e *Event) readKeys(pair strictyaml.Pair, roundKeys strictyaml.Node, stored *Stored) (c *Contest, rest deferredKeys, err error) {
	c = &Contest{Name: pair.Name, GameName: pair.Name, Event: e, roundKeys: roundKeys}
	c.node = pair.Value.Without("rounds").Merge(roundKeys, mergedKeys...)
	if err := c.readGame(pair); err != nil {
		return nil, rest, err
	}
	if stored != nil && !c.SetsInRound("path") {
		c.Policy = stored.Policy
	}
	c.Policy.Defined = e.languages
	if err := c.node.Fill(c, &c.Policy, &rest, c.Game); err != nil {
		return nil, rest, err
	}
	c.GameName, c.entryDefaults = strings.ToLower(c.GameName), rest.EntryDefaults
	if c.Deadline, err = c.moment(rest.Deadline); err != nil {
		return nil, rest, err
	}
	return c, rest, c.readSources(e.Dir)
}

// readContest reads a contest. Stored is nil unless its keys are those of a stored round.
func (e *Event) readContest(pair strictyaml.Pair, roundKeys strictyaml.Node, stored *Stored) (*Contest, error) {
	c, rest, err := e.readKeys(pair, roundKeys, stored)
	if err != nil {
		return nil, err
	}
	var keptChecks map[string]KeptCheck
	if stored != nil && !c.SetsInRound("checks") {
		keptChecks = stored.Checks
	}
	if c.SetsInRound("path") {
		stored = nil
	}
	if _, isTask := c.Game.(game.Task); isTask && stored != nil {
		err = c.restoreTask(stored)
	} else {
		err = c.loadTask()
		c.Ranking, c.Scoring = c.Game.Rules().Ranking, c.Game.Rules().Scoring
	}
	if err != nil {
		return nil, err
	}
	err = cmp.Or(
		c.readLimits(rest.Limits, stored),
		c.readLive(rest.Live),
		c.entryDefaults.Fill(c.newEntry().targets()...),
		c.readOverrides(rest.Entries),
		c.PassMark.check(c),
		c.readChecks(e, keptChecks),
		c.checkGrading(),
	)
	if err == nil {
		c.applyDecisions()
	}
	return c, err
}

func (c *Contest) readGame(pair strictyaml.Pair) error {
	named := pair.Value.Lookup("game")
	if err := named.Decode(&c.GameName); err != nil {
		return err
	}
	err := c.setGame(c.Event.Games)
	switch {
	case err == nil:
		return nil
	case named.IsNull():
		return pair.Key.Errorf("the contest %s has no key `game`, so its name must be a game's: %v", text.Quote(c.Name), err)
	}
	return named.Errorf("%v", err)
}

func (c *Contest) readLimits(node strictyaml.Node, stored *Stored) error {
	if c.Limits = c.Game.Rules().Limits; stored != nil {
		if c.Limits = stored.Limits; c.Limits.Time != 0 {
			c.Limits.Wall = 0 // it is among the keys, or follows from the time
		}
	}
	valid := slices.Sorted(maps.Keys(c.Limits.Complete().Format()))
	pairs, err := node.Pairs()
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		if !slices.Contains(valid, strings.ToLower(pair.Name)) {
			return pair.Key.Errorf("%s is not a limit of %s; %s", text.Quote(pair.Name), c.GameName, human.Suggest(pair.Name, valid))
		}
	}
	if err := node.Fill(&c.Limits); err != nil {
		return err
	}
	if commands := node.Lookup("commands"); !commands.IsNull() && c.Limits.Commands < 1 {
		return commands.Errorf("must be at least 1")
	}
	c.Limits, c.OpenTime = c.Limits.Complete(), stored == nil && c.Game.Rules().OpenTime && node.Lookup("time").IsNull()
	return nil
}

// WithTime returns a copy with another time limit, and another wall limit where that follows from it.
func (c *Contest) WithTime(limit time.Duration) *Contest {
	other := *c
	if c.node.Lookup("limits").Lookup("wall").IsNull() {
		other.Limits.Wall = 0
	}
	other.Limits.Time = limit
	other.Limits, other.OpenTime = other.Limits.Complete(), false
	return &other
}

// Zone applies to a time that names none: the event's if it has one, else the deadline's.
func (c *Contest) Zone() *time.Location {
	if c.Event.Zone == time.Local && c.Deadline.Zoned {
		return c.Deadline.End.Location()
	}
	return c.Event.Zone
}

func (c *Contest) moment(node strictyaml.Node) (human.Moment, error) {
	var written string
	if err := node.Decode(&written); err != nil || node.IsNull() {
		return human.Moment{}, err
	}
	moment, err := human.ParseMoment(written, c.Zone())
	if err != nil {
		return human.Moment{}, node.Errorf("%v", err)
	}
	return moment, nil
}
