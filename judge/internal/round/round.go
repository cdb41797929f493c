// Package round is the stored round: its results, and what lies behind them
// that may not be published. Everything that is shown or published after a round
// comes from here, never from contests.yaml or the submissions as they are now.
//
// # The files under private/
//
//	secret                        the line "podium-secret 1", then the event's secret
//	store/                        every level and submission, by SHA-256
//	intake/CONTEST/               the list of submissions, and which are in submissions/
//	limits/                       packages' derived time limits
//	course/                       people, hand-ins and marks
//	server/                       the server's SQLite database and certificates
//	rounds/ROUND/round.json       the judged round
//	rounds/ROUND/levels/          the drawn levels, with answers and readable copies
//	rounds/ROUND/evaluations/     each judged submission's result
//	rounds/ROUND/journal          the runs, as package journal describes them
//	rounds/ROUND/attachments      their gzipped transcripts and logs
//	rounds/ROUND/seal.json        the seal, with salts and amendments
//	rounds/ROUND/decisions.json   decisions made on the server's pages
//	rounds/ROUND/published.json   the files written to results/
//	rounds/ROUND/publishing.log   the files that are being written there
//
// A generated level's seed is an HMAC-SHA256 of the round, the contest and its number,
// under the secret.
package round

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

const (
	format   = 2
	fileName = "round.json"
	// lockName is the file that a command locks while it changes the round.
	lockName = "lock"
)

// A Round is the content of round.json.
type Round struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Title  string `json:"title,omitempty"`
	// From and Top say which entries go through to this round, if not all do.
	From string `json:"from,omitempty"`
	Top  int    `json:"top,omitempty"`
	// Revealed says that the hidden levels are disclosed.
	Revealed bool       `json:"revealed,omitempty"`
	Contests []*Contest `json:"contests"`
	// Overall is the ranking over all contests, if the event has one.
	Overall *results.Overall `json:"overall,omitempty"`

	// Dir is the round's private folder, and Store has its entries and levels.
	Dir   string      `json:"-"`
	Store store.Store `json:"-"`
	// Seal is the private one, which has no contests if the round is not sealed.
	Seal *level.Seal `json:"-"`
	// Games can open each contest's game.
	Games game.List `json:"-"`
}

// CheckName refuses what cannot be the name of a round.
func CheckName(name string) error {
	if err := disk.CheckName(name); err != nil {
		return text.Errorf("round", 0, "%v", err)
	}
	return nil
}

// Open returns an event's round, which has no contests if it was never judged.
func Open(event *config.Event, name string) (*Round, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	round := &Round{Name: name, Dir: event.RoundDir(name), Store: store.Store{Dir: event.StoreDir()}, Games: event.Games}
	if err := disk.ReadJSON(filepath.Join(round.Dir, fileName), format, round); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	round.Name = name // its folder may have been renamed
	if round.Format == 1 {
		round.upgrade()
	}
	var err error
	if round.Seal, err = level.ReadSeal(round.Dir); err != nil {
		return nil, err
	}
	return round, nil
}

// upgrade fills in what format 1 did not store.
func (r *Round) upgrade() {
	for _, contest := range r.Contests {
		contest.FirstJudged = r.firstOpened()
		for i, entry := range contest.Entries {
			contest.Entries[i].Submission = submission.New(entry.Name, entry.Source)
		}
	}
}

// firstOpened stands in for the time at which a round was first judged, where that is not known.
func (r *Round) firstOpened() time.Time {
	info, err := os.Stat(filepath.Join(r.Dir, "levels"))
	if err != nil {
		return time.Time{}
	}
	if _, err := os.Stat(string(evaluationsIn(r.Dir))); err == nil && r.Format != 1 {
		return info.ModTime()
	}
	// A century earlier puts a round of format 1 before all later ones. Folders that were
	// copied together have the same time, or nearly, and are then ordered by their names.
	return info.ModTime().AddDate(-100, 0, 0).Truncate(time.Second)
}

