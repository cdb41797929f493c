package config

import (
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/games"
)

func TestMistakesInChecksAndGrading(t *testing.T) {
	for keys, want := range map[string]string{
		"checks: {tests: {}}":                                        "exactly one of",
		"checks: {tests: }":                                          "exactly one of",
		"checks: {tests: {run: make, valgrind: true}}":               "exactly one of",
		"checks: {levels: {run: make}}":                              "a meaning of its own",
		"checks: {tests: {run: make, files: gone.cpp}}":              `no file or folder "gone.cpp"`,
		"checks: {tests: {run: make, files: .}}":                     "holds the event's secrets",
		"public: [], checks: {memory: {valgrind: true}}":             "has none",
		"checks: {tests: {run: make}}, grading: {points: {test: 5}}": `write "tests"`,
		"grading: {points: {levels: 0}}":                             "above 0",
		"grading: {late: {per-day: 10, until: 3d}}":                  "write it like 10%",
		"grading: {late: {per-day: 10%}}":                            "for how long",
		"grading: {scale: {A: 90%, B: 50%}}":                         "must start at 0%",
		"grading: {levels-by: pass-mark}":                            "has no pass mark",
	} {
		_, err := Parse(games.All, "contests.yaml", []byte("contests:\n  hashi: {"+keys+"}"))
		if err == nil || !strings.HasPrefix(err.Error(), "contests.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}
