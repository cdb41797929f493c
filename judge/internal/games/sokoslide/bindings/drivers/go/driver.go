// Package driver speaks the Sokoslide protocol for an entry in Go. It is built
// into the entry's host, and so uses only the standard library.
package driver

import (
	"bytes"
	"fmt"
	"io"
)

const side = 16

// Drive calls the entry's function on the level that comes in, and prints its answer.
func Drive(function any, in io.Reader, out io.Writer) error {
	solve, ok := function.(func([side][side]byte) int)
	if !ok {
		return fmt.Errorf("NumMovesToSolve is a %T; it must be a func(level [16][16]byte) int", function)
	}
	fmt.Fprintln(out, "ready")
	input, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	rows := bytes.Fields(input)
	if len(rows) < side {
		return fmt.Errorf("the level has %d rows, not %d", len(rows), side)
	}
	var level [side][side]byte
	for y := range level {
		copy(level[y][:], rows[y])
	}
	_, err = fmt.Fprintln(out, solve(level))
	return err
}
