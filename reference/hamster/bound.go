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
// The best choice of grains under these costs is found exactly, from the leaves up.
//
// Energy enters at a price: a run never uses more than it has, so paying it for
// what it starts with and eats, and charging it for each step, cannot lower its
// score. Every price gives a bound, and the lowest is returned.
func Bound(ctx context.Context, m *Maze) (int, error) {
	zones := findZones(m.Distances())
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

// A zone stands for a chain of zones, one inside the other, of which only the
// innermost has corn of its own or several zones inside. Zones without corn are left out.
type zone struct {
	depth int // steps from home to the innermost
	outer int // index of the zone around the chain, which comes later in the list
	piles []Grains
}

// findZones joins the fields from the farthest inwards. Home's zone is the last.
func findZones(d *Distances) []zone {
	var zones []zone
	sets := newFieldSets(len(d.steps))
	for end := len(d.order); end > 0; {
		depth, start := d.steps[d.order[end-1]], end
		for start > 0 && d.steps[d.order[start-1]] == depth {
			start--
		}
		// zoneAt returns a set's zone of this depth, and starts one around its deeper zone if need be.
		zoneAt := func(set int32) int {
			inner := int(sets.zone[set])
			if inner >= 0 && zones[inner].depth == int(depth) {
				return inner
			}
			if inner >= 0 {
				zones[inner].outer = len(zones)
			}
			sets.zone[set] = int32(len(zones))
			zones = append(zones, zone{depth: int(depth)})
			return len(zones) - 1
		}
		layer := d.order[start:end]
		for _, inner := range sets.joinLayer(d, layer) {
			outer := zoneAt(sets.find(inner.field))
			zones[inner.zone].outer = outer
		}
		for _, field := range layer {
			if pile, found := d.maze.Corn[d.place(field)]; found || depth == 0 {
				z := zoneAt(sets.find(field))
				zones[z].piles = append(zones[z].piles, pile)
			}
		}
		end = start
	}
	return zones
}

// fieldSets is a union-find structure over field numbers.
type fieldSets struct {
	parent []int32
	zone   []int32 // for the root of a set, its outermost zone so far, or -1
}

// A meeting is a zone whose set was joined with one that had a zone too.
type meeting struct{ field, zone int32 }

func newFieldSets(fields int) fieldSets {
	s := fieldSets{make([]int32, fields), slices.Repeat([]int32{-1}, fields)}
	for i := range s.parent {
		s.parent[i] = int32(i)
	}
	return s
}

func (s fieldSets) find(field int32) int32 {
	for s.parent[field] != field {
		s.parent[field] = s.parent[s.parent[field]]
		field = s.parent[field]
	}
	return field
}

// joinLayer joins fields of one depth with their neighbours that are no nearer to home.
func (s fieldSets) joinLayer(d *Distances, layer []int32) []meeting {
	var meetings []meeting
	for _, field := range layer {
		for next := range d.neighbours(field) {
			a, b := s.find(field), s.find(next)
			if d.steps[next] < d.steps[field] || a == b {
				continue
			}
			s.parent[a] = b
			if s.zone[b] < 0 {
				s.zone[b] = s.zone[a]
			} else if s.zone[a] >= 0 {
				meetings = append(meetings, meeting{field, s.zone[a]})
			}
		}
	}
	return meetings
}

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
	for i, z := range zones {
		g := table(i)
		for _, pile := range z.piles {
			g.addPile(pile, pointsPerSize*point-inAndOut*int64(z.depth)/CheekCapacity, food)
		}
		if i < last {
			g.leave(inAndOut * int64(z.depth-zones[z.outer].depth))
			table(z.outer).add(g)
			tables[i] = nil
		}
	}
	return slices.Max(tables[last][:]) + StartEnergy*food/energyPerSize
}

// addPile adds grains that are each either taken home or eaten, with what a size earns either way.
func (g *gains) addPile(pile Grains, home, food int64) {
	for i, count := range pile {
		if count == 0 {
			continue
		}
		size, choices := i+1, noGains()
		// The gain is linear in the number taken, so the best for each last load is near none or all.
		for n := range min(count, CheekCapacity) + 1 {
			for _, taken := range []int{n, count - n} {
				r := lastLoad(taken * size)
				choices[r] = max(choices[r], int64(size)*(int64(taken)*home+int64(count-taken)*food))
			}
		}
		g.add(choices)
	}
}

// leave charges for the empty room in the last load along a chain of zones, where
// one trip costs trip. The chain may also stay unvisited.
func (g *gains) leave(trip int64) {
	for r := range g {
		if g[r] != impossible {
			g[r] -= trip * int64(CheekCapacity-r) / CheekCapacity
		}
	}
	g[0] = max(g[0], 0)
}
