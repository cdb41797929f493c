// Package config reads contests.yaml and entry.yaml. Every mistake that can be
// seen in them is reported with its line, before anything runs.
package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// DefaultFile is where an event is described.
const DefaultFile = build.EventFile

// format is the version of contests.yaml that a file without the key has.
const format = 1

// An Event is one contests.yaml: some contests, and the folder that they live in.
type Event struct {
	// File is the path of contests.yaml, and Dir its folder.
	File, Dir string
	// Games are those that a contest may be.
	Games game.List

	Title string `yaml:"title"`
	// Round is the one that the contests are read for. The file gives the default of --round.
	Round string `yaml:"round"`
	// Sandbox is the weakest that is accepted.
	Sandbox sandbox.Isolation `yaml:"sandbox"`
	Publish Publish           `yaml:"publish"`
	// Overall is empty unless the event ranks over all its contests.
	Overall Overall `yaml:"overall"`
	// HandIn tells contestants, in a kit, where to hand in. A contest may have its own.
	HandIn string `yaml:"hand-in"`
	// Roster is the path of the list of people as it is written, or empty.
	Roster string `yaml:"roster"`
	Total  Total  `yaml:"grading"`
	// Zone applies to moments that name none. It is [time.Local] unless the file has `timezone`.
	Zone *time.Location
	// Contests are in the order of the file.
	Contests []*Contest
	Server   Server `yaml:",inline"`
	// Decisions are those of Round. Its contests have them applied.
	Decisions Decisions

	node      strictyaml.Node
	languages map[string]build.Language
	// timezone and defaultRound are as the file has them.
	timezone, defaultRound string
	live                   liveKeys
}

// Publish says what published results may show.
type Publish struct {
	Authors bool `yaml:"authors"`
	Passed  bool `yaml:"passed"`
}

// Load reads an event.
func Load(games game.List, file string) (*Event, error) {
	event, err := LoadHead(games, file)
	if err != nil {
		return nil, err
	}
	return event, event.readContests()
}

// LoadHead reads an event without its contests. That is all that a stored round
// needs, which so stays open when a contest's files are gone.
func LoadHead(games game.List, file string) (*Event, error) {
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil, text.Errorf(file, 0, "no such file; go to the event's folder, name the file with --config, or start an event with `podium init DIR`")
	}
	data, err := text.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return parseHead(games, file, data)
}

// Parse reads an event from the content of its file.
func Parse(games game.List, file string, data []byte) (*Event, error) {
	event, err := parseHead(games, file, data)
	if err != nil {
		return nil, err
	}
	return event, event.readContests()
}

// headKeys are the keys at the top of the file that are no fields of an [Event].
type headKeys struct {
	Format    int                       `yaml:"format"`
	Timezone  string                    `yaml:"timezone"`
	Languages map[string]build.Language `yaml:"languages"`
	Contests  strictyaml.Node           `yaml:"contests"`
	Live      liveKeys                  `yaml:",inline"`
}

func parseHead(games game.List, file string, data []byte) (*Event, error) {
	event := &Event{
		File: file, Dir: filepath.Dir(file), Games: games,
		Round: "round-1", Sandbox: sandbox.Landlock, Zone: time.Local,
	}
	event.Publish = Publish{Authors: !event.Imported(), Passed: true} // students have not agreed to be named
	rest := headKeys{Format: format}
	root, err := strictyaml.Parse(file, data, strictyaml.Keys(event, &rest))
	if err = cmp.Or(human.CheckEncoding(file, data), err); err != nil {
		return nil, err
	}
	event.node = root
	if err := root.Fill(event, &rest); err != nil {
		return nil, err
	}
	if rest.Format != format {
		return nil, root.Lookup("format").Errorf("this podium reads format %d; install a newer one", format)
	}
	if err := disk.CheckName(event.Round); err != nil {
		return nil, root.Lookup("round").Errorf("%v", err)
	}
	if rest.Timezone != "" {
		if event.Zone, err = human.ParseZone(rest.Timezone); err != nil {
			return nil, root.Lookup("timezone").Errorf("%v", err)
		}
	}
	event.languages, event.live = rest.Languages, rest.Live
	event.timezone, event.defaultRound = rest.Timezone, event.Round
	event.Server.resolve(event.Dir)
	return event, nil
}

func (e *Event) readContests() error {
	pairs, err := e.node.Lookup("contests").Pairs()
	if err != nil {
		return err
	}
	if e.Decisions, err = e.readDecisions(); err != nil {
		return err
	}
	if len(pairs) == 0 {
		return text.Errorf(e.File, 0, "there is no contest; add one, as in `contests: {sokoslide: {}}`")
	}
	for _, pair := range pairs {
		if slices.ContainsFunc(e.Contests, func(c *Contest) bool { return disk.Fold(c.Name) == disk.Fold(pair.Name) }) {
			return pair.Key.Errorf("the contest %s differs from another only in case; rename it", text.Quote(pair.Name))
		}
		if err := disk.CheckName(pair.Name); err != nil {
			return pair.Key.Errorf("%v", err)
		}
		roundKeys, err := e.roundKeys(pair)
		if err != nil {
			return err
		}
		contest, err := e.readContest(pair, roundKeys, nil)
		if err != nil {
			return err
		}
		e.Contests = append(e.Contests, contest)
	}
	return nil
}

// Contest returns the contest of a name.
func (e *Event) Contest(name string) (*Contest, error) {
	var names []string
	for _, contest := range e.Contests {
		if disk.Fold(contest.Name) == disk.Fold(name) {
			return contest, nil
		}
		names = append(names, contest.Name)
	}
	return nil, text.Errorf(e.File, 0, "there is no contest %s; %s", text.Quote(name), human.Suggest(name, names))
}

// Select returns the named contests, each once, or all if none is named.
func (e *Event) Select(names []string) ([]*Contest, error) {
	if len(names) == 0 {
		return e.Contests, nil
	}
	var contests []*Contest
	for _, name := range names {
		contest, err := e.Contest(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(contests, contest) {
			contests = append(contests, contest)
		}
	}
	return contests, nil
}
