package hashi

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// A Rule names a way in which bridges can be wrong.
type Rule string

// The rules. A bridge that breaks one of the first four is not built, and so
// counts for no island.
const (
	OffIsland      Rule = "off-island"
	NotStraight    Rule = "not-straight"
	ThroughIsland  Rule = "through-island"
	ThirdBridge    Rule = "third-bridge"
	Crossing       Rule = "crossing"
	TooFewBridges  Rule = "too-few-bridges"
	TooManyBridges Rule = "too-many-bridges"
	// Disconnected marks a group that lacks no bridge and is cut off from the rest.
	Disconnected Rule = "disconnected"
)

// A Fault is a broken rule and its place.
type Fault struct {
	Rule Rule
	// Message is a sentence that names the place, but no line of a file.
	Message string
	// Bridges are those at fault, if any. Of two that cross, the later comes first.
	Bridges []Bridge
	// Cells are where to put a mark: an end in the water (which may be outside the
	// grid), the island passed, the crossing, or the islands concerned.
	Cells []Point
}

// Line returns the line of the bridge at fault, or 0.
func (f Fault) Line() int {
	if len(f.Bridges) == 0 {
		return 0
	}
	return f.Bridges[0].Line
}

// Check returns every broken rule: none if the bridges solve the puzzle. The
// faults of bridges come first, then those of islands.
func Check(p *Puzzle, bridges []Bridge) []Fault {
	c := build(p, bridges)
	c.checkCrossings()
	has := c.counts()
	c.checkCounts(has)
	c.checkGroups(has)
	return c.faults
}

// CheckBridge returns why a bridge cannot be added to legal ones, or nil if it
// can. A bridge too many for an island is legal here: only [Check] counts. The
// time grows with the bridges that are given, not with the puzzle.
func CheckBridge(p *Puzzle, placed []Bridge, next Bridge) *Fault {
	c := build(p, append(slices.Clip(placed), next))
	c.checkCrossings()
	for _, fault := range slices.Backward(c.faults) {
		if fault.Bridges[0] == next {
			return &fault
		}
	}
	return nil
}

type checker struct {
	puzzle *Puzzle
	faults []Fault
	// spans holds the first bridge of each pair of islands.
	spans []span
	// parallel counts the bridges given for each pair, those too many included.
	parallel map[[2]int]int
}

type span struct {
	Bridge
	a, b  int // the islands, in their order
	order int
}

func (c *checker) fault(rule Rule, bridges []Bridge, cells []Point, format string, args ...any) {
	c.faults = append(c.faults, Fault{rule, fmt.Sprintf(format, args...), bridges, cells})
}

func build(p *Puzzle, bridges []Bridge) *checker {
	c := &checker{puzzle: p, parallel: make(map[[2]int]int, min(len(bridges), len(p.islands)))}
	for order, bridge := range bridges {
		a, b, ok := c.islandsOf(bridge)
		if !ok {
			continue
		}
		pair := [2]int{a, b}
		if c.parallel[pair]++; c.parallel[pair] > maxParallel {
			c.fault(ThirdBridge, []Bridge{bridge}, []Point{bridge.From, bridge.To},
				"the bridge %v is one too many: two islands share at most %d", bridge, maxParallel)
			continue
		}
		if c.parallel[pair] == 1 {
			c.spans = append(c.spans, span{bridge, a, b, order})
		}
	}
	return c
}

