// Package driver speaks the Sokoslide protocol for an entry in Go. It is built
// into the entry's host, and so uses only the standard library.
package driver

import (
	"bytes"
	"fmt"
	"io"
)

const side = 16

type solver = func([side][side]byte) int

// Check says whether the entry's function has the right type.
func Check(function any) error {
	if _, ok := function.(solver); !ok {
		return fmt.Errorf("NumMovesToSolve is a %T", function)
	}
	return nil
}

// Drive calls the entry's function on the level that comes in, and prints its answer.
func Drive(function any, in io.Reader, out io.Writer) error {
	solve := function.(solver)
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
