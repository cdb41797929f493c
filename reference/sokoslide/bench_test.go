//go:build unix

package sokoslide

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkBesidePeer solves whole sets, in turn with the C++ peer, and compares
// CPU time. "fresh" allocates its tables anew for each level, as the peer does and
// the contest demands; "kept" is Solve as it is.
func BenchmarkBesidePeer(b *testing.B) {
	peer := buildPeer(b)
	sets := []struct {
		name string
		load func(testing.TB) []Record
	}{
		{"random-150", func(tb testing.TB) []Record { return corpus(tb, "random-150.txt") }},
		{"contest-samples", func(tb testing.TB) []Record { return corpus(tb, "contest-samples.txt") }},
		{"generated-100", func(tb testing.TB) []Record { return generated(tb, 100, Range{}) }},
	}
	for _, set := range sets {
		b.Run(set.name+"/fresh", func(b *testing.B) {
			compareWithPeer(b, peer, set.load(b), func(l Level) ([]Move, error) { return new(search).solve(b.Context(), &l) })
		})
		b.Run(set.name+"/kept", func(b *testing.B) {
			compareWithPeer(b, peer, set.load(b), func(l Level) ([]Move, error) { return Solve(b.Context(), l) })
		})
	}
}

func compareWithPeer(b *testing.B, peer string, records []Record, solve func(Level) ([]Move, error)) {
	// One core, as in the contest. Package testing sets the number anew for each sub-benchmark.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var input strings.Builder
	for _, record := range records {
		fmt.Fprint(&input, record)
	}
	var ours, theirs time.Duration
	for b.Loop() {
		before := cpuTime(b)
		for _, record := range records {
			if moves, err := solve(record.Level); err != nil || len(moves) != record.Answer {
				b.Fatalf("got %d moves and error %v for\n%v", len(moves), err, record)
			}
		}
		ours += cpuTime(b) - before
		theirs += runPeer(b, peer, input.String())
	}
	levels := float64(b.N * len(records))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()*1000/levels, "ms/level")
	b.ReportMetric(theirs.Seconds()*1000/levels, "peer-ms/level")
	b.ReportMetric(float64(theirs)/float64(ours), "x-peer")
}

func buildPeer(b *testing.B) string {
	sources := filepath.Join(corpora(b), "peers")
	if _, err := exec.LookPath("g++"); err != nil {
		b.Skip("needs g++: it builds the peer")
	}
	peer := filepath.Join(b.TempDir(), "peer")
	build := exec.Command("g++", "-O2", "-o", peer,
		filepath.Join(sources, "sokoslide_bench.cpp"), filepath.Join(sources, "sokoslide_bidirectional.cpp"))
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return peer
}

// runPeer returns the peer's CPU time. The peer checks its own answers.
func runPeer(b *testing.B, peer, levels string) time.Duration {
	run := exec.Command(peer)
	run.Stdin = strings.NewReader(levels)
	if output, err := run.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return run.ProcessState.UserTime() + run.ProcessState.SystemTime()
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
