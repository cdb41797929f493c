package hashi

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/podium/podium/reference/hashi"
)

// Solving says how the reference writes its answer to a puzzle. Whatever it
// writes is an answer that [hashi.ReadAnswer] takes.
type Solving struct {
	Format Format
	// Limit is the most solutions to write, or 0 for all.
	Limit int
	// Explain puts the deductions above the answer, as comments.
	Explain bool
}

// Write writes the answer, and reports whether it is a solution.
func (s Solving) Write(ctx context.Context, w io.Writer, p *hashi.Puzzle) (solved bool, err error) {
	return s.write(ctx, w, p, func(bridges []hashi.Bridge) error {
		data, err := s.Format.Solution(p, bridges)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
}

// write hands each solution to found, and writes all else of the answer.
func (s Solving) write(ctx context.Context, w io.Writer, p *hashi.Puzzle, found func([]hashi.Bridge) error) (solved bool, err error) {
	if s.Explain {
		if err := writeDeductions(ctx, w, p); err != nil {
			return false, err
		}
	}
	written := 0
	for bridges, err := range hashi.Solutions(ctx, p) {
		if err != nil {
			return false, err
		}
		if err := found(bridges); err != nil {
			return false, err
		}
		if written++; written == s.Limit {
			break
		}
	}
	if written == 0 {
		_, err = fmt.Fprintln(w, hashi.Unsolvable)
	}
	return written > 0, err
}

func writeDeductions(ctx context.Context, w io.Writer, p *hashi.Puzzle) error {
	ends, number := 0, 0
	for _, island := range p.Islands() {
		ends += island.Count
	}
	for step := range hashi.Deduce(p, nil) {
		number++
		if _, err := fmt.Fprintf(w, "# %d. %s: %s\n", number, step.Technique, step.Reason); err != nil || len(step.Bridges) == 0 {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		ends -= 2 * len(step.Bridges)
	}
	if ends == 0 {
		return nil
	}
	_, err := fmt.Fprintf(w, "# No technique gets further. The other %d bridges are left to search.\n", ends/2)
	return err
}

// Save writes the answer in both formats, to base.xy.solution and
// base.plain.solution. The second is only for solutions that it can show, and an
// older file of its name is removed where there are none.
func (s Solving) Save(ctx context.Context, base string, p *hashi.Puzzle) (solved bool, err error) {
	listed, err := createPart(base + ".xy.solution")
	if err != nil {
		return false, err
	}
	defer listed.discard()
	drawn, err := createPart(base + ".plain.solution")
	if err != nil {
		return false, err
	}
	defer drawn.discard()
	drawable := true
	solved, err = s.write(ctx, io.MultiWriter(listed, drawn), p, func(bridges []hashi.Bridge) error {
		if drawable {
			grid, refusal := hashi.PlainSolution(p, bridges)
			drawable = refusal == nil
			_, _ = drawn.Write(grid) // the buffer keeps an error for the flush
		}
		_, err := listed.Write(hashi.XYSolution(bridges))
		return err
	})
	if err != nil {
		return false, err
	}
	if solved && drawable {
		return true, errors.Join(listed.keep(), drawn.keep())
	}
	if err := os.Remove(drawn.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return solved, listed.keep()
}

// A part is a file that replaces the one at its path only once it is whole.
type part struct {
	*bufio.Writer
	file *os.File
	path string
}

func createPart(path string) (part, error) {
	file, err := os.Create(path + ".part")
	return part{bufio.NewWriter(file), file, path}, err
}

func (p part) keep() error {
	if err := errors.Join(p.Flush(), p.file.Close()); err != nil {
		return err
	}
	return os.Rename(p.file.Name(), p.path)
}

// discard removes what was not kept.
func (p part) discard() {
	_ = p.file.Close()
	_ = os.Remove(p.file.Name())
}
