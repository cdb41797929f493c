package round

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

const evaluationFormat = 1

// An Evaluation is the result of one submission on one set of levels. It depends on
// no rival, and on none of the organizer's decisions about the entry's place.
type Evaluation struct {
	Format int `json:"format"`
	// Basis is the hash of the rules, the limits and the levels that it was judged under.
	Basis string `json:"basis"`
	// Entry is its private part, with the submission, and Result the part that is ranked.
	Entry  Entry      `json:"entry"`
	Result rank.Entry `json:"result"`
	// Job is what it takes to run it again, and Program the id of what was built from that.
	Job     job.Entry `json:"job"`
	Program string    `json:"program,omitempty"`
	// Hosts are where it was built and run, and Toolchains what built it.
	Hosts      []job.Host `json:"hosts,omitempty"`
	Toolchains []string   `json:"toolchains,omitempty"`
}

// Evaluations is the folder in which a round keeps every evaluation, also those of
// versions that no longer count.
type Evaluations string

// EvaluationsOf returns those of an event's round.
func EvaluationsOf(event *config.Event, round string) Evaluations {
	return evaluationsIn(event.RoundDir(round))
}

func evaluationsIn(roundDir string) Evaluations {
	return Evaluations(filepath.Join(roundDir, "evaluations"))
}

// Version returns a contest as if one submission, by its id, had been its only entry.
// It has no rank, and the levels are those that it was last judged on.
func (r *Round) Version(contest *Contest, id string) (*Contest, error) {
	name, dir := contest.Results.Name, evaluationsIn(r.Dir)
	basis := dir.Latest(name)[id]
	if basis == "" {
		return nil, text.Errorf(r.Name, 0, "no version %s was judged in this round; `%s` lists the versions", text.Quote(id), human.ShellCommand("podium", "submit", name))
	}
	e, err := dir.Load(name, id, basis)
	if err != nil {
		return nil, err
	}
	alone := *contest
	if alone.Levels, err = dir.LoadLevels(name, basis); err != nil {
		return nil, err
	}
	alone.Results.Levels, alone.Results.PassMark, alone.Results.Late = ListLevels(alone.Levels), nil, nil
	alone.Entries, alone.Input = []Entry{e.Entry}, rank.Input{Ranking: contest.Input.Ranking, Scoring: contest.Input.Scoring, Entries: []rank.Entry{e.Result}}
	alone.Input.Fill(&alone.Results)
	alone.Results.Standings[0].Rank = 0
	return &alone, nil
}

// ListLevels returns levels as results list them.
func ListLevels(levels []game.Level) (listed []results.Level) {
	for _, level := range levels {
		listed = append(listed, results.Level{Name: level.Name, Hidden: level.Hidden})
	}
	return listed
}

type storedLevels struct {
	Format int          `json:"format"`
	Levels []game.Level `json:"levels"`
}

// SaveLevels keeps the levels of a basis, which its evaluations refer to by their order.
func (dir Evaluations) SaveLevels(contest, basis string, levels []game.Level) error {
	return disk.WriteJSON(dir.path(contest, "levels", basis), storedLevels{evaluationFormat, levels})
}

// LoadLevels returns what [Evaluations.SaveLevels] has kept.
func (dir Evaluations) LoadLevels(contest, basis string) ([]game.Level, error) {
	var stored storedLevels
	err := disk.ReadJSON(dir.path(contest, "levels", basis), evaluationFormat, &stored)
	return stored.Levels, err
}

func (dir Evaluations) path(contest, id, basis string) string {
	return filepath.Join(string(dir), contest, filepath.Base(id+"."+basis+".json"))
}

// Save keeps an evaluation, in the place of an earlier one of the same submission and basis.
func (dir Evaluations) Save(contest string, e Evaluation) error {
	e.Format = evaluationFormat
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return disk.WriteFile(dir.path(contest, e.Entry.Submission.ID, e.Basis), data)
}

// Load returns a kept evaluation. If there is none, the error wraps [fs.ErrNotExist].
func (dir Evaluations) Load(contest, id, basis string) (e Evaluation, err error) {
	err = disk.ReadJSON(dir.path(contest, id, basis), evaluationFormat, &e)
	return e, err
}

// Latest maps the id of each submission that was judged to the basis of its newest evaluation.
func (dir Evaluations) Latest(contest string) map[string]string {
	files, _ := os.ReadDir(filepath.Join(string(dir), contest)) // without the folder there are none
	bases, times := map[string]string{}, map[string]time.Time{}
	for _, file := range files {
		id, basis, _ := strings.Cut(strings.TrimSuffix(file.Name(), ".json"), ".")
		if info, err := file.Info(); err == nil && id != "" && id != "levels" && info.ModTime().After(times[id]) {
			bases[id], times[id] = basis, info.ModTime()
		}
	}
	return bases
}
