// Command hash-maps is a Sokoslide program that searches from both ends and keeps
// the distance of each state in a map. It speaks the protocol itself, with `ready`.
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// A grid is the level's rows, joined; a cell is row*16 + column.
type grid []byte

// A state holds the cells of the red, green and blue piece.
type state [3]uint8

func main() {
	fmt.Println("ready")
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(grid(bytes.Join(bytes.Fields(input), nil)).search())
}

func (g grid) find(letters string) (s state) {
	for piece := range s {
		s[piece] = uint8(bytes.IndexByte(g, letters[piece]))
	}
	return s
}

func (g grid) free(s state, cell uint8) bool {
	return g[cell] != '#' && cell != s[0] && cell != s[1] && cell != s[2]
}

// neighbours appends the states that follow s by one move, or that lead to it.
func (g grid) neighbours(list []state, s state, backward bool) []state {
	for piece := range s {
		for _, step := range [...]uint8{1, 256 - 1, 16, 256 - 16} {
			if backward && g.free(s, s[piece]-step) {
				continue
			}
			for moved := s; g.free(s, moved[piece]+step); {
				moved[piece] += step
				if backward || !g.free(s, moved[piece]+step) {
					list = append(list, moved)
				}
			}
		}
	}
	return list
}

// search returns the least number of moves, or -1 if there is no solution.
func (g grid) search() int {
	start, goal := g.find("rgb"), g.find("RGB")
	distance := [2]map[state]int{{start: 0}, {goal: 0}}
	frontier := [2][]state{{start}, {goal}}
	var list []state
	for len(frontier[0]) > 0 && len(frontier[1]) > 0 {
		near, far := 0, 1
		if len(frontier[far]) < len(frontier[near]) {
			near, far = far, near
		}
		var next []state
		moves := distance[near][frontier[near][0]] + 1
		for _, from := range frontier[near] {
			list = g.neighbours(list[:0], from, near == 1)
			for _, s := range list {
				if _, seen := distance[near][s]; seen {
					continue
				}
				if rest, met := distance[far][s]; met {
					return moves + rest
				}
				distance[near][s] = moves
				next = append(next, s)
			}
		}
		frontier[near] = next
	}
	return -1
}
