package game_test

import (
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

func TestMemoryLimitExplainsSharedMappings(t *testing.T) {
	for _, shared := range []bool{false, true} {
		result := game.Ending(sandbox.Usage{Exceeded: sandbox.MemoryLimit, MappedShared: shared}, game.Limits{Memory: 256 << 20})
		if result.Verdict != results.MemoryLimit || strings.Contains(result.Message, "shared mapping counts in full") != shared {
			t.Errorf("with MappedShared %v: got %s, %q", shared, result.Verdict, result.Message)
		}
	}
}
