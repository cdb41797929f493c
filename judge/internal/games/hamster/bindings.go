package hamster

import (
	"embed"

	"github.com/podium/podium/judge/internal/build"
)

//go:embed drivers starters
var files embed.FS

// Interface is what builds need to know of the game.
var Interface = build.Interface{
	Files: files,
	Functions: map[string]build.Function{
		"go":     {Name: "Run", Signature: "func Run(h Hamster)"},
		"c":      {Name: "runHamster", Signature: "void runHamster(void)"},
		"cpp":    {Name: "runHamster", Signature: "void runHamster(Hamster& h)"},
		"java":   {Name: "algds.contest.Hamster", Signature: "class NAME extends algds.contest.Hamster { public void run() }"},
		"python": {Name: "run_hamster", Signature: "def run_hamster(h: Hamster) -> None"},
		"rust":   {Name: "run_hamster", Signature: "fn run_hamster(h: &mut Hamster)"},
	},
}
