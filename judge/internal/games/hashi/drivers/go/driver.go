// Package driver speaks the Hashi protocol for an entry in Go. It is built into
// the entry's host, and so uses only the standard library.
package driver

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

type solver = func([][3]int) ([][4]int, bool)

// Check says whether the entry's function has the right type.
func Check(function any) error {
	if _, ok := function.(solver); !ok {
		return fmt.Errorf("the function Solve is a %T", function)
	}
	return nil
}

// Drive calls the entry's function on the puzzle that comes in, and prints its answer.
func Drive(function any, in io.Reader, out io.Writer) error {
	solve := function.(solver)
	fmt.Fprintln(out, "ready")
	islands, err := readIslands(in)
	if err != nil {
		return err
	}
	bridges, solvable := solve(islands)
	answer := bufio.NewWriter(out)
	if !solvable {
		fmt.Fprintln(answer, "unsolvable")
		return answer.Flush()
	}
	fmt.Fprintln(answer, "# (xy.solution)")
	for _, b := range bridges {
		fmt.Fprintf(answer, "%d,%d,%d,%d\n", b[0], b[1], b[2], b[3])
	}
	return answer.Flush()
}

func readIslands(in io.Reader) ([][3]int, error) {
	var islands [][3]int
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		line := lines.Text()
		if line == "" || line[0] == '#' {
			continue
		}
		var island [3]int
		for i, field := range strings.SplitN(line, ",", len(island)) {
			var err error
			if island[i], err = strconv.Atoi(field); err != nil {
				return nil, err
			}
		}
		islands = append(islands, island)
	}
	return islands, lines.Err()
}
