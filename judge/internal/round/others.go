package round

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/results"
)

// Others are an event's other rounds, as far as they bear on one.
type Others []*Round

// OpenOthers returns every round of an event but one. A round whose file cannot be read
// blocks no other: it is taken to have judged the levels that were loaded for it.
func OpenOthers(event *config.Event, except string) Others {
	var others Others
	for _, name := range Names(event) {
		if name == except {
			continue
		}
		other, err := Open(event, name)
		if err != nil {
			other = salvage(event, name)
		}
		others = append(others, other)
	}
	folders, _ := os.ReadDir(event.Results()) // without the folder nothing is published
	for _, folder := range folders {
		name := folder.Name()
		stored := func(other *Round) bool { return other.Name == name && len(other.Contests) > 0 }
		if name != except && !slices.ContainsFunc(others, stored) && PublishedAsRevealed(event, name) {
			others = append(others, publishedOnly(event, name))
		}
	}
	return others
}

// PublishedAsRevealed says that results/ has a round's hidden levels.
func PublishedAsRevealed(event *config.Event, name string) bool {
	return len(proofsOf(event, name)) > 0
}

// A revealed round's results have a RevealedFolder, with a folder and a ProofFile for each contest.
const (
	RevealedFolder = "revealed"
	ProofFile      = "proof.json"
)

// proofsOf maps the name of each revealed contest's folder to the file that lists its levels.
func proofsOf(event *config.Event, name string) map[string]string {
	proofs := map[string]string{}
	folders, _ := os.ReadDir(event.Results(name, RevealedFolder)) // without the folder nothing is revealed
	for _, folder := range folders {
		if folder.IsDir() {
			proofs[folder.Name()] = event.Results(name, RevealedFolder, folder.Name(), ProofFile)
		}
	}
	return proofs
}

// publishedOnly returns the levels of a revealed round that is not stored here, as in a clone without private/.
func publishedOnly(event *config.Event, name string) *Round {
	r := &Round{Name: name, Revealed: true, Seal: &level.Seal{}}
	for contest, file := range proofsOf(event, name) {
		var proof struct{ Levels []game.Level }
		if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &proof) == nil {
			r.Contests = append(r.Contests, &Contest{Results: results.Contest{Name: contest}, Levels: proof.Levels})
		}
	}
	return r
}

func salvage(event *config.Event, name string) *Round {
	r := &Round{Name: name, Dir: event.RoundDir(name), Revealed: PublishedAsRevealed(event, name), Seal: &level.Seal{}}
	for contest, levels := range level.Loaded(r.Dir) {
		r.Contests = append(r.Contests, &Contest{Results: results.Contest{Name: contest}, Levels: levels, FirstJudged: r.firstOpened()})
	}
	return r
}

// Later names a round that first judged a contest after the given round did, or returns "".
func (others Others) Later(than *Round, contest string) string {
	own := than.Find(contest)
	if own == nil {
		return ""
	}
	for _, other := range others {
		judged := other.Find(contest)
		if judged != nil && other.Name != than.Name && other.Name != than.From &&
			(other.From == than.Name || !judged.FirstJudged.IsZero() && cmp.Or(judged.FirstJudged.Compare(own.FirstJudged), len(other.Name)-len(than.Name), strings.Compare(other.Name, than.Name)) > 0) {
			return other.Name
		}
	}
	return ""
}
