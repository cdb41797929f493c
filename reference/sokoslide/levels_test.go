package sokoslide

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func corpora(tb testing.TB) string {
	tb.Helper()
	folder := os.Getenv("PODIUM_CORPORA")
	if folder == "" {
		tb.Skip("needs PODIUM_CORPORA: the folder with level sets and peers")
	}
	return folder
}

func corpus(tb testing.TB, name string) []Record {
	tb.Helper()
	return readFile(tb, filepath.Join(corpora(tb), "data", "sokoslide", name))
}

func readFile(tb testing.TB, path string) []Record {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	records, err := Read(path, data)
	if err != nil {
		tb.Fatal(err)
	}
	return records
}

// generated returns the levels of the seeds from 0.
func generated(tb testing.TB, count int, moves Range) []Record {
	tb.Helper()
	records := make([]Record, count)
	for seed := range records {
		var err error
		if records[seed], err = Generate(tb.Context(), uint64(seed), moves); err != nil {
			tb.Fatal(err)
		}
	}
	return records
}

// scattered returns a valid level with about the given share of walls, in
// percent, strewn by chance. Most such levels are unsolvable.
func scattered(random *rand.Rand, share int) Level {
	level := layout{}.walls()
	for range inner * inner * share / 100 {
		free := level.ice()
		c := free[random.IntN(len(free))]
		level.set(c, wall)
		if _, split := level.cutOff(); split {
			level.set(c, ice)
		}
	}
	free := level.ice()
	for i, at := range random.Perm(len(free))[:len(letters)] {
		level.set(free[at], letters[i])
	}
	return level
}

// play fails the test unless the moves solve the level.
func play(tb testing.TB, level Level, moves []Move) {
	tb.Helper()
	if _, goal := level.ends(); level.Positions(moves)[len(moves)] != goal.positions() {
		tb.Fatalf("%v does not solve\n%v", moves, level)
	}
}

// corners takes three moves: each piece slides straight to its target.
const corners = `################
#r............R#
#..............#
#g............G#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#B............b#
################
`

func parse(tb testing.TB, rows string) Level {
	tb.Helper()
	records, err := Read("test.txt", []byte(rows))
	if err != nil {
		tb.Fatal(err)
	}
	return records[0].Level
}
