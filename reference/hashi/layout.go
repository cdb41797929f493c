package hashi

import "math/rand/v2"

// A random draws numbers from a PCG stream. Unlike those of [rand.Rand], its results
// depend neither on the word size nor on the release of Go.
type random struct{ source *rand.PCG }

// below returns a number from 0 to n-1.
func (d random) below(n int) int { return int(d.source.Uint64() >> 32 * uint64(n) >> 32) }

// The states of a cell while islands are laid out.
const (
	openWater = iota
	bridged
	land
)

// A layout is a network of islands and bridges that grows on a grid.
type layout struct {
	random
	bounds  Puzzle
	cells   []uint8
	islands []Island
	// bridgeAt holds, for each cell under a bridge, that bridge's index.
	bridgeAt []int32
	bridges  []Bridge
}

// layOut lays out the wanted number of islands, no two side by side, and joins
// them by single bridges. It reports false where it runs out of room.
func layOut(d random, width, height, wanted int) ([]Island, []Bridge, bool) {
	l := layout{random: d, bounds: Puzzle{width: width, height: height}, cells: make([]uint8, width*height), bridgeAt: make([]int32, width*height)}
	l.addIsland(Point{d.below(width), d.below(height)})
	// Bridges are about as long as the islands are apart, so that the network fills the grid.
	reach := 2
	for reach*reach*wanted < 3*width*height {
		reach++
	}
	for failures := 0; len(l.islands) < wanted; failures++ {
		if failures > 200+30*len(l.islands) {
			return nil, nil, false
		}
		if l.branch(l.islands[d.below(len(l.islands))].Point, steps[d.below(len(steps))], 2+d.below(reach)) {
			failures = 0
		}
	}
	return l.islands, l.bridges, true
}

func (l *layout) offset(cell Point) int { return cell.Y*l.bounds.width + cell.X }

func (l *layout) addIsland(cell Point) {
	l.cells[l.offset(cell)] = land
	l.islands = append(l.islands, Island{cell, 1})
}

func (l *layout) besideLand(cell Point) bool {
	for _, step := range steps {
		if next := cell.plus(step); l.bounds.contains(next) && l.cells[l.offset(next)] == land {
			return true
		}
	}
	return false
}

// branch tries to reach a new island from an old one. Where it meets a bridge
// first, the new island divides that bridge, which closes a loop.
func (l *layout) branch(from, step Point, length int) bool {
	to := from
	for range length {
		if to = to.plus(step); !l.bounds.contains(to) {
			return false
		}
		if l.cells[l.offset(to)] != openWater {
			break
		}
	}
	met := l.cells[l.offset(to)]
	if met == land || l.besideLand(to) {
		return false
	}
	if met == bridged {
		old := &l.bridges[l.bridgeAt[l.offset(to)]]
		rest := Bridge{From: to, To: old.To}
		old.To = to
		l.span(rest)
	}
	l.addIsland(to)
	l.span(Bridge{From: from, To: to})
	return true
}

func (l *layout) span(b Bridge) {
	step := b.From.toward(b.To)
	for cell := b.From.plus(step); cell != b.To; cell = cell.plus(step) {
		l.cells[l.offset(cell)], l.bridgeAt[l.offset(cell)] = bridged, int32(len(l.bridges))
	}
	l.bridges = append(l.bridges, b)
}
