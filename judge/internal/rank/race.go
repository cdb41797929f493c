package rank

import (
	"maps"
	"math"
	"slices"

	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// A race is a heat with its result.
type race struct {
	sheet  Input
	heat   Comparison
	result timing.Result
}

// Compare sets two entries of the sheet against each other in the heat that ranks
// them, each with its faster build. The comparison's levels are those returned.
func (s Input) Compare(a, b int) (comparison timing.Comparison, levels []int, raced bool) {
	for _, need := range s.needed() {
		if at := s.covering(need); at >= 0 {
			r := race{s, s.Heats[at], s.Heats[at].Record.Analyze()}
			best := r.best(need.Racers)
			first, hasFirst := best[a]
			if second, hasSecond := best[b]; hasFirst && hasSecond {
				return r.result.Compare(first, second), r.heat.Levels, true
			}
		}
	}
	return timing.Comparison{}, nil, false
}

// best maps each entry among the racers to the place in the heat of its fastest build.
func (r race) best(racers []BuildID) map[int]int {
	best := map[int]int{}
	for _, racer := range racers {
		place := slices.Index(r.heat.Racers, racer)
		if other, seen := best[racer.Entry]; !seen || r.result.Times[place].Seconds < r.result.Times[other].Seconds {
			best[racer.Entry] = place
		}
	}
	return best
}

// time gives the racers' standings their times, and the ranked ones their order.
func (r race) time(racers []BuildID, standings []results.Standing, order []int) {
	places := slices.Sorted(maps.Values(r.best(racers)))
	ranked := slices.DeleteFunc(slices.Clone(places), func(place int) bool {
		return standings[r.heat.Racers[place].Entry].Status != results.Ranked
	})
	for i, rank := range r.result.Ranks(ranked) {
		order[r.heat.Racers[ranked[i]].Entry] = rank
	}
	if len(ranked) == 0 {
		ranked = places
	}
	fastest := math.Inf(1)
	for _, place := range ranked {
		fastest = min(fastest, r.result.Times[place].Seconds)
	}
	for _, place := range places {
		racer, measured := r.heat.Racers[place], r.result.Times[place]
		standing := &standings[racer.Entry]
		r.sheet.Attempt(racer).fill(r.sheet.Ranking, standing)
		var startups []float64
		for i, level := range r.heat.Levels {
			standing.Runs[level].Seconds = rounded(measured.Levels[i])
			startups = append(startups, standing.Runs[level].StartupSeconds)
		}
		slices.Sort(startups)
		if measured.Erratic {
			standing.Notes = append(slices.Clone(standing.Notes), "some of its runs were much slower than the rest, and count in full")
		}
		standing.Seconds = rounded(measured.Seconds)
		standing.Speed = &results.Speed{
			Low: rounded(measured.Low), High: rounded(measured.High), Ratio: rounded(measured.Seconds / fastest),
			StartupSeconds: startups[len(startups)/2],
		}
	}
}

// summary adds this race to what is said of a contest's timing. The noisiest race speaks for all.
func (r race) summary(sofar *results.Timing) *results.Timing {
	if sofar == nil {
		sofar = &results.Timing{}
	}
	sofar.Blocks += r.result.Blocks
	sofar.Noisy = sofar.Noisy || r.result.Noisy
	if r.result.Control >= 0 && r.result.NoiseFloor >= sofar.NoiseFloor {
		sofar.Control = r.sheet.Entries[r.heat.Racers[r.result.Control].Entry].Standing.Entry
		sofar.NoiseFloor = rounded(r.result.NoiseFloor)
	}
	return sofar
}
