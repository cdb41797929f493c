package hashi

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hashi"
)

// A Format is a way to write a puzzle or a solution.
type Format string

// The formats.
const (
	XY    Format = "xy"
	Plain Format = "plain"
)

// Choices lists the formats.
func (Format) Choices() []string { return []string{string(XY), string(Plain)} }

// Puzzle writes a puzzle in this format.
func (f Format) Puzzle(p *hashi.Puzzle) []byte {
	if f == Plain {
		return p.Plain()
	}
	return p.XY()
}

// Solution writes bridges in this format, if it can show them.
func (f Format) Solution(p *hashi.Puzzle, bridges []hashi.Bridge) ([]byte, error) {
	if f == Plain {
		return hashi.PlainSolution(p, bridges)
	}
	return hashi.XYSolution(bridges), nil
}

// file is the name of the puzzle in an entry's folder.
func (f Format) file() string { return "puzzle." + string(f) }

// EntryKeys are the game's own keys of entry.yaml.
type EntryKeys struct {
	// Input is the format on standard input, unless the contest sets one. The default is xy.
	Input Format `yaml:"input" json:"input,omitempty"`
	// Answer names the files to read in place of standard output.
	Answer     []string `yaml:"answer" json:"answer,omitempty"`
	Unsolvable *Claim   `yaml:"unsolvable" json:"unsolvable,omitempty"`
	// Ready says that the entry prints `ready` before it reads, which keeps its start-up off the clock.
	Ready bool `yaml:"ready" json:"ready,omitempty"`
}

// Validate refuses an answer file outside the entry's folder.
func (k *EntryKeys) Validate() error {
	for _, name := range k.Answer {
		if !filepath.IsLocal(name) || filepath.Clean(name) == "." {
			return fmt.Errorf("answer %q is not a file in the entry's folder; give a relative path such as out.xy.solution", name)
		}
	}
	return nil
}

// A Claim is a solver's own way to say that there is no solution. All that it states must hold.
type Claim struct {
	Exit *int `yaml:"exit" json:"exit,omitempty"`
	// Text may stand anywhere in standard output, standard error or an answer file.
	Text string `yaml:"text" json:"text,omitempty"`
}

// Validate refuses a claim that every run would make, or none.
func (c *Claim) Validate() error {
	switch {
	case c.Exit != nil && (*c.Exit < 0 || *c.Exit > 255):
		return fmt.Errorf("an exit status is 0 to 255, not %d; a program that returns -1 exits with 255", *c.Exit)
	case c.Text == "" && (c.Exit == nil || *c.Exit == 0):
		return errors.New(`unsolvable needs a text, or an exit status other than 0, as in {exit: 1, text: "No solution"}`)
	}
	return nil
}

// madeBy reports whether a run ended by itself and made the claim.
func (c *Claim) madeBy(reply game.BatchOutput) bool {
	usage := reply.Usage
	if c == nil || usage.Exceeded != "" || usage.Stopped || usage.Signal != "" || c.Exit != nil && *c.Exit != usage.Exit {
		return false
	}
	text := []byte(c.Text)
	for _, file := range usage.Files {
		if bytes.Contains(file, text) {
			return true
		}
	}
	return bytes.Contains(reply.Output, text) || bytes.Contains(usage.Log, text)
}
