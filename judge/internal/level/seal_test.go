package level

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/store"
)

func hiddenLevels(names ...string) (levels []game.Level) {
	for _, name := range names {
		levels = append(levels, game.Level{Name: name, Hidden: true, Hash: store.Hash([]byte(name))})
	}
	return levels
}

func TestACommitmentChangesWithTheHiddenLevelsAlone(t *testing.T) {
	levels := hiddenLevels("a", "größe (1)")
	commitment := Commit("salt", "r", "c", levels)
	if Commit("salt", "r", "c", []game.Level{levels[1], {Name: "public"}, levels[0]}) != commitment {
		t.Error("the order or a public level changes it")
	}
	renamed, changed := slices.Clone(levels), slices.Clone(levels)
	renamed[0].Name, changed[0].Hash = "b", levels[1].Hash
	for what, other := range map[string]string{
		"salt": Commit("pepper", "r", "c", levels), "round": Commit("salt", "s", "c", levels), "contest": Commit("salt", "r", "d", levels),
		"name": Commit("salt", "r", "c", renamed), "content": Commit("salt", "r", "c", changed), "number": Commit("salt", "r", "c", levels[:1]),
	} {
		if other == commitment {
			t.Errorf("another %s gives the same commitment", what)
		}
	}
}

func TestAmendmentsCanBeUndoneAndAreAllThatASealAllows(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		sealed := hiddenLevels("a", "b", "c", "größe (1)", "e")
		seal := &Seal{Round: "r"}
		seal.Add("c", sealed, time.Now())
		now := sealed
		for n := range 1 + random.IntN(4) {
			amendment := Amendment{Contest: "c", Was: now[random.IntN(len(now))]}
			if random.IntN(2) == 0 {
				amendment.Now = &game.Level{Name: amendment.Was.Name, Hidden: true, Hash: fmt.Sprint("new", n)}
			}
			seal.Amendments = append(seal.Amendments, amendment)
			now = Amend(now, []Amendment{amendment})
		}
		if err := seal.Check("c", now); err != nil || seal.Check("c", sealed) == nil || seal.Check("c", now[1:]) == nil {
			t.Errorf("seed %d: the seal must take the amended levels and no others: %v", seed, err)
		}
		if !slices.Equal(SealLines(Amend(now, seal.Amendments)), SealLines(now)) {
			t.Errorf("seed %d: amending twice changes the levels", seed)
		}
		if Commit(seal.Contests[0].Salt, "r", "c", Unamend(now, seal.Amendments)) != seal.Contests[0].Commitment {
			t.Errorf("seed %d: undoing the amendments does not lead back to the commitment", seed)
		}
	}
}
