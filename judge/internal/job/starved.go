package job

import "github.com/podium/podium/judge/internal/game"

// CPUStarved says that a run passed a limit on elapsed time while it was kept
// waiting for a CPU, so that it must be redone alone before it counts.
func CPUStarved(outcome game.RunResult) bool {
	const usualWait = 100 // even a run that is alone waits for up to one part in so many
	return outcome.Overdue && outcome.Waited > outcome.Wall/usualWait
}
