package hamster

import (
	"context"
	"math"
	"slices"
)

// Bound returns a score that no run in the maze can exceed, even one that knows the maze.
//
// A run scores no less if it ends with its last drop at home, so take it to be a
// closed walk. The fields that are at least k steps from home fall into connected
// zones, and the zones of all k form a tree. A step enters or leaves at most one
// zone. A zone is entered and left at least once if any of its corn is used, and
// at least once for every 20 of its size that gets home, however it is relayed.
// Where grains of size 7 abound, it is once for every two of them.
// The best choice of grains under these costs is found exactly, from the leaves up:
// all that a zone passes on is its best gain for each fill of its last load.
//
// Energy enters at a price: a run never uses more than it has, so paying it for
// what it starts with and eats, and charging it for each step, cannot lower its
// score. Every price gives a bound, and the lowest is returned.
func Bound(ctx context.Context, m *Maze) (int, error) {
	zones := findZones(m.Distances())
	bound, err := lowestBound(ctx, zones)
	if err != nil || !markSevens(zones) {
		return bound, err
	}
	other, err := lowestBound(ctx, zones)
	return min(bound, other), err
}

func lowestBound(ctx context.Context, zones []zone) (int, error) {
	// The bound is convex in the price, which is in points per size eaten.
	low, high := int64(0), int64(pointsPerSize)
	for low < high {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if middle := (low + high) / 2; boundAt(zones, middle) <= boundAt(zones, middle+1) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return int(boundAt(zones, low) / point), nil
}

// point is the number of units in one point, so that all prices are whole numbers.
const point = energyPerSize * CheekCapacity

// A gains table holds the most that the corn of a visited zone can earn. Index 0
// is for taking nothing home, and index r for a total size that leaves r in the
// last load. Each size is already charged its share of a full load's way.
type gains [CheekCapacity + 1]int64

const impossible = math.MinInt64 / 4

func noGains() *gains {
	g := new(gains)
	for r := 1; r <= CheekCapacity; r++ {
		g[r] = impossible
	}
	return g
}

// lastLoad returns the index in a gains table for a total size.
func lastLoad(size int) int {
	if size == 0 {
		return 0
	}
	return (size-1)%CheekCapacity + 1
}

// add combines g with the independent choices of other.
func (g *gains) add(other *gains) {
	before := *g
	for r := range g {
		g[r] = impossible
	}
	for j, theirs := range other {
		if theirs == impossible {
			continue
		}
		for i, ours := range before {
			if ours != impossible {
				r := lastLoad(i + j)
				g[r] = max(g[r], ours+theirs)
			}
		}
	}
}

// boundAt returns the bound, in units of [point], for one price of food.
func boundAt(zones []zone, price int64) int64 {
	food := price * point
	inAndOut := 2 * (point + stepEnergy*food/energyPerSize)
	tables := make([]*gains, len(zones))
	table := func(i int) *gains {
		if tables[i] == nil {
			tables[i] = noGains()
		}
		return tables[i]
	}
	last := len(zones) - 1
	trip := func(z zone) int64 { return inAndOut * int64(z.depth-zones[z.outer].depth) }
	tripShares := make([]tripShare, len(zones))
	for i, z := range slices.Backward(zones[:last]) {
		if tripShares[i] = tripShares[z.outer]; z.bySevens {
			tripShares[i].perSeven += trip(z) / sevensInLoad
		} else {
			tripShares[i].perSize += trip(z) / CheekCapacity
		}
	}
	for i, z := range zones {
		g := table(i)
		for _, pile := range z.piles {
			g.addPile(pile, tripShares[i], food)
		}
		if i < last {
			g.leave(trip(z), z.bySevens)
			table(z.outer).add(g)
			tables[i] = nil
		}
	}
	return slices.Max(tables[last][:]) + StartEnergy*food/energyPerSize
}

// A tripShare is what corn pays for its share of the trips from a zone to home.
type tripShare struct{ perSize, perSeven int64 }

// addPile adds grains that are each either taken home, or eaten at the price of food.
func (g *gains) addPile(pile Grains, f tripShare, food int64) {
	for i, count := range pile {
		if count == 0 {
			continue
		}
		size, choices := i+1, noGains()
		home, eaten := int64(size)*(pointsPerSize*point-f.perSize), int64(size)*food
		if size == MaxGrain {
			home -= f.perSeven
		}
		// The gain is linear in the number taken, so the best for each last load is near none or all.
		for n := range min(count, CheekCapacity) + 1 {
			for _, taken := range []int{n, count - n} {
				r := lastLoad(taken * size)
				choices[r] = max(choices[r], int64(taken)*home+int64(count-taken)*eaten)
			}
		}
		g.add(choices)
	}
}

// leave charges for the empty room in the last load along a chain of zones, where
// one trip costs trip. The chain may also stay unvisited.
func (g *gains) leave(trip int64, bySevens bool) {
	for r := range g {
		if g[r] != impossible && (r == 0 || !bySevens) {
			g[r] -= trip * int64(CheekCapacity-r) / CheekCapacity
		}
	}
	g[0] = max(g[0], 0)
}
