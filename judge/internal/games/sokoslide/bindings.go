package sokoslide

import (
	"embed"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/check"
)

//go:embed drivers starters
var files embed.FS

// Interface is what builds need to know of the game.
var Interface = build.Interface{
	Files:       files,
	Ready:       true,
	SourceRules: check.SourceRules{},
	Functions: map[string]build.Function{
		"go":     {Name: "NumMovesToSolve", Signature: "func NumMovesToSolve(level [16][16]byte) int"},
		"c":      {Name: "numMovesToSolve", Signature: "int numMovesToSolve(const Level level)"},
		"cpp":    {Name: "numMovesToSolve", Signature: "int numMovesToSolve(const Level& level)"},
		"java":   {Name: "numMovesToSolve", Signature: "static int numMovesToSolve(char[][] level)"},
		"python": {Name: "num_moves_to_solve", Signature: "def num_moves_to_solve(level: list[str]) -> int"},
		"rust":   {Name: "num_moves_to_solve", Signature: "fn num_moves_to_solve(level: &[[u8; 16]; 16]) -> i32"},
	},
}
