package hashi

import (
	"embed"

	"github.com/podium/podium/judge/internal/build"
)

//go:embed drivers starters
var files embed.FS

// Interface is what builds need to know of the game.
var Interface = build.Interface{
	Files: files,
	Ready: true,
	Functions: map[string]build.Function{
		"go":     {Name: "Solve", Signature: "func Solve(islands [][3]int) (bridges [][4]int, solvable bool)"},
		"c":      {Name: "solveHashi", Signature: "int solveHashi(int count, const int islands[][3], int bridges[][4])"},
		"cpp":    {Name: "solveHashi", Signature: "bool solveHashi(const std::vector<std::array<int, 3>>& islands, std::vector<std::array<int, 4>>& bridges)"},
		"java":   {Name: "solveHashi", Signature: "static int[][] solveHashi(int[][] islands)"},
		"python": {Name: "solve_hashi", Signature: "def solve_hashi(islands: list[tuple[int, int, int]]) -> list[tuple[int, int, int, int]] | None"},
		"rust":   {Name: "solve_hashi", Signature: "fn solve_hashi(islands: &[[i32; 3]]) -> Option<Vec<[i32; 4]>>"},
	},
}
