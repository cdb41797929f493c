//go:build linux

package cli

import (
	"bytes"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// BenchmarkFairness judges whole rounds, each on new levels. It counts the rounds
// in which two copies of an entry tie, and in which an entry that does some percent
// more work ranks behind both. The table is the noisy case: its entries jump around
// 4 MiB while the other cores copy memory. In the chain, six near-equals share the
// budget, and their ranks may divide anywhere.
func BenchmarkFairness(b *testing.B) {
	search, table := workload{".go", repeatedSearch, "30s"}, workload{".c", tableJumps, "30s"}
	b.Run("table-2", func(b *testing.B) {
		loadOtherCPUs(b)
		judgeFairly(b, table, 2)
	})
	b.Run("table-1", func(b *testing.B) {
		loadOtherCPUs(b)
		judgeFairly(b, workload{".c", tableJumps, "105s"}, 1) // a round then takes about two minutes
	})
	b.Run("search-1", func(b *testing.B) { judgeFairly(b, search, 1) })
	b.Run("search-2", func(b *testing.B) { judgeFairly(b, search, 2) })
	b.Run("chain", func(b *testing.B) { judgeFairly(b, search, 1, 2, 3, 5) })
}

// A workload is an entry whose source takes its amount of work, about 100, as a %d.
type workload struct{ extension, source, budget string }

// judgeFairly times two copies, and entries that outwork them by these percentages.
func judgeFairly(b *testing.B, entry workload, extraWork ...int) {
	dir := fairnessEvent(b, entry, extraWork)
	totals := map[string]float64{}
	var lines []string
	for round := 1; b.Loop(); round++ {
		began := time.Now()
		contest := judgeRound(b, dir, round)
		totals["s-longest-round"] = max(totals["s-longest-round"], time.Since(began).Seconds())
		ranks := map[string]int{}
		var line string
		for _, s := range contest.Standings {
			if s.Status != results.Ranked || s.Speed == nil {
				b.Fatalf("%s is %s and was not timed: %s", s.Entry, s.Status, s.Reason)
			}
			ranks[s.Entry] = s.Rank
			line += fmt.Sprintf("  %d. %s", s.Rank, s.Entry)
			if gap := s.Speed.Winner; gap != nil {
				line += fmt.Sprintf(" %.3f (%.3f to %.3f)", gap.Ratio, gap.Low, gap.High)
			}
		}
		lines = append(lines, line)
		totals["rounds-tied"] += oneIf(ranks["original"] == ranks["copy"])
		for _, percent := range extraWork {
			behind := ranks[fmt.Sprint("plus-", percent)] > max(ranks["original"], ranks["copy"])
			totals[fmt.Sprintf("rounds-behind-at-%d%%", percent)] += oneIf(behind)
		}
		totals["rounds-noisy"] += oneIf(contest.Timing.Noisy)
	}
	for _, unit := range slices.Sorted(maps.Keys(totals)) {
		b.ReportMetric(totals[unit], unit)
	}
	b.Log("\n" + strings.Join(lines, "\n"))
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func judgeRound(b *testing.B, dir string, number int) results.Contest {
	command, stderr := podium(dir, "run", "--format", "json", "--round", fmt.Sprint("round-", number)), new(bytes.Buffer)
	command.Stderr = stderr
	out, err := command.Output()
	if err != nil {
		b.Fatalf("%v: %s", err, stderr)
	}
	round, err := results.Read(bytes.NewReader(out))
	if err != nil {
		b.Fatal(err)
	}
	return round.Contests[0]
}

// fairnessEvent has shallow levels, on which a hundred searches take a few milliseconds.
func fairnessEvent(b *testing.B, entry workload, extraWork []int) (dir string) {
	config := "contests: {sokoslide: {public: [], hidden: [{generate: {count: 8, min-moves: 4, max-moves: 4}}], timing: {budget: " + entry.budget + "}}}\n"
	work := map[string]int{"original": 100, "copy": 100}
	for _, percent := range extraWork {
		work[fmt.Sprint("plus-", percent)] = 100 + percent
	}
	tree := store.Tree{{Path: "contests.yaml", Data: []byte(config)}}
	for name, n := range work {
		tree = append(tree, store.File{Path: "submissions/sokoslide/" + name + entry.extension, Data: fmt.Appendf(nil, entry.source, n)})
	}
	dir = b.TempDir()
	if err := tree.Write(dir); err != nil {
		b.Fatal(err)
	}
	return dir
}

// tableJumps is an entry that follows a table of 4 MiB from cell to cell. Filling the
// table takes as long as the jumps, so each unit of work adds to both: 2,000 jumps, and
// a hundredth of the cells. It knows that every level takes four moves.
const tableJumps = `#include <stdint.h>
#include <stdlib.h>

int numMovesToSolve(const Level level) {
    const uint32_t work = %d, cells = 1u << 20, filled = cells * work / 100;
    volatile uint32_t *table = malloc(filled * sizeof *table);
    uint32_t at = (uint32_t)level[1][1];
    for (uint32_t i = 0; i < filled; i++) {
        at = at * 1664525u + 1013904223u;
        table[i] = at >> 12;
    }
    for (uint32_t i = 0; i < work * 2000u; i++) {
        at = table[(at + i) & (cells - 1)];
    }
    return 4;
}
`

// repeatedSearch is an entry that does one breadth-first search a given number
// of times. What it does only once makes the true gaps a little smaller than stated.
const repeatedSearch = `package main

import "strings"

type state [3]uint8

func NumMovesToSolve(level [16][16]byte) (moves int) {
	seen := map[state]bool{}
	var queue []state
	for range %d {
		clear(seen)
		moves, queue = search(&level, seen, queue[:0])
	}
	return moves
}

func search(level *[16][16]byte, seen map[state]bool, queue []state) (int, []state) {
	var start, goal state
	for cell := range 256 {
		if i := strings.IndexByte("rgbRGB", level[cell/16][cell%%16]); i >= 3 {
			goal[i-3] = uint8(cell)
		} else if i >= 0 {
			start[i] = uint8(cell)
		}
	}
	queue = append(queue, start)
	for moves, head := 1, 0; ; moves++ {
		for end := len(queue); head < end; head++ {
			for piece := range 3 {
				for _, step := range [...]uint8{1, 16, 255, 240} {
					s := queue[head]
					for to := s[piece] + step; level[to/16][to%%16] != '#' && to != s[0] && to != s[1] && to != s[2]; to += step {
						s[piece] = to
					}
					if s == goal {
						return moves, queue
					}
					if !seen[s] {
						seen[s] = true
						queue = append(queue, s)
					}
				}
			}
		}
	}
}
`

// loadOtherCPUs keeps every CPU but the last, which takes the timed runs, busy
// with copying more memory than the shared cache holds.
func loadOtherCPUs(b *testing.B) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		b.Fatal(err)
	}
	if allowed.Count() < 2 {
		b.Fatal("a second CPU is needed to put a load on")
	}
	var stop atomic.Bool
	var loads sync.WaitGroup
	b.Cleanup(func() { stop.Store(true); loads.Wait() })
	for cpu, left := 0, allowed.Count()-1; left > 0; cpu++ {
		if !allowed.IsSet(cpu) {
			continue
		}
		left--
		var only unix.CPUSet
		only.Set(cpu)
		loads.Go(func() {
			runtime.LockOSThread() // never unlocked, so that the pinned thread ends with the load
			if err := unix.SchedSetaffinity(0, &only); err != nil {
				b.Error(err)
			}
			from, to := bytes.Repeat([]byte{1}, 32<<20), make([]byte, 32<<20)
			for !stop.Load() {
				copy(to, from)
			}
		})
	}
}
