package config

import "github.com/podium/podium/judge/results"

// Overall is the key `overall`: how the contests of a round add up to one ranking.
type Overall results.OverallMethod

// Choices lists the valid values.
func (Overall) Choices() []string { return []string{string(results.BySum), string(results.ByICPC)} }

// ByICPC says that the first accepted version of an entry counts, and not its last. The event may be nil.
func (e *Event) ByICPC() bool { return e != nil && e.Overall == Overall(results.ByICPC) }
