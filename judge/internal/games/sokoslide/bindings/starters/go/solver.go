// Package solver is a Sokoslide entry: a plain breadth-first search.
// Whatever it prints goes to the log.
package solver

import "strings"

// A state holds the cell (16*row + column) of the red, green and blue piece.
type state [3]int

// NumMovesToSolve returns the least number of moves. The level is indexed
// [row][column]: '#' is a wall, "rgb" are the pieces and "RGB" their targets.
func NumMovesToSolve(level [16][16]byte) int {
	cells := ""
	for _, row := range level {
		cells += string(row[:])
	}
	var start, goal state
	for piece := range start {
		start[piece] = strings.IndexByte(cells, "rgb"[piece])
		goal[piece] = strings.IndexByte(cells, "RGB"[piece])
	}
	moves := map[state]int{start: 0}
	for queue := []state{start}; len(queue) > 0; queue = queue[1:] {
		now := queue[0]
		if now == goal {
			return moves[now]
		}
		for piece := range now {
			for _, step := range [4]int{-1, 1, -16, 16} {
				next := slide(cells, now, piece, step)
				if _, seen := moves[next]; !seen {
					moves[next] = moves[now] + 1
					queue = append(queue, next)
				}
			}
		}
	}
	return -1 // every contest level has a solution
}

// slide moves a piece until a wall or another piece stops it.
func slide(cells string, s state, piece, step int) state {
	for {
		to := s[piece] + step
		if cells[to] == '#' || to == s[0] || to == s[1] || to == s[2] {
			return s
		}
		s[piece] = to
	}
}
