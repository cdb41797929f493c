package hashi

import (
	"iter"

	"github.com/podium/podium/reference/hashi/internal/search"
)

// A Technique names a way of reasoning. Those on single islands apply to what an
// island still lacks, and to the neighbours that can still take a bridge: an
// island with two such neighbours is in a corner, wherever it lies.
type Technique string

// The techniques.
const (
	SingleNeighbour Technique = "single neighbour"
	// EveryNeighbour is a 3 in a corner, a 5 on an edge or a 7 in the middle.
	EveryNeighbour Technique = "bridge to every neighbour"
	// BesideOne is [EveryNeighbour] where one neighbour is a 1, which fixes all bridges.
	BesideOne Technique = "3, 5 or 7 beside a 1"
	// FourBesideOnes is on an edge, with one bridge to each 1 and two to the third neighbour.
	FourBesideOnes Technique = "4 beside two 1s"
	// SixBesideOne is in the middle, with at least one bridge to each of the other three.
	SixBesideOne Technique = "6 beside a 1"
	// Counting is any other case in which the neighbours have little or no room to spare.
	Counting Technique = "counting"
	// Isolation rules out a choice that completes a group short of the whole puzzle, as 1-1 or 2=2 would.
	Isolation Technique = "isolation"
	// Parity is that the numbers add up to an odd sum, though each bridge has two ends.
	Parity Technique = "parity"
)

// A Step is one deduction.
type Step struct {
	Technique Technique
	// Island is the one that is reasoned about. It is zero for [Parity].
	Island Island
	// Bridges are those to add, from that island. A step without any is a
	// contradiction: the position leads to no solution.
	Bridges []Bridge
	// Reason is a sentence that gives the reasoning and what follows from it.
	Reason string
}

// Deduce yields the steps that follow from the placed bridges, which it takes to
// be right. It uses isolation only where counting is stuck, and ends at a
// solution, at a contradiction, or where only search gets further. The first
// step is a hint.
func Deduce(p *Puzzle, placed []Bridge) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		pos := newPosition(p, p.graph())
		counts, _ := p.countsOf(pos.Graph, placed)
		for e, count := range counts {
			if count > 0 {
				pos.build(int32(e), int(count))
			}
		}
		if step, impossible := pos.refute(); impossible {
			yield(step)
			return
		}
		for d := range pos.deductions(true) {
			if !yield(pos.explain(d)) {
				return
			}
		}
	}
}

// A deduction is a step before it is put into words. One without bridges is a contradiction.
type deduction struct {
	island    int32
	bridges   perDirection
	isolation bool
}

// deductions yields each deduction before it builds its bridges.
func (pos *position) deductions(isolation bool) iter.Seq[deduction] {
	return func(yield func(deduction) bool) {
		n := int32(len(pos.lacks))
		a := islandQueue{waiting: make([]bool, n)}
		for island := range n {
			a.add(island)
		}
		// Isolation depends on whole groups, so the islands take turns at it until
		// all have been idle in a row.
		for turn, idle := int32(0), int32(0); len(a.queue) > 0 || isolation && idle < n; {
			d := deduction{island: turn, isolation: len(a.queue) == 0}
			if d.isolation {
				turn, idle = (turn+1)%n, idle+1
			} else {
				d.island = a.take()
			}
			var possible bool
			if d.bridges, possible = pos.least(d.island, d.isolation); !possible {
				d.bridges = perDirection{}
				yield(d)
				return
			}
			if d.bridges.sum() == 0 {
				continue
			}
			if !yield(d) {
				return
			}
			pos.apply(d, &a)
			idle = 0
		}
	}
}

// apply builds a deduction's bridges, and notes the islands that lose room by them.
func (pos *position) apply(d deduction, a *islandQueue) {
	for direction, count := range d.bridges {
		if count == 0 {
			continue
		}
		e := pos.Around[d.island][direction]
		pos.build(e, count)
		for _, end := range [...]int32{pos.Edges[e].A, pos.Edges[e].B} {
			for _, neighbour := range pos.Beside[end] {
				a.add(neighbour)
			}
		}
		for _, crossed := range pos.Crossing(e) {
			a.add(pos.Edges[crossed].A)
			a.add(pos.Edges[crossed].B)
		}
	}
}

// An islandQueue holds the islands to look at, each at most once.
type islandQueue struct {
	queue   []int32
	waiting []bool
}

func (a *islandQueue) add(island int32) {
	if island != search.None && !a.waiting[island] {
		a.waiting[island] = true
		a.queue = append(a.queue, island)
	}
}

func (a *islandQueue) take() int32 {
	island := a.queue[0]
	a.queue, a.waiting[island] = a.queue[1:], false
	return island
}