// islandsOf returns the two islands that a bridge joins, or notes why it joins none.
func (c *checker) islandsOf(bridge Bridge) (a, b int, ok bool) {
	a, starts := c.puzzle.index(bridge.From)
	b, ends := c.puzzle.index(bridge.To)
	switch from, to := bridge.From, bridge.To; {
	case !starts:
		c.fault(OffIsland, []Bridge{bridge}, []Point{from}, "the bridge %v does not start on an island: there is none at %v", bridge, from)
	case !ends:
		c.fault(OffIsland, []Bridge{bridge}, []Point{to}, "the bridge %v does not end on an island: there is none at %v", bridge, to)
	case a == b:
		c.fault(NotStraight, []Bridge{bridge}, []Point{from}, "the bridge %v joins an island to itself", bridge)
	case from.X != to.X && from.Y != to.Y:
		c.fault(NotStraight, []Bridge{bridge}, []Point{from, to}, "the bridge %v does not run along a row or a column", bridge)
	default:
		a, b = min(a, b), max(a, b)
		next := a + 1 // islands are sorted by column
		if from.Y == to.Y {
			next = int(c.puzzle.nextInRow[a])
		}
		if next == b {
			return a, b, true
		}
		passed := c.puzzle.islands[next]
		c.fault(ThroughIsland, []Bridge{bridge}, []Point{passed.Point}, "the bridge %v passes through an island, %v", bridge, passed)
	}
	return 0, 0, false
}

// checkCrossings names the first crossing of each bridge with an earlier one, so
// that the faults cannot outnumber the bridges.
func (c *checker) checkCrossings() {
	var across, down []span
	for _, s := range c.spans {
		if s.From.Y == s.To.Y {
			across = append(across, s)
		} else {
			down = append(down, s)
		}
	}
	slices.SortFunc(down, func(s, t span) int { return cmp.Compare(s.a, t.a) })
	named := map[int]bool{}
	for _, h := range across {
		left, right := h.ends()
		first := sort.Search(len(down), func(i int) bool { return down[i].From.X > left.X })
		for _, v := range down[first:] {
			at := Point{v.From.X, left.Y}
			if at.X >= right.X {
				break
			}
			if at.Y <= min(v.From.Y, v.To.Y) || at.Y >= max(v.From.Y, v.To.Y) {
				continue
			}
			later, earlier := h, v
			if v.order > h.order {
				later, earlier = v, h
			}
			if !named[later.order] {
				named[later.order] = true
				c.fault(Crossing, []Bridge{later.Bridge, earlier.Bridge}, []Point{at},
					"the bridge %v crosses the bridge %v at %v", later.Bridge, earlier.Bridge, at)
			}
		}
	}
}

// counts returns the number of bridges that were built at each island.
func (c *checker) counts() []int {
	has := make([]int, len(c.puzzle.islands))
	for pair, given := range c.parallel {
		for _, island := range pair {
			has[island] += min(given, maxParallel)
		}
	}
	return has
}

func (c *checker) checkCounts(has []int) {
	for i, island := range c.puzzle.islands {
		if has[i] < island.Count {
			c.fault(TooFewBridges, nil, []Point{island.Point}, "%v is short of bridges: it has %d", island, has[i])
		} else if has[i] > island.Count {
			c.fault(TooManyBridges, nil, []Point{island.Point}, "%v has too many bridges: it has %d", island, has[i])
		}
	}
}

// checkGroups passes over the largest group, and over any that still lacks a
// bridge: that is the fault to fix first.
func (c *checker) checkGroups(has []int) {
	groups := c.groups()
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	islands := c.puzzle.islands
	for _, group := range groups[1:] {
		if slices.ContainsFunc(group, func(i int) bool { return has[i] < islands[i].Count }) {
			continue
		}
		cells := make([]Point, len(group))
		for k, i := range group {
			cells[k] = islands[i].Point
		}
		c.fault(Disconnected, nil, cells, "the group of %d islands with %v is not connected to the rest", len(group), islands[group[0]])
	}
}

func (c *checker) groups() [][]int {
	joined := make([][]int, len(c.puzzle.islands))
	for _, s := range c.spans {
		joined[s.a], joined[s.b] = append(joined[s.a], s.b), append(joined[s.b], s.a)
	}
	var groups [][]int
	seen := make([]bool, len(joined))
	for first := range joined {
		if seen[first] {
			continue
		}
		seen[first] = true
		group := []int{first}
		for next := 0; next < len(group); next++ {
			for _, i := range joined[group[next]] {
				if !seen[i] {
					seen[i] = true
					group = append(group, i)
				}
			}
		}
		groups = append(groups, group)
	}
	return groups
}
