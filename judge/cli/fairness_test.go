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

// BenchmarkFairness judges whole rounds with the default timing settings, each
// on new levels. It counts the rounds in which two copies of an entry tie, and in
// which an entry that does some percent more work ranks behind both. The chain is
// the hard case: six near-equals share the budget, and their cuts may fall anywhere.
func BenchmarkFairness(b *testing.B) {
	b.Run("loaded-5", func(b *testing.B) {
		loadOtherCPUs(b)
		judgeFairly(b, 5)
	})
	for _, percent := range []int{5, 3, 2} {
		b.Run(fmt.Sprint("idle-", percent), func(b *testing.B) { judgeFairly(b, percent) })
	}
	b.Run("chain", func(b *testing.B) { judgeFairly(b, 1, 2, 3, 5) })
}

// judgeFairly races two copies, and entries that outwork them by these percentages.
func judgeFairly(b *testing.B, extraWork ...int) {
	dir := fairnessEvent(b, extraWork)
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
			line += fmt.Sprintf("  %d. %s %.3f", s.Rank, s.Entry, s.Speed.Ratio)
		}
		lines = append(lines, line)
		totals["rounds-tied"] += oneIf(ranks["original"] == ranks["copy"])
		for _, percent := range extraWork {
			behind := ranks[fmt.Sprint("plus-", percent)] > max(ranks["original"], ranks["copy"])
			totals[fmt.Sprintf("rounds-behind-at-%d%%", percent)] += oneIf(behind)
		}
		totals["rounds-noisy"] += oneIf(contest.Timing.Noisy)
		totals["%worst-noise-floor"] = max(totals["%worst-noise-floor"], 100*contest.Timing.NoiseFloor)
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
func fairnessEvent(b *testing.B, extraWork []int) (dir string) {
	const config = "contests: {sokoslide: {public: [], hidden: [{generate: {count: 8, min-moves: 3, max-moves: 4}}]}}\n"
	searches := map[string]int{"original": 100, "copy": 100}
	for _, percent := range extraWork {
		searches[fmt.Sprint("plus-", percent)] = 100 + percent
	}
	tree := store.Tree{{Path: "contests.yaml", Data: []byte(config)}}
	for name, n := range searches {
		tree = append(tree, store.File{Path: "submissions/sokoslide/" + name + ".go", Data: fmt.Appendf(nil, repeatedSearch, n)})
	}
	dir = b.TempDir()
	if err := tree.Write(dir); err != nil {
		b.Fatal(err)
	}
	return dir
}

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
