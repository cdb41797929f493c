package build

import (
	"path/filepath"

	"github.com/podium/podium/judge/internal/sandbox"
)

// ShareGoCache spares a builder with a cache of its own the compiling of Go's standard library.
func (b *Builder) ShareGoCache() { b.goCache = filepath.Join(DefaultCache(), "go") }

// SetLimits replaces the limits of a build.
func (b *Builder) SetLimits(limits sandbox.Limits) { b.limits = limits }
