package job

import "github.com/podium/podium/judge/internal/game"

// CPUStarved says that a verdict by elapsed time was the machine's doing, and must not
// count. Limits already leave out the time for which the machine stalled a run, so
// this holds only for a run that the sandbox gave up. No entry can bring that about.
func CPUStarved(result game.RunResult) bool { return result.Overdue && result.Starved }
