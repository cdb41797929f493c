// Greedy is a faulty program: it gives each island as many bridges to the left and
// upward as fit, and never looks back. Its bridges cross, and leave islands short.
package main

import (
	"bufio"
	"fmt"
	"os"
)

type island struct{ x, y, lacks int }

func main() {
	answer := []byte("# (xy.solution)\n")
	lastInRow, lastInColumn := map[int]*island{}, map[int]*island{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		next := new(island)
		if _, err := fmt.Sscanf(lines.Text(), "%d,%d,%d", &next.x, &next.y, &next.lacks); err != nil {
			continue // a comment
		}
		for _, old := range []*island{lastInRow[next.y], lastInColumn[next.x]} {
			if old == nil {
				continue
			}
			for range min(2, old.lacks, next.lacks) {
				old.lacks, next.lacks = old.lacks-1, next.lacks-1
				answer = fmt.Appendf(answer, "%d,%d,%d,%d\n", old.x, old.y, next.x, next.y)
			}
		}
		lastInRow[next.y], lastInColumn[next.x] = next, next
	}
	fmt.Print(string(answer))
}
