// Package bindings holds what lets a Sokoslide entry be a plugin or a function: for
// each language a driver that speaks the game's protocol, and a starter.
package bindings

import (
	"embed"

	"github.com/podium/podium/judge/internal/build"
)

//go:embed drivers
var files embed.FS

// Interface is what builds need to know of the game.
var Interface = build.Interface{
	Files:       files,
	Ready:       true,
	SourceRules: true,
	Functions: map[string]build.Function{
		"go": {Name: "NumMovesToSolve", Signature: "func NumMovesToSolve(level [16][16]byte) int"},
	},
}
