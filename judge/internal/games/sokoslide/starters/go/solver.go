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
	seen := new([256][256][256]bool)
	for moves, layer := 0, []state{start}; len(layer) > 0; moves++ {
		var following []state
		for _, now := range layer {
			if now == goal {
				return moves
			}
			for piece := range now {
				for _, step := range [4]int{-1, 1, -16, 16} {
					next := now
					next[piece] = slide(cells, now[piece], step, now[0], now[1], now[2])
					if !seen[next[0]][next[1]][next[2]] {
						seen[next[0]][next[1]][next[2]] = true
						following = append(following, next)
					}
				}
			}
		}
		layer = following
	}
	return -1 // every contest level has a solution
}

// slide returns the cell at which a wall or one of the pieces stops a push.
func slide(cells string, cell, step, red, green, blue int) int {
	for to := cell + step; cells[to] != '#' && to != red && to != green && to != blue; to += step {
		cell = to
	}
	return cell
}
