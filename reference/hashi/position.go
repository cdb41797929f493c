package hashi

import (
	"slices"

	"github.com/podium/podium/reference/hashi/internal/search"
)

// A position is a puzzle with some bridges built.
type position struct {
	puzzle *Puzzle
	*search.Graph
	built   []int8 // by edge
	blocked []bool // by edge: a bridge crosses it
	lacks   []int  // by island
	// The groups of joined islands are a union-find forest. A root holds its
	// group's size, and the bridge ends that it lacks.
	parent           []int32
	size, groupLacks []int
}

func newPosition(p *Puzzle, g *search.Graph) *position {
	n := len(p.islands)
	pos := &position{
		puzzle: p, Graph: g, built: make([]int8, len(g.Edges)), blocked: make([]bool, len(g.Edges)),
		lacks: make([]int, n), parent: make([]int32, n), size: make([]int, n), groupLacks: make([]int, n),
	}
	for i, need := range g.Need {
		pos.lacks[i], pos.groupLacks[i], pos.parent[i], pos.size[i] = int(need), int(need), int32(i), 1
	}
	return pos
}

func (pos *position) group(island int32) int32 {
	for pos.parent[island] != island {
		pos.parent[island] = pos.parent[pos.parent[island]]
		island = pos.parent[island]
	}
	return island
}

func (pos *position) build(e int32, bridges int) {
	edge := pos.Edges[e]
	pos.built[e] += int8(bridges)
	pos.lacks[edge.A] -= bridges
	pos.lacks[edge.B] -= bridges
	for _, crossed := range pos.Crossing(e) {
		pos.blocked[crossed] = true
	}
	a, b := pos.group(edge.A), pos.group(edge.B)
	if a != b {
		pos.parent[b] = a
		pos.size[a] += pos.size[b]
		pos.groupLacks[a] += pos.groupLacks[b]
	}
	pos.groupLacks[a] -= 2 * bridges
}

// A perDirection is a number of bridges for each direction from an island.
type perDirection [4]int

func (s perDirection) sum() int { return s[0] + s[1] + s[2] + s[3] }

// room returns how many more bridges each neighbour of an island can take from it.
func (pos *position) room(island int32) perDirection {
	var room perDirection
	for direction, e := range pos.Around[island] {
		if e != search.None && !pos.blocked[e] {
			room[direction] = max(min(maxParallel-int(pos.built[e]), pos.lacks[pos.Beside[island][direction]]), 0)
		}
	}
	return room
}

// closes reports whether these further bridges would leave the island in a group
// that lacks nothing, and is not the whole puzzle.
func (pos *position) closes(island int32, bridges perDirection) bool {
	groups := append(make([]int32, 0, 1+len(bridges)), pos.group(island))
	for direction, count := range bridges {
		if count > 0 {
			groups = append(groups, pos.group(pos.Beside[island][direction]))
		}
	}
	size, lacks := 0, -2*bridges.sum()
	for i, group := range groups {
		if slices.Index(groups, group) == i {
			size, lacks = size+pos.size[group], lacks+pos.groupLacks[group]
		}
	}
	return lacks == 0 && size < len(pos.lacks)
}

// least returns the bridges that all ways to complete an island have in common,
// and whether there is a way. With isolation, none that closes a group counts.
func (pos *position) least(island int32, isolation bool) (common perDirection, possible bool) {
	room, lacks := pos.room(island), pos.lacks[island]
	common = room
	for right := range room[0] + 1 {
		for left := range room[1] + 1 {
			for down := range room[2] + 1 {
				way := perDirection{right, left, down, lacks - right - left - down}
				if way[3] < 0 || way[3] > room[3] || isolation && pos.closes(island, way) {
					continue
				}
				possible = true
				for direction, count := range way {
					common[direction] = min(common[direction], count)
				}
			}
		}
	}
	return common, possible
}
