package publish

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/games"
)

const fixture = "../../cli/testdata/format-1/results/round-1"

// tampered verifies a copy of the fixture in which one file was changed.
func tampered(t *testing.T, file string, change func([]byte) []byte) (Findings, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fixture)); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, file), change(data), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Verify(t.Context(), games.All, dir)
}

func TestEveryKindOfTamperingIsNamed(t *testing.T) {
	for _, c := range []struct{ file, pattern, replacement, want string }{
		{"revealed/sokoslide/levels/three.txt", `#r\.`, "#.r", "the hidden levels do not match the commitment"},
		{"revealed/hamster/levels/cellar.maze", `corn 0 1 0 3 2`, "corn 0 1 0 3 1", "levels/cellar.maze is not the level that was judged"},
		{"revealed/hamster/proof.json", `"salt":"`, `"salt":"x`, "hamster: the hidden levels do not match"},
		{"seal.json", `"name": "hashi"`, `"name": "other"`, "hashi: it was sealed, and its commitment is missing"},
		{"revealed/sokoslide/proof.json", `"text":"3"`, `"text":"4"`, "the level three has the answer 3, not 4"},
		{"revealed/sokoslide/answers.txt", `3`, "4", "sokoslide: answers.txt does not list the answers"},
		{"revealed/sokoslide/transcripts/three/three.txt", `3`, "5", "three on three: its transcript gives wrong-answer"},
		{"revealed/hashi/transcripts/one-bridge/pair.txt", `2,0`, "1,0", "one-bridge on pair: its transcript gives wrong-answer"},
		{"revealed/hamster/transcripts/fetcher/cellar.txt", `Ft32L2Fd32\n`, "", "fetcher on cellar: its transcript gives ok with a score of 0, not ok with 178"},
		{"revealed/hamster/proof.json", `"beat":\d+`, `"beat":1`, "the pass mark is not the reference's score"},
		{"revealed/sokoslide/proof.json", `"strict":true,`, "", "not ranked by the rules of sokoslide"},
		{"revealed/sokoslide/proof.json", `"entry":1,`, `"entry":7,`, "the timed runs do not fit"},
		{"revealed/hashi/proof.json", `\{`, "[", "the file is damaged"},
		{"results.json", `"rank": 2`, `"rank": 1`, "hamster: idle, rank: stated as 1, but is 2"},
		{"results.json", `"score": 178`, `"score": 1780`, "fetcher, runs, cellar, score: stated as 1780, but is 178"},
		{"results.json", `"passed": false`, `"passed": true`, "passed: stated as true, but is false"},
		{"results.json", `"entry": "idle"`, `"entry": "other"`, "idle is missing from the standings"},
		{"revealed/hamster/proof.json", `"name":"cellar"`, `"name":"attic"`, "the revealed levels are not those that results.json lists"},
		{"README.md", `\*\*fetcher\*\* wins`, "**idle** wins", `README.md, the winner of hamster: stated as "idle", but is "fetcher"`},
		{"hamster.csv", `ranked,138`, "ranked,183", `the row of fetcher has score stated as "183", but it is "138"`},
	} {
		findings, err := tampered(t, c.file, func(data []byte) []byte { return regexp.MustCompile(c.pattern).ReplaceAll(data, []byte(c.replacement)) })
		if named := func(difference string) bool { return strings.Contains(difference, c.want) }; err != nil || !slices.ContainsFunc(findings.Differences, named) {
			t.Errorf("%s with %s changed: got %q, %v; want %q", c.file, c.pattern, findings.Differences, err, c.want)
		}
	}
}

// Whatever a proof says, verifying ends with findings that own up to their limits.
func FuzzVerify(f *testing.F) {
	const file = "revealed/sokoslide/proof.json"
	seed, err := os.ReadFile(filepath.Join(fixture, file))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		findings, err := tampered(t, file, func([]byte) []byte { return data })
		if err != nil || len(findings.Unproved) == 0 || string(data) == string(seed) && len(findings.Differences) > 0 {
			t.Errorf("got %+v, %v", findings, err)
		}
	})
}
