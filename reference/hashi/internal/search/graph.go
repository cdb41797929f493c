// Package search finds the solutions of a Hashi puzzle by clause learning.
//
// Each edge, a pair of islands that see each other, has two booleans: "at least
// one bridge" and "two bridges". The puzzle's rules are never written out as
// clauses. Sums, crossings and connectivity are propagated directly, and the
// reason for an assignment is built only when a conflict asks for it. Belief
// propagation guesses the values to try first. A search takes the same path on
// every platform.
package search

// The directions from an island. Opposite ones differ in the lowest bit.
const (
	Right = iota
	Left
	Down
	Up
)

// None stands where there is no edge or island.
const None = -1

// An Island is a place and the number of bridges that it needs.
type Island struct{ X, Y, Count int }

// An Edge joins island A to the next island B in the direction Right or Down.
type Edge struct{ A, B, Direction int32 }

// A Graph holds the places where a puzzle allows bridges.
type Graph struct {
	Need []int8
	// Around and Beside give each island's edge and neighbour in each direction, or None.
	Around, Beside [][4]int32
	Edges          []Edge

	// crossed[first[e]:first[e+1]] are the edges that cross e.
	first, crossed []int32
}

// NewGraph takes islands that are sorted by x, then y, and lie in rows below height.
func NewGraph(islands []Island, height int) *Graph {
	n := len(islands)
	g := &Graph{Need: make([]int8, n), Around: make([][4]int32, n), Beside: make([][4]int32, n), Edges: make([]Edge, 0, 2*n)}
	last := make([]int32, height) // each row's latest island
	for y := range last {
		last[y] = None
	}
	// A crossing is found at its vertical edge, before the horizontal edge exists:
	// it is noted as that edge's left island and the vertical edge.
	crossings := make([][2]int32, 0, n)
	for i, island := range islands {
		b := int32(i)
		g.Need[b] = int8(island.Count)
		g.Around[b] = [4]int32{None, None, None, None}
		g.Beside[b] = g.Around[b]
		if a := last[island.Y]; a != None {
			g.join(a, b, Right)
		}
		last[island.Y] = b
		if i > 0 && islands[i-1].X == island.X {
			e := g.join(b-1, b, Down)
			for _, left := range last[islands[i-1].Y+1 : island.Y] {
				if left != None {
					crossings = append(crossings, [2]int32{left, e})
				}
			}
		}
	}
	g.index(crossings)
	return g
}

func (g *Graph) join(a, b, direction int32) int32 {
	e := int32(len(g.Edges))
	g.Edges = append(g.Edges, Edge{a, b, direction})
	g.Around[a][direction], g.Around[b][direction^1] = e, e
	g.Beside[a][direction], g.Beside[b][direction^1] = b, a
	return e
}

func (g *Graph) index(noted [][2]int32) {
	g.first = make([]int32, len(g.Edges)+1)
	pairs := noted[:0]
	for _, pair := range noted {
		if e := g.Around[pair[0]][Right]; e != None {
			pairs = append(pairs, [2]int32{e, pair[1]})
			g.first[e]++
			g.first[pair[1]]++
		}
	}
	for e := range g.Edges {
		g.first[e+1] += g.first[e]
	}
	g.crossed = make([]int32, 2*len(pairs))
	for _, pair := range pairs {
		for side, e := range pair {
			g.first[e]--
			g.crossed[g.first[e]] = pair[1-side]
		}
	}
}

// Crossing returns the edges that cross e.
func (g *Graph) Crossing(e int32) []int32 {
	return g.crossed[g.first[e]:g.first[e+1]]
}
