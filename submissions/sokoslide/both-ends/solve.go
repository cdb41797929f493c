// Package main is a Sokoslide plugin that searches from the start and from the
// goal in turn, until the two searches meet.
package main

// A state holds the cells of the red, green and blue piece; a cell is row*16 + column.
type state [3]uint8

// An end is one of the two searches.
type end struct {
	seen     []uint64
	frontier []state
}

func newEnd(s state) *end {
	e := &end{seen: make([]uint64, 1<<24/64)}
	e.add(s)
	return e
}

func (e *end) has(s state) bool {
	i := index(s)
	return e.seen[i/64]>>(i%64)&1 != 0
}

func (e *end) add(s state) {
	if !e.has(s) {
		i := index(s)
		e.seen[i/64] |= 1 << (i % 64)
		e.frontier = append(e.frontier, s)
	}
}

func index(s state) uint { return uint(s[0])<<16 | uint(s[1])<<8 | uint(s[2]) }

type walls [256]bool

func (w *walls) free(s state, cell uint8) bool {
	return !w[cell] && cell != s[0] && cell != s[1] && cell != s[2]
}

// expand replaces the frontier by the new states that are one move from it.
func (e *end) expand(w *walls, backward bool) {
	frontier := e.frontier
	e.frontier = nil
	for _, s := range frontier {
		for piece := range s {
			for _, step := range [...]uint8{1, 256 - 1, 16, 256 - 16} {
				// A piece can only have come from the side opposite to what stopped it.
				if backward && w.free(s, s[piece]-step) {
					continue
				}
				moved := s
				for w.free(s, moved[piece]+step) {
					if moved[piece] += step; backward {
						e.add(moved)
					}
				}
				e.add(moved)
			}
		}
	}
}

// NumMovesToSolve returns the least number of moves, or -1 if there is no solution.
func NumMovesToSolve(level [16][16]byte) int {
	var w walls
	var start, goal state
	for cell := range w {
		content := level[cell/16][cell%16]
		w[cell] = content == '#'
		for piece := range start {
			switch content {
			case "rgb"[piece]:
				start[piece] = uint8(cell)
			case "RGB"[piece]:
				goal[piece] = uint8(cell)
			}
		}
	}
	fromGoal := newEnd(goal)
	near, far := newEnd(start), fromGoal
	for moves := 1; len(near.frontier) > 0; moves++ {
		if len(far.frontier) < len(near.frontier) {
			near, far = far, near
		}
		near.expand(&w, near == fromGoal)
		for _, s := range near.frontier {
			if far.has(s) {
				return moves
			}
		}
	}
	return -1
}
