package timing

import (
	"slices"
	"testing"
	"time"
)

func TestCopiesTieAndFivePercentRanksBehind(t *testing.T) {
	for name, m := range machines {
		tr := trial{machine: m, seconds: field(mixedLevels, 1, 1.05, 1), budget: 20 * time.Second}
		right := tr.count(t, 50, func(r Result) bool { return slices.Equal(allRanks(r), []int{1, 3, 1}) })
		t.Log(name, right)
		if right < 49 {
			t.Errorf("%s machine: %d of 50 races are right", name, right)
		}
	}
}
