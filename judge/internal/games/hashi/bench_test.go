//go:build unix

package hashi

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hashi"
	"github.com/podium/podium/reference/text"
)

// BenchmarkPeer runs the reference and the CaDiCaL peer in turn over the CLLV
// puzzles, on one core. Both are charged their whole CPU time: reading the files,
// solving, and managing memory. A puzzle's own time is its best over the passes,
// so that a stall of the machine is not taken for a slow puzzle.
func BenchmarkPeer(b *testing.B) {
	root := os.Getenv("PODIUM_CORPORA")
	if root == "" {
		b.Skip("needs PODIUM_CORPORA: the folder with the CLLV puzzles and the peer")
	}
	paths, err := filepath.Glob(filepath.Join(root, "data/hashi/cllv/*.has"))
	if err != nil || len(paths) == 0 {
		b.Fatalf("no puzzles in %s (%v)", root, err)
	}
	peer := buildPeer(b, root)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, path := range paths {
		if p, bridges := readAndSolve(b, path); len(hashi.Check(p, bridges)) > 0 {
			b.Fatalf("%s: the solution is wrong", path)
		}
	}
	var ours, theirs time.Duration
	best := slices.Repeat([]time.Duration{math.MaxInt64}, len(paths))
	for b.Loop() {
		before := cpuTime(b)
		for i, path := range paths {
			start := cpuTime(b)
			readAndSolve(b, path)
			best[i] = min(best[i], cpuTime(b)-start)
		}
		ours += cpuTime(b) - before
		theirs += runPeer(b, peer, paths)
	}
	slowest := slices.Max(best)
	b.Logf("%d puzzles; the slowest is %s", len(paths), filepath.Base(paths[slices.Index(best, slowest)]))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()/float64(b.N), "reference-s")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "peer-s")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "speedup")
	b.ReportMetric(1000*slowest.Seconds(), "slowest-ms")
}

// BenchmarkSize shows how the CPU time of reading, solving and checking grows with the islands.
func BenchmarkSize(b *testing.B) {
	for _, difficulty := range []hashi.Difficulty{hashi.Medium, hashi.Hard} {
		for _, islands := range []int{100, 1000, 10_000} {
			b.Run(fmt.Sprint(difficulty, "/", islands), func(b *testing.B) {
				levels := make([]game.Level, 5)
				for seed := range levels {
					var err error
					keys := Generator{Islands: islands, Difficulty: difficulty}
					if levels[seed], err = keys.Generate(b.Context(), uint64(seed), 0); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportAllocs()
				start := cpuTime(b)
				for i := 0; b.Loop(); i++ {
					answered(b, levels[i%len(levels)])
				}
				b.ReportMetric(1000*(cpuTime(b)-start).Seconds()/float64(b.N), "cpu-ms")
			})
		}
	}
}

func buildPeer(b *testing.B, root string) string {
	if _, err := exec.LookPath("g++"); err != nil {
		b.Skip("needs g++: with libcadical-dev, it builds the peer")
	}
	peer := filepath.Join(b.TempDir(), "peer")
	out, err := exec.Command("g++", "-O2", filepath.Join(root, "peers/hashi_cadical.cpp"), "-lcadical", "-o", peer).CombinedOutput()
	if err != nil {
		b.Fatalf("the peer does not build; is libcadical-dev installed? %v\n%s", err, out)
	}
	return peer
}

func runPeer(b *testing.B, peer string, paths []string) time.Duration {
	command := exec.Command(peer, paths...)
	out, err := command.Output()
	if err != nil || !strings.Contains(string(out), fmt.Sprintf(" %d solved", len(paths))) {
		b.Fatalf("the peer: %v\n%s", err, out)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

func readAndSolve(b *testing.B, path string) (*hashi.Puzzle, []hashi.Bridge) {
	data, err := text.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	puzzles, err := hashi.ReadPuzzles(path, data)
	if err != nil {
		b.Fatal(err)
	}
	bridges, _, err := hashi.Solve(b.Context(), puzzles[0])
	if err != nil {
		b.Fatal(err)
	}
	return puzzles[0], bridges
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
