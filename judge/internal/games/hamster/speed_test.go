package hamster

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/podium/podium/judge/results"
)

// pacing walks to and fro in the corridor, with a free command at each end.
const pacing = "forward\nleft\nleft\ntake 3 0\n"

// BenchmarkRoundTrip lets one program converse with the referee, in the sandbox,
// and with a bare loop over blocking pipes, in turns. It reports the median rates.
func BenchmarkRoundTrip(b *testing.B) {
	const trips = 20_000
	act := fmt.Sprintf("converse:%d:take 3 0\n", trips)
	var judged, bare, shares []float64
	for b.Loop() {
		ours := rate(trips, func() { mustEndWell(b, act) })
		theirs := rate(trips, func() { pingPong(b, act, trips) })
		judged, bare, shares = append(judged, ours), append(bare, theirs), append(shares, 100*ours/theirs)
	}
	b.ReportMetric(median(judged), "referee-trips/s")
	b.ReportMetric(median(bare), "bare-trips/s")
	b.ReportMetric(median(shares), "%-of-bare")
}

// BenchmarkSentAhead has a program send moves and meals without waiting, while it reads every state.
func BenchmarkSentAhead(b *testing.B) {
	const circuits = 20_000
	circuit := "take 1 1\neat 1 1\n" // 200 energy, for a circuit that takes 192
	for range 32 {
		circuit += pacing
	}
	withFood := corridor
	withFood.Data = append(slices.Clone(corridor.Data), "corn 0 0 0 1 1000000\n"...)
	var rates []float64
	for b.Loop() {
		rates = append(rates, rate(circuits*(2+32*4), func() {
			if got := referee(b, runOf(withFood, "rogue", "drain", fmt.Sprintf("repeat:%d:%s", circuits, circuit))); got.Details[stepsKey] != circuits*32 {
				b.Fatalf("%s after %v steps: %s", got.Verdict, got.Details[stepsKey], got.Message)
			}
		}))
	}
	b.ReportMetric(median(rates), "commands/s")
}

func mustEndWell(b *testing.B, act string) {
	if got := referee(b, runOf(corridor, "rogue", act)); got.Verdict != results.OK {
		b.Fatalf("%s: %s", got.Verdict, got.Message)
	}
}

// pingPong answers each read with a fixed state line, and does nothing else.
func pingPong(b *testing.B, act string, trips int) {
	must := func(_ int, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	theirIn, ourOut, err := os.Pipe()
	must(0, err)
	ourIn, theirOut, err := os.Pipe()
	must(0, err)
	for _, end := range []*os.File{theirIn, ourOut, ourIn, theirOut} {
		end.Fd() // makes it blocking, which is the faster way
		defer func() { _ = end.Close() }()
	}
	program := exec.Command(programPath("rogue"), act)
	program.Stdin, program.Stdout = theirIn, theirOut
	must(0, program.Start())
	state, command := []byte("ok 0 0 0 E 4000 1 8 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n"), make([]byte, 64)
	for range trips {
		must(ourOut.Write(state))
		must(ourIn.Read(command))
	}
	must(0, program.Wait())
}

func rate(count int, do func()) float64 {
	start := time.Now()
	do()
	return float64(count) / time.Since(start).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
