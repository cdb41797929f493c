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
		data, err := s.Format.Solution(p, bridges)
		if err != nil {
			return false, err
		}
		if _, err := w.Write(data); err != nil {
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
	s.Format = XY
	if solved, err = s.save(ctx, base+".xy.solution", p); err != nil {
		return false, err
	}
	s.Format = Plain
	drawn := base + ".plain.solution"
	if solved {
		if _, err = s.save(ctx, drawn, p); !errors.Is(err, hashi.ErrUndrawable) {
			return true, err
		}
	}
	if err := os.Remove(drawn); !errors.Is(err, fs.ErrNotExist) {
		return solved, err
	}
	return solved, nil
}

// save replaces the file only once the answer is whole.
func (s Solving) save(ctx context.Context, path string, p *hashi.Puzzle) (bool, error) {
	file, err := os.Create(path + ".part")
	if err != nil {
		return false, err
	}
	out := bufio.NewWriter(file)
	solved, err := s.Write(ctx, out, p)
	if err = errors.Join(err, out.Flush(), file.Close()); err != nil {
		return false, errors.Join(err, os.Remove(file.Name()))
	}
	return solved, os.Rename(file.Name(), path)
}
