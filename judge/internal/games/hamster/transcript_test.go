package hamster

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

// firstFormat is a transcript of format 1, which must stay readable.
const firstFormat = "hamster transcript 1\nFt31x6L2\nFd36BR\nend\n"

func record(commands []hamster.Command) []byte {
	r := newRecorder()
	for _, c := range commands {
		r.add(c)
	}
	return r.finish()
}

func readBack(transcript []byte) (commands []hamster.Command, err error) {
	for c, err := range Commands(transcript) {
		if err != nil {
			return commands, err
		}
		commands = append(commands, c)
	}
	return commands, nil
}

func TestRecheckTrustsNoClaim(t *testing.T) {
	for _, transcript := range []string{firstFormat, strings.ReplaceAll(firstFormat, "\n", "\r\n")} {
		got, err := New().Recheck(corridor, game.RunResult{Verdict: results.Starved, Score: 9000, Transcript: []byte(transcript)})
		if err != nil || got.Verdict != results.OK || got.Score != 538 {
			t.Errorf("%s with %v points (%v)", got.Verdict, got.Score, err)
		}
	}
}

func TestDamagedTranscriptsAreRefused(t *testing.T) {
	for moves, want := range map[string]string{
		"F\n":            "lost its last line",
		"FX\nend":        `damaged at "X"`,
		"t81\nend":       "damaged",
		"t3\nend":        "damaged",
		"F0\nend":        "damaged",
		"t10x22\nend":    "damaged",
		"L99999999\nend": "damaged",
		"B1001\nend":     "goes on after the hamster has starved",
	} {
		_, err := New().Recheck(corridor, game.RunResult{Transcript: []byte(transcriptHeader + "\n" + moves)})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, game.ErrUnprovable) {
			t.Errorf("%q gives %v, want %s", moves, err, want)
		}
	}
	if _, err := readBack([]byte("hamster transcript 2\nend")); err == nil {
		t.Error("an unknown format is read")
	}
}

func TestTranscriptsAreReadBack(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var commands []hamster.Command
		for range rapid.IntRange(0, 100).Draw(rt, "length") {
			c := hamster.Command{Action: hamster.Action(rapid.IntRange(int(hamster.Forward), int(hamster.Eat)).Draw(rt, "action"))}
			if c.Action.MovesGrains() {
				c.Size, c.Count = rapid.IntRange(1, hamster.MaxGrain).Draw(rt, "size"), rapid.IntRange(0, math.MaxInt32).Draw(rt, "count")
			}
			if len(commands) == 0 || commands[len(commands)-1] != c {
				commands = append(commands, slices.Repeat([]hamster.Command{c}, rapid.IntRange(1, 21).Draw(rt, "times"))...)
			}
		}
		if got, err := readBack(record(commands)); err != nil || !slices.Equal(got, commands) {
			rt.Fatalf("%s is read as %v (%v)", record(commands), got, err)
		}
	})
}

func TestMillionsOfStepsFit(t *testing.T) {
	r := newRecorder()
	const steps = 3_000_000
	for i := range steps {
		r.add(hamster.Command{Action: hamster.Forward})
		r.add(hamster.Command{Action: hamster.Left + hamster.Action(i%2)})
	}
	if transcript := r.finish(); r.cut {
		t.Errorf("%d steps with a turn after each are cut at %d bytes", steps, len(transcript))
	}
}

func TestATranscriptStaysBounded(t *testing.T) {
	s := &script{Reader: strings.NewReader(strings.Repeat("take 1 2000000000\ntake 2 2000000000\n", 400_000) + fetch)}
	got := referee(t, s.entryRun(corridor))
	if got.Score != 538 || len(got.Transcript) > maxTranscript+lineLength {
		t.Errorf("%v points, and a transcript of %d bytes", got.Score, len(got.Transcript))
	}
	if _, err := New().Recheck(corridor, got); !errors.Is(err, game.ErrUnprovable) {
		t.Errorf("rechecking gives %v", err)
	}
	if shown := New().Explain(t.Context(), corridor, got); !strings.Contains(shown, "only as far as it was kept") {
		t.Errorf("the explanation is\n%s", shown)
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add([]byte(firstFormat))
	f.Add([]byte(transcriptHeader + "\nB999e12x3\ncut\n"))
	f.Fuzz(func(t *testing.T, transcript []byte) {
		outcome, err := New().Recheck(corridor, game.RunResult{Transcript: transcript})
		if err != nil {
			return
		}
		commands, _ := readBack(transcript)
		outcome.Transcript = record(commands)
		mustRecheck(t, corridor, outcome)
	})
}
