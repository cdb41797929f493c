package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// mergedKeys are the keys of a contest that a round adds to. It replaces all others.
var mergedKeys = []string{"limits", "entries", "entry-defaults", "timing"}

// ForRound returns the event as it is in another round: with that round's keys
// under `rounds` laid over those of each contest.
func (e *Event) ForRound(round string) (*Event, error) {
	if err := disk.CheckName(round); err != nil {
		return nil, text.Errorf("round", 0, "%v", err)
	}
	other := *e
	other.Round, other.Contests = round, nil
	return &other, other.readContests()
}

// DefaultRound is the round that the file names.
func (e *Event) DefaultRound() string { return e.defaultRound }

// PlannedRounds lists the event's own round, and those that a contest names under `rounds`.
func (e *Event) PlannedRounds() []string {
	names := []string{e.defaultRound}
	contests, _ := e.node.Lookup("contests").Pairs() // mistakes are reported when the contests are read
	for _, contest := range contests {
		rounds, _ := contest.Value.Lookup("rounds").Pairs()
		for _, round := range rounds {
			if !slices.Contains(names, round.Name) {
				names = append(names, round.Name)
			}
		}
	}
	return names
}

// roundKeys returns a contest's keys for the event's round. It checks those of
// every round, as far as that needs none of their files.
func (e *Event) roundKeys(contest strictyaml.Pair) (own strictyaml.Node, err error) {
	rounds, err := contest.Value.Lookup("rounds").Pairs()
	for _, round := range rounds {
		if err := disk.CheckName(round.Name); err != nil {
			return own, round.Key.Errorf("%v", err)
		}
		for _, key := range []string{"game", "rounds"} {
			if value := round.Value.Lookup(key); value.Given() {
				return own, value.Errorf("a round cannot change this key; add another contest")
			}
		}
		if _, err := round.Value.Pairs(); err != nil {
			return own, err
		}
		if _, _, err := e.readKeys(contest, round.Value, nil); err != nil {
			return own, err
		}
		if disk.Fold(round.Name) == disk.Fold(e.Round) {
			own = round.Value
		}
	}
	return own, err
}

// SetsInRound says that the contest's present round has a key of its own under `rounds`.
func (c *Contest) SetsInRound(key string) bool { return c.roundKeys.Lookup(key).Given() }

// SetsDeadlineInRound says that the present round has a deadline of its own for an entry.
func (c *Contest) SetsDeadlineInRound(entry string) bool {
	return c.SetsInRound("deadline") || c.roundKeys.Lookup("entries").Lookup(entry).Lookup("deadline").Given()
}

// A Snapshot is a contest's settings as a round stores them, so that the round can
// be judged again after contests.yaml and the task's files have changed.
type Snapshot struct {
	// Keys are the contest's, as YAML, and Timezone is the event's.
	Keys     string `json:"keys"`
	Timezone string `json:"timezone,omitempty"`
	// Default says that its round was the one that the file named under `round`.
	Default bool `json:"default,omitempty"`
	// Deadline is the first instant after it, if there is one.
	Deadline time.Time `json:"deadline,omitzero"`
	// Start is when the contest began, if it says so.
	Start time.Time `json:"start,omitzero"`
	// Limits and Policy are complete, with what a task adds to the keys.
	Limits game.Limits  `json:"limits"`
	Policy build.Policy `json:"policy"`
	// Checks has, by name, what the checks took from their files.
	Checks map[string]KeptCheck `json:"checks,omitempty"`
}

// Snapshot returns the contest's settings, with some keys replaced.
func (c *Contest) Snapshot(replaced map[string]any) (Snapshot, error) {
	keys := map[string]any{}
	pairs, err := c.node.Pairs()
	for _, pair := range pairs {
		keys[strings.ToLower(pair.Name)] = pair.Value
	}
	maps.Copy(keys, replaced)
	data, marshalErr := yaml.Marshal(keys)
	return Snapshot{Keys: string(data), Timezone: c.Event.timezone, Start: c.Live.Start,
		Default: disk.Fold(c.Event.Round) == disk.Fold(c.Event.defaultRound), Deadline: c.Deadline.End, Limits: c.Limits, Policy: c.Policy}, cmp.Or(err, marshalErr)
}

// Stored is all that a stored round knows of a contest's settings.
type Stored struct {
	Snapshot
	Game    game.Spec
	Ranking results.Ranking
	Scoring *rank.Scoring
}

// Restore returns the contest with the stored settings in the place of its own, and
// the keys of its present round laid over them. A task's files are read only if
// those keys name them.
func (c *Contest) Restore(stored Stored) (*Contest, error) {
	event, pair, err := c.keptKeys(stored.Snapshot)
	if err != nil {
		return nil, err
	}
	return event.readContest(pair, c.roundKeys, &stored)
}

// keptKeys returns a snapshot's keys, and the event as it was when they were read.
func (c *Contest) keptKeys(kept Snapshot) (*Event, strictyaml.Pair, error) {
	event := *c.Event
	event.languages, event.timezone, event.Zone = kept.Policy.Defined, kept.Timezone, time.Local
	node, err := strictyaml.Parse(event.File, []byte(kept.Keys), nil)
	if err == nil && kept.Timezone != "" {
		event.Zone, err = human.ParseZone(kept.Timezone)
	}
	return &event, strictyaml.Pair{Name: c.Name, Value: node}, err
}

// restoreTask gives a task what it would take from its files.
func (c *Contest) restoreTask(stored *Stored) (err error) {
	for _, key := range strictyaml.Keys(c.Game) {
		if value := c.roundKeys.Lookup(key); value.Given() {
			return value.Errorf("this round keeps the task that it was judged with; to change that, give it the task's `path` too")
		}
	}
	c.Game, err = c.Event.Games.Open(stored.Game)
	c.Assets, c.Ranking, c.Scoring = stored.Game.Assets, stored.Ranking, stored.Scoring
	return err
}
