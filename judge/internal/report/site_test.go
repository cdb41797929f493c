package report

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	hamstergame "github.com/podium/podium/judge/internal/games/hamster"
	"github.com/podium/podium/judge/internal/report/sample"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

type replayer = func(contest, entry, level string) (*game.Scene, error)

func noReplays(_, _, _ string) (*game.Scene, error) { return nil, nil }

// labelled gives all runs the same layer, and each entry a note of its own.
func labelled(_, entry, level string) (*game.Scene, error) {
	layer := game.Layer{Name: level, Width: 1, Height: 1, Shapes: []game.Shape{{Kind: game.Badge, Color: game.Plain, Label: level}}}
	return &game.Scene{Layers: []game.Layer{layer}, Notes: []game.Note{{Text: entry}}}, nil
}

func writtenSite(tb testing.TB, round results.Round, replay replayer) map[string]string {
	tb.Helper()
	site := map[string]string{}
	err := WriteSite(tb.Context(), round, replay, func(name string, data []byte) error {
		if _, twice := site[name]; twice {
			return fmt.Errorf("%s is written twice", name)
		}
		site[name] = string(data)
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return site
}

func TestEveryLinkLeadsToAFileOfTheSite(t *testing.T) {
	address := regexp.MustCompile(`(?:href|src|data-layers|data-run)="([^"]*)"`)
	bare := results.Round{Contests: []results.Contest{{Name: "index"}}}
	for _, round := range []results.Round{sample.Round(), sample.Hostile(), bare} {
		site := writtenSite(t, round, labelled)
		if !reflect.DeepEqual(site, writtenSite(t, round, labelled)) {
			t.Error("two sites of one round differ")
		}
		for name, page := range site {
			if !fs.ValidPath(name) || name != strings.ToLower(name) || name != "index.html" && !strings.HasPrefix(name, siteFolder+"/") {
				t.Errorf("a file is named %q", name)
			}
			if strings.Contains(page, "ZgotmplZ") {
				t.Errorf("the template refused a value in %s", name)
			}
			for _, match := range address.FindAllStringSubmatch(page, -1) {
				to := must(url.Parse(html.UnescapeString(match[1])))
				if _, found := site[path.Join(path.Dir(name), to.Path)]; !found && to.Scheme != "data" && to.Path != "" {
					t.Errorf("%s leads to %s, which is not there", name, to)
				}
			}
		}
	}
}

func TestHiddenLevelsHaveReplaysOnlyOnceRevealed(t *testing.T) {
	for _, revealed := range []bool{false, true} {
		round, asked := sample.Round(), false
		round.Revealed = revealed
		site := writtenSite(t, round, func(contest, entry, level string) (*game.Scene, error) {
			asked = asked || strings.HasPrefix(level, "generated")
			return labelled(contest, entry, level)
		})
		if _, shown := site["site/harvest/replays/generated-1.html"]; asked != revealed || shown != revealed {
			t.Errorf("revealed %v: asked %v, shown %v", revealed, asked, shown)
		}
	}
}

func TestRunsOnALevelShareItsLayers(t *testing.T) {
	parts := 0
	for name := range writtenSite(t, sample.Large(30, 1), labelled) {
		if strings.HasPrefix(name, "site/marathon/replays/sample-1/") {
			parts++
		}
	}
	if parts != 31 {
		t.Errorf("%d parts, want a part for each of 30 entries and the layers once", parts)
	}
}

func TestRunsWithLayersOfTheirOwnKeepThem(t *testing.T) {
	own := func(_, entry, level string) (*game.Scene, error) { return labelled("", level, entry) }
	page := writtenSite(t, sample.Large(3, 1), own)["site/marathon/replays/sample-1.html"]
	if layers := slices.Compact(regexp.MustCompile(`data-layers="[^"]+"`).FindAllString(page, -1)); len(layers) != 3 {
		t.Errorf("three runs have the layers %q", layers)
	}
}

func TestWithoutScenesNothingOffersAReplay(t *testing.T) {
	for name, page := range writtenSite(t, sample.Round(), noReplays) {
		if strings.HasSuffix(name, ".html") && strings.Contains(strings.ToLower(page), "replay") {
			t.Errorf("%s offers one", name)
		}
	}
}

func TestWriteStopsAtTheFirstFailure(t *testing.T) {
	failure := errors.New("failure")
	keep := func(string, []byte) error { return nil }
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range [][2]error{
		{WriteSite(t.Context(), sample.Round(), labelled, func(string, []byte) error { return failure }), failure},
		{WriteSite(t.Context(), sample.Round(), func(_, _, _ string) (*game.Scene, error) { return nil, failure }, keep), failure},
		{WriteSite(cancelled, sample.Round(), labelled, keep), context.Canceled},
	} {
		if !errors.Is(test[0], test[1]) {
			t.Errorf("got %v, want %v", test[0], test[1])
		}
	}
}

// BenchmarkLargeSite writes the site of 200 entries on 100 levels, with a replay
// of 300 steps for each run.
func BenchmarkLargeSite(b *testing.B) {
	round := sample.Large(200, 100)
	maze := must(hamster.Generate(b.Context(), 1, hamster.Options{Width: 16, Height: 12, Floors: 2, Corn: 12}))
	level, result := game.Level{Data: maze.Format()}, game.RunResult{Transcript: []byte(wander(maze, 300))}
	replay := func(_, entry, _ string) (*game.Scene, error) {
		shown, err := hamstergame.New().(game.Drawer).Draw(b.Context(), level, result)
		// No two runs are alike, or they would be stored once.
		shown.Notes = append(shown.Notes, game.Note{Text: entry})
		return &shown, err
	}
	var size int
	for b.Loop() {
		size = 0
		if err := WriteSite(b.Context(), round, replay, func(_ string, data []byte) error { size += len(data); return nil }); err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(size)/1e6, "MB-written")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-memory")
}

func TestARunWithoutATimeIsNotSaidToTakeNone(t *testing.T) {
	for seconds, want := range map[float64]string{0: "", 0.25: "250 ms"} {
		if got := describeRun(results.Contest{}, results.Standing{}, results.Run{Seconds: seconds}).Result; got != want {
			t.Errorf("a run of %v s has the result %q, want %q", seconds, got, want)
		}
	}
}
