package build

import (
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

func TestWhoIsToBlameForALateBuild(t *testing.T) {
	for name, c := range map[string]struct {
		own             bool
		waited          time.Duration
		judges, noCache bool
	}{
		"starved":          {own: true, waited: 8 * time.Minute, judges: true},
		"slowed":           {own: true, waited: 2 * time.Minute, noCache: true},
		"idle own command": {own: true},
		"idle compiler":    {noCache: true},
	} {
		j := &job{own: c.own}
		err := j.machineError(stepResult{Usage: sandbox.Usage{Exceeded: sandbox.WallLimit, Wall: 10 * time.Minute, Waited: c.waited, Starved: c.judges}})
		if (err != nil) != c.judges || j.noCache != c.noCache {
			t.Errorf("%s: got %v, and noCache is %v", name, err, j.noCache)
		}
	}
}
