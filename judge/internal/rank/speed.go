package rank

import (
	"maps"
	"slices"

	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// A speedTable holds standings while they get their times. Order has each entry's
// rank among those of its merit, from 1, and 0 if it was not timed.
type speedTable struct {
	Input
	standings []results.Standing
	order     []int
}

// fillTimes gives the timed entries their times and their order.
func (t speedTable) fillTimes() *results.Timing {
	c := t.comparison()
	if c == nil {
		return nil
	}
	result := c.Record.Analyze()
	gap := func(program, other int) *results.Gap {
		ratio := result.Ratio(program, other)
		return &results.Gap{Entry: t.standings[c.Builds[other].Entry].Entry, Ratio: rounded(ratio.Ratio), Low: rounded(ratio.Low), High: rounded(ratio.High)}
	}
	for _, group := range c.Record.Groups {
		counted, ranked := t.counted(c.Builds, group, result.Times)
		sorted, ranks := result.Ranks(ranked)
		winner := fastest(ranked, result.Times)
		for _, program := range counted {
			standing := t.setTime(c.Builds[program], result.Times[program], result.Times[winner])
			standing.Seconds = 0
			for level, seconds := range result.Times[program].Levels {
				standing.Runs[level].Seconds = rounded(seconds)
				standing.Seconds = rounded(standing.Seconds + rounded(seconds))
			}
			standing.Speed.StartupSeconds = usualStartup(slices.DeleteFunc(slices.Clone(standing.Runs), failed))
			if program != winner {
				standing.Speed.Winner = gap(program, winner)
			}
		}
		for i, program := range sorted {
			if t.order[c.Builds[program].Entry] = ranks[i]; i > 0 {
				t.standings[c.Builds[program].Entry].Speed.Ahead = gap(program, sorted[i-1])
			}
		}
	}
	difference, noisy := result.Resolution()
	return &results.Timing{Blocks: len(c.Record.Blocks), NoiseFloor: rounded(difference), Noisy: noisy}
}

// counted picks each entry's fastest build from a group of programs. Ranked has
// those of the ranked entries, or all if there are none.
func (t speedTable) counted(builds []BuildID, group []int, times []timing.Time) (counted, ranked []int) {
	byEntry := map[int]int{}
	for _, program := range group {
		if other, seen := byEntry[builds[program].Entry]; !seen || times[program].Seconds < times[other].Seconds {
			byEntry[builds[program].Entry] = program
		}
	}
	counted = slices.Sorted(maps.Values(byEntry))
	ranked = slices.DeleteFunc(slices.Clone(counted), func(program int) bool { return t.standings[builds[program].Entry].Status != results.Ranked })
	if len(ranked) == 0 {
		return counted, counted
	}
	return counted, ranked
}

func fastest(programs []int, times []timing.Time) int {
	best := programs[0]
	for _, program := range programs {
		if times[program].Seconds < times[best].Seconds {
			best = program
		}
	}
	return best
}

// setTime makes a timed build the one that counts for its entry.
func (t speedTable) setTime(id BuildID, own, winner timing.Time) *results.Standing {
	standing := &t.standings[id.Entry]
	t.fill(standing, t.Attempt(id))
	if own.Erratic {
		standing.Notes = append(slices.Clone(standing.Notes), "some of its runs were much slower than the rest, and count in full")
	}
	standing.Seconds = rounded(own.Seconds)
	standing.Speed = &results.Speed{Low: rounded(own.Low), High: rounded(own.High), Ratio: rounded(own.Seconds / winner.Seconds)}
	return standing
}

func usualStartup(runs []results.Run) float64 {
	var startups []float64
	for _, run := range runs {
		startups = append(startups, run.StartupSeconds)
	}
	slices.Sort(startups)
	return startups[len(startups)/2]
}

// A Duel sets one entry's time against another's.
type Duel struct {
	Overall timing.Ratio
	// Levels has a ratio by the index of each level on which the two met.
	Levels map[int]timing.Ratio
}

// Duel compares two entries, each by its faster build. It returns nil unless
// they were timed against each other.
func (in Input) Duel(a, b int) *Duel {
	c := in.comparison()
	if c == nil {
		return nil
	}
	result := c.Record.Analyze()
	for _, group := range c.Record.Groups {
		of := func(entry int) []int {
			return slices.DeleteFunc(slices.Clone(group), func(program int) bool { return c.Builds[program].Entry != entry })
		}
		if len(of(a)) == 0 || len(of(b)) == 0 {
			continue
		}
		first, second := fastest(of(a), result.Times), fastest(of(b), result.Times)
		duel := &Duel{Overall: result.Ratio(first, second), Levels: map[int]timing.Ratio{}}
		for level := range c.Record.Levels {
			if ratio, met := result.LevelRatio(first, second, level); met {
				duel.Levels[level] = ratio
			}
		}
		return duel
	}
	return nil
}
