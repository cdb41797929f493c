//go:build unix

package hashi

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hashi"
	"github.com/podium/podium/reference/text"
)

// BenchmarkPeer runs `podium hashi solve` and the CaDiCaL peer in turn over the
// CLLV puzzles, and compares the CPU time of the two processes. The command is
// charged for all its threads, and for printing the solutions, which the peer does not do.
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
	podium := filepath.Join(b.TempDir(), "podium")
	if out, err := exec.Command("go", "build", "-o", podium, "../../../../cmd/podium").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	var ours, theirs time.Duration
	for b.Loop() {
		out, used := runTimed(b, podium, append([]string{"hashi", "solve"}, paths...))
		ours += used
		checkPrinted(b, paths, out)
		if out, used = runTimed(b, peer, paths); !strings.Contains(out, fmt.Sprintf(" %d solved", len(paths))) {
			b.Fatalf("the peer says %s", out)
		}
		theirs += used
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()/float64(b.N), "command-s")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "peer-s")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "speedup")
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

// runTimed returns what a program prints, and its CPU time. It prints to a file, so that no reader runs beside it.
func runTimed(b *testing.B, program string, args []string) (string, time.Duration) {
	file, err := os.Create(filepath.Join(b.TempDir(), "out"))
	if err != nil {
		b.Fatal(err)
	}
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr = file, file
	runErr := errors.Join(command.Run(), file.Close())
	out, err := os.ReadFile(file.Name())
	if runErr != nil || err != nil {
		b.Fatalf("%s: %v\n%.500s", program, errors.Join(runErr, err), out)
	}
	return string(out), command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

func checkPrinted(b *testing.B, paths []string, printed string) {
	solutions := strings.Split(printed, "# (xy.solution)\n")[1:]
	if len(solutions) != len(paths) {
		b.Fatalf("%d solutions for %d puzzles", len(solutions), len(paths))
	}
	for i, path := range paths {
		data, err := text.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		puzzles, err := hashi.ReadPuzzles(path, data)
		if err != nil {
			b.Fatal(err)
		}
		answer, err := hashi.ReadAnswer(puzzles[0], "printed", []byte(solutions[i]))
		if err != nil || len(answer.Solutions) != 1 || len(hashi.Check(puzzles[0], answer.Solutions[0])) > 0 {
			b.Fatalf("%s: the solution is wrong (%v)", path, err)
		}
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
