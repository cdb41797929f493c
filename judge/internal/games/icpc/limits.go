package icpc

import (
	"cmp"
	"fmt"
	"time"

	"github.com/podium/podium/judge/internal/strictyaml"
)

// statedLimits are those that a package states. A zero leaves a limit to the judge.
type statedLimits struct {
	Time, CompileTime, ValidatorTime time.Duration
	// The sizes are in bytes.
	Memory, Output, Code, CompileMemory, ValidatorMemory, ValidatorOutput int64

	// A derived time limit is a multiple of Resolution, and at least Headroom times
	// the slowest accepted run. A run that is too slow takes Margin times the limit.
	Resolution       time.Duration
	Headroom, Margin float64
	// Passes is the most that a multi-pass problem has, and 0 for any other.
	Passes int
}

// A quantity is a limit as it is written.
type quantity float64

// Validate keeps a limit positive, and clear of overflow in any unit.
func (q quantity) Validate() error {
	if !(q >= 0.001 && q <= 1<<20) {
		return fmt.Errorf("must be from 0.001 to %d", 1<<20)
	}
	return nil
}

func (q quantity) seconds() time.Duration {
	return time.Duration(float64(q) * float64(time.Second)).Round(time.Microsecond)
}

func (q quantity) mebibytes() int64 { return int64(q * (1 << 20)) }

func (p *problemPackage) readLimits(node strictyaml.Node) error {
	var both struct {
		Time            quantity `yaml:"time_limit"`
		Memory          quantity `yaml:"memory"`
		Output          quantity `yaml:"output"`
		Code            quantity `yaml:"code"`
		CompileTime     quantity `yaml:"compilation_time"`
		CompileMemory   quantity `yaml:"compilation_memory"`
		ValidatorTime   quantity `yaml:"validation_time"`
		ValidatorMemory quantity `yaml:"validation_memory"`
		ValidatorOutput quantity `yaml:"validation_output"`
		Passes          int      `yaml:"validation_passes"`
	}
	var legacy struct {
		Headroom quantity `yaml:"time_multiplier"`
		Margin   quantity `yaml:"time_safety_margin"`
	}
	var current struct {
		Multipliers struct {
			Headroom quantity `yaml:"ac_to_time_limit"`
			Margin   quantity `yaml:"time_limit_to_tle"`
		} `yaml:"time_multipliers"`
		Resolution quantity `yaml:"time_resolution"`
	}
	targets, headroom, margin := []any{&both, &current}, quantity(2), quantity(1.5)
	if p.Legacy {
		targets, headroom, margin = []any{&both, &legacy}, 5, 2
	} else if p.Draft {
		targets = append(targets, &legacy)
	}
	if err := node.Fill(targets...); err != nil {
		return err
	}
	if passes := node.Lookup("validation_passes"); !passes.IsNull() && (!p.MultiPass || both.Passes < 2) {
		return passes.Errorf("this key is for a problem with `type: multi-pass`, and must be at least 2")
	}
	p.Limits = statedLimits{
		Time: both.Time.seconds(), CompileTime: both.CompileTime.seconds(), ValidatorTime: both.ValidatorTime.seconds(),
		Memory: both.Memory.mebibytes(), Output: both.Output.mebibytes(), Code: int64(both.Code * (1 << 10)),
		CompileMemory: both.CompileMemory.mebibytes(), ValidatorMemory: both.ValidatorMemory.mebibytes(), ValidatorOutput: both.ValidatorOutput.mebibytes(),
		Resolution: cmp.Or(current.Resolution, 1).seconds(),
		Headroom:   float64(cmp.Or(legacy.Headroom, current.Multipliers.Headroom, headroom)),
		Margin:     float64(cmp.Or(legacy.Margin, current.Multipliers.Margin, margin)),
	}
	if p.MultiPass {
		p.Limits.Passes = cmp.Or(both.Passes, 2)
	}
	if p.Limits.Headroom < 1 || p.Limits.Margin < 1 {
		return node.Errorf("a time multiplier must be at least 1")
	}
	return nil
}
