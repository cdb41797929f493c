package hashi

import (
	"fmt"
	"strings"
)

// refute finds the contradictions that show before any deduction.
func (pos *position) refute() (Step, bool) {
	sum := 0
	for i, island := range pos.puzzle.islands {
		if pos.lacks[i] < 0 {
			return Step{Technique: Counting, Island: island, Reason: fmt.Sprintf("%v has too many bridges", island)}, true
		}
		sum += island.Count
	}
	reason := fmt.Sprintf("the numbers add up to %d, which is odd, but every bridge has two ends", sum)
	return Step{Technique: Parity, Reason: reason}, sum%2 != 0
}

// explain words a deduction whose bridges are not built yet.
func (pos *position) explain(d deduction) Step {
	island, lacks, room := pos.puzzle.islands[d.island], pos.lacks[d.island], pos.room(d.island)
	step := Step{Technique: techniqueOf(lacks, room), Island: island}
	var rooms, builds []string
	for direction, neighbour := range pos.Beside[d.island] {
		if room[direction] == 0 {
			continue
		}
		to, count := pos.puzzle.islands[neighbour].Point, d.bridges[direction]
		rooms = append(rooms, fmt.Sprintf("%d to %v", room[direction], to))
		if count > 0 {
			builds = append(builds, fmt.Sprintf("%d to %v", count, to))
		}
		for range count {
			step.Bridges = append(step.Bridges, Bridge{From: island.Point, To: to})
		}
	}
	state := fmt.Sprintf("%v lacks %d and has room for %s", island, lacks, list(rooms))
	switch {
	case d.isolation && lacks == 0:
		step.Technique, step.Reason = Isolation, fmt.Sprintf("the group with %v is complete, and cut off from the rest", island)
	case d.isolation && len(builds) == 0:
		step.Technique, step.Reason = Isolation, state+", but each choice closes its group off from the rest"
	case d.isolation:
		step.Technique, step.Reason = Isolation, state+": build "+list(builds)+", or its group is closed off from the rest"
	case len(rooms) == 0:
		step.Technique, step.Reason = Counting, fmt.Sprintf("%v lacks %d, but no neighbour can take a bridge", island, lacks)
	case len(builds) == 0:
		step.Technique, step.Reason = Counting, state+", which is not enough"
	default:
		step.Reason = state + ": build " + list(builds)
	}
	return step
}

func techniqueOf(lacks int, room perDirection) Technique {
	neighbours, ones := 0, 0
	for _, r := range room {
		neighbours += min(r, 1)
		ones += r % 2
	}
	switch {
	case neighbours == 1:
		return SingleNeighbour
	case lacks == 2*neighbours-1 && ones == 0:
		return EveryNeighbour
	case lacks == 2*neighbours-1 && ones == 1:
		return BesideOne
	case lacks == 4 && neighbours == 3 && ones == 2:
		return FourBesideOnes
	case lacks == 6 && neighbours == 4 && ones == 1:
		return SixBesideOne
	}
	return Counting
}

// list joins phrases as in "a, b and c".
func list(phrases []string) string {
	last := len(phrases) - 1
	if last < 1 {
		return strings.Join(phrases, "")
	}
	return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
}
