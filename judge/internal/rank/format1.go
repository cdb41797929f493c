package rank

import (
	"slices"

	"github.com/podium/podium/judge/results"
)

// This file times the standings of stored inputs of format 1, and must keep giving
// the same. There, each score had a comparison of its own, on the levels that all
// its ranked entries got right.

const format1 Format = 1

// neededInFormat1 lists the comparisons that a weighed input needs, without their records.
func (in Input) neededInFormat1() (needed []Comparison) {
	for _, tied := range in.tiedBuilds() {
		deciding := slices.DeleteFunc(slices.Clone(tied), func(id BuildID) bool { return in.Entries[id.Entry].Standing.Status != results.Ranked })
		if len(deciding) == 0 {
			deciding = tied
		}
		var need Comparison
		for level := range in.Attempt(tied[0]).Runs {
			if !slices.ContainsFunc(deciding, func(id BuildID) bool { return !in.Attempt(id).solved(level) }) {
				need.Levels = append(need.Levels, level)
			}
		}
		need.Builds = slices.DeleteFunc(tied, func(id BuildID) bool { return !in.solvedAll(id, need.Levels) })
		if len(need.Levels) > 0 && (len(need.Builds) > 1 || in.Ranking.Strict) {
			needed = append(needed, need)
		}
	}
	return needed
}

func (in Input) solvedAll(id BuildID, levels []int) bool {
	return !slices.ContainsFunc(levels, func(level int) bool { return !in.Attempt(id).solved(level) })
}

// coveringInFormat1 finds a comparison on the same levels, with at least the same builds.
func (in Input) coveringInFormat1(need Comparison) *Comparison {
	for i, c := range in.Comparisons {
		if slices.Equal(c.Levels, need.Levels) && !slices.ContainsFunc(need.Builds, func(id BuildID) bool { return !slices.Contains(c.Builds, id) }) {
			return &in.Comparisons[i]
		}
	}
	return nil
}

func (in Input) fitsFormat1(c Comparison, levels int) bool {
	if c.Record.Levels != len(c.Levels) || slices.ContainsFunc(c.Levels, func(level int) bool { return level < 0 || level >= levels }) {
		return false
	}
	// A build drops out only by a fault, which then counts on its level.
	for program, out := range c.Record.AnalyzeFormat1().Failed {
		if out && in.solvedAll(c.Builds[program], c.Levels) {
			return false
		}
	}
	return true
}

func (t speedTable) fillTimesOfFormat1() (summary *results.Timing) {
	for _, need := range t.neededInFormat1() {
		c := t.coveringInFormat1(need)
		if c == nil {
			continue
		}
		result := c.Record.AnalyzeFormat1()
		var group []int
		for _, id := range need.Builds {
			group = append(group, slices.Index(c.Builds, id))
		}
		counted, ranked := t.counted(c.Builds, group, result.Times)
		sorted, ranks := result.Ranks(ranked)
		for i, program := range sorted {
			t.order[c.Builds[program].Entry] = ranks[i]
		}
		for _, program := range counted {
			standing := t.setTime(c.Builds[program], result.Times[program], result.Times[sorted[0]])
			var timed []results.Run
			for i, level := range c.Levels {
				standing.Runs[level].Seconds = rounded(result.Times[program].Levels[i])
				timed = append(timed, standing.Runs[level])
			}
			standing.Speed.StartupSeconds = usualStartup(timed)
		}
		if summary == nil {
			summary = &results.Timing{}
		}
		summary.Blocks, summary.Noisy = summary.Blocks+len(c.Record.Blocks), summary.Noisy || result.Noisy
		if result.Control >= 0 && result.NoiseFloor >= summary.NoiseFloor {
			summary.Control, summary.NoiseFloor = t.standings[c.Builds[result.Control].Entry].Entry, rounded(result.NoiseFloor)
		}
	}
	return summary
}
