package game

import (
	"fmt"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/strictyaml"
)

// Limits bound one run. A zero means that the limit does not apply.
type Limits struct {
	// Time is CPU time, and Wall elapsed time, per level.
	Time time.Duration `yaml:"time" json:"time,omitempty"`
	Wall time.Duration `yaml:"wall" json:"wall,omitempty"`
	// Step and Total are the time that an interactive entry lets the judge wait:
	// without a step, and in all.
	Step  time.Duration `yaml:"step" json:"step,omitempty"`
	Total time.Duration `yaml:"total" json:"total,omitempty"`
	// Startup is the elapsed time before `ready`.
	Startup  time.Duration `yaml:"startup" json:"startup,omitempty"`
	Memory   Size          `yaml:"memory" json:"memory,omitempty"`
	Output   Size          `yaml:"output" json:"output,omitempty"`
	Commands int64         `yaml:"commands" json:"commands,omitempty"`
	Stack    Size          `yaml:"stack" json:"stack,omitempty"`
}

// The defaults that games share.
const (
	DefaultTime    = 60 * time.Second
	DefaultStartup = 2 * time.Second
	DefaultMemory  = 1 * GiB
	DefaultOutput  = 8 * MiB
	DefaultStack   = 256 * MiB
)

// Complete fills in the wall limit where it follows from the time limit.
func (l Limits) Complete() Limits {
	if l.Wall == 0 && l.Time != 0 {
		l.Wall = 2*l.Time + time.Second
	}
	return l
}

// Format maps the key of each limit that applies to its value, as contests.yaml writes it.
func (l Limits) Format() map[string]string {
	values := map[string]string{}
	for key, d := range map[string]time.Duration{"time": l.Time, "wall": l.Wall, "step": l.Step, "total": l.Total, "startup": l.Startup} {
		if d != 0 {
			values[key] = FormatDuration(d)
		}
	}
	for key, size := range map[string]Size{"memory": l.Memory, "output": l.Output, "stack": l.Stack} {
		if size != 0 {
			values[key] = size.String()
		}
	}
	if l.Commands != 0 {
		values["commands"] = fmt.Sprint(l.Commands)
	}
	return values
}

// FormatDuration writes a duration without the units that are zero: 3m, not 3m0s.
func FormatDuration(d time.Duration) string {
	s := d.String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

// A Size is a number of bytes.
type Size int64

// The units of a size.
const (
	KiB Size = 1 << (10 * (iota + 1))
	MiB
	GiB
)

// UnmarshalNode reads a size as people type it.
func (s *Size) UnmarshalNode(node strictyaml.Node) error {
	var written string
	if err := node.Decode(&written); err != nil {
		return err
	}
	size, err := human.ParseSize(written)
	if err != nil {
		return node.Errorf("%v", err)
	}
	*s = Size(size)
	return nil
}

// String is exact, in the largest unit that divides the size.
func (s Size) String() string {
	for _, unit := range []struct {
		size Size
		name string
	}{{GiB, "GiB"}, {MiB, "MiB"}, {KiB, "KiB"}} {
		if s != 0 && s%unit.size == 0 {
			return fmt.Sprintf("%d%s", s/unit.size, unit.name)
		}
	}
	return fmt.Sprintf("%dB", int64(s))
}
