package round

import (
	"cmp"
	"os"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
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
		if disk.Fold(name) == disk.Fold(except) {
			continue
		}
		other, err := Open(event, name)
		if err != nil {
			other = salvage(event, name)
		}
		others = append(others, other)
	}
	return others
}

func salvage(event *config.Event, name string) *Round {
	r := &Round{Name: name, Dir: event.RoundDir(name), Seal: &level.Seal{}}
	if published, err := os.Open(event.Results(name, "results.json")); err == nil {
		shown, _ := results.Read(published) // what cannot be read has revealed nothing
		r.Revealed = shown.Revealed
		_ = published.Close()
	}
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
			(other.From == than.Name || cmp.Or(judged.FirstJudged.Compare(own.FirstJudged), strings.Compare(other.Name, than.Name)) > 0) {
			return other.Name
		}
	}
	return ""
}