// WithLock opens a round for one command that changes it, and keeps every other
// such command out until that has returned. Reading and publishing it stay possible.
func WithLock(event *config.Event, name string, use func(*Round) error) error {
	if err := cmp.Or(CheckName(name), event.MakePrivate()); err != nil {
		return err
	}
	unlock, err := disk.TryLock(filepath.Join(event.RoundDir(name), lockName))
	if errors.Is(err, disk.ErrLocked) {
		return text.Errorf(event.RoundDir(name), 0, "another podium is working on this round; wait for it, or stop it")
	} else if err != nil {
		return err
	}
	defer unlock()
	stored, err := Open(event, name)
	if err != nil {
		return err
	}
	return use(stored)
}

// Load returns a round that has been judged.
func Load(event *config.Event, name string) (*Round, error) {
	round, err := Open(event, name)
	if err != nil {
		return nil, err
	}
	refusal := round.Allows(Reading)
	if refusal == nil {
		return round, nil
	}
	if _, err := os.Stat(event.Results(name, "results.json")); err == nil {
		return nil, text.Errorf(round.Dir, 0, "this round is not stored here, only published in %s; read it there, or copy private/ from the machine that judged it", event.Results(name))
	}
	judged := slices.DeleteFunc(Names(event), func(other string) bool {
		_, err := os.Stat(filepath.Join(event.RoundDir(other), fileName))
		return err != nil
	})
	if len(judged) > 0 {
		refusal = fmt.Errorf("%w, or %s", refusal, human.Suggest(name, judged))
	}
	return nil, refusal
}

// Resolve returns a round's name as its folder spells it, if it has one that differs only in case.
func Resolve(event *config.Event, name string) string {
	names := Names(event)
	if at := slices.IndexFunc(names, func(other string) bool { return disk.Fold(other) == disk.Fold(name) }); at >= 0 && !slices.Contains(names, name) {
		return names[at]
	}
	return name
}

// Names lists an event's rounds, judged or not.
func Names(event *config.Event) []string {
	var names []string
	folders, _ := os.ReadDir(event.RoundDir("")) // without the folder there are none
	for _, folder := range folders {
		if folder.IsDir() && CheckName(folder.Name()) == nil {
			names = append(names, folder.Name())
		}
	}
	return names
}

// Save replaces the stored round.
func (r *Round) Save() error {
	r.Format = format
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return disk.WriteFile(filepath.Join(r.Dir, fileName), data)
}

// Find returns the stored contest of a name, or nil.
func (r *Round) Find(name string) *Contest {
	for _, contest := range r.Contests {
		if disk.Fold(contest.Results.Name) == disk.Fold(name) {
			return contest
		}
	}
	return nil
}

// Contest is like [Round.Find], for a name that the user gave.
func (r *Round) Contest(name string) (*Contest, error) {
	if contest := r.Find(name); contest != nil {
		return contest, nil
	}
	var names []string
	for _, contest := range r.Contests {
		names = append(names, contest.Results.Name)
	}
	return nil, text.Errorf(r.Name, 0, "this round has no contest %s; %s", text.Quote(name), human.Suggest(name, names))
}

// Only returns the round as if it had just these contests.
func (r *Round) Only(contests ...*Contest) *Round {
	part := *r
	if part.Contests = contests; len(contests) != len(r.Contests) {
		part.Overall = nil
	}
	return &part
}

// Results returns the round in its published format, with nothing withheld.
func (r *Round) Results() results.Round {
	round := results.Round{Format: results.Format, Round: r.Name, Title: r.Title, Revealed: r.Revealed, Overall: r.Overall}
	var weakest sandbox.Isolation
	for _, contest := range r.Contests {
		round.Contests = append(round.Contests, contest.Results)
		if weakest == "" || contest.Sandbox != "" && !contest.Sandbox.AtLeast(weakest) {
			weakest = contest.Sandbox
		}
	}
	round.Sandbox = string(cmp.Or(weakest, sandbox.None))
	return round
}
