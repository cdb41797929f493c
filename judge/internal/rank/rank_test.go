package rank

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

var verdicts = map[rune]results.Verdict{'.': results.OK, 'w': results.WrongAnswer, 'j': results.JudgeError}

// entry has one attempt for each string of verdicts. Its first level is public.
func entry(name string, status results.Status, attempts ...string) Entry {
	e := Entry{Standing: results.Standing{Entry: name, Status: status}}
	for i, letters := range attempts {
		attempt := Attempt{Compiler: fmt.Sprint("cc", i)}
		for level, letter := range letters {
			run := results.Run{Level: fmt.Sprint("l", level), Hidden: level > 0, Verdict: verdicts[letter]}
			if letter == '.' {
				run.Score = 1
			}
			attempt.Runs = append(attempt.Runs, run)
		}
		e.Attempts = append(e.Attempts, attempt)
	}
	return e
}

// standings runs the heats that a sheet needs, with each racer at a steady pace in milliseconds.
func standings(t rapid.TB, sheet Input, pace func(BuildID) int) []results.Standing {
	for pending := sheet.Pending(); len(pending) > 0; pending = sheet.Pending() {
		heat := pending[0]
		plan := timing.Plan{Budget: 10 * time.Second}
		for range heat.Racers {
			plan.Pilot = append(plan.Pilot, slices.Repeat([]time.Duration{10 * time.Millisecond}, len(heat.Levels)))
		}
		var err error
		heat.Record, err = timing.Race(context.Background(), plan, func(_ context.Context, blocks []timing.Block) ([][]timing.Sample, error) {
			laps := make([][]timing.Sample, len(blocks))
			for i, block := range blocks {
				for position := range block.Order {
					elapsed := time.Duration(pace(heat.Racers[block.Racer(position)])) * time.Millisecond
					laps[i] = append(laps[i], timing.Sample{Elapsed: elapsed, Cost: elapsed})
				}
			}
			return laps, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		sheet.Heats = append(sheet.Heats, heat)
	}
	var contest results.Contest
	sheet.Fill(&contest)
	return contest.Standings
}

func summary(all []results.Standing) string {
	var parts []string
	for _, s := range all {
		part := fmt.Sprintf("%d %s/%s", s.Rank, s.Entry, s.Compiler)
		if s.Status != results.Ranked {
			part = fmt.Sprintf("%s %s(%s)", s.Entry, s.Status, s.Reason)
		}
		if s.Passed != nil && *s.Passed {
			part += " passed"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestStandings(t *testing.T) {
	const ranked, aside = results.Ranked, results.OutOfCompetition
	for name, c := range map[string]struct {
		sheet Input
		paces [][]int
		want  string
	}{
		"ties share a rank, and the mark must be beaten": {
			sheet: Input{PassMark: PassMark{Entry: "c"}, Entries: []Entry{
				entry("c", ranked, ".ww"), entry("b", ranked, "..w"), entry("a", ranked, "w.."), entry("tutor", aside, "..."), entry("d", ranked, ".j."),
			}},
			want: "1 a/cc0 passed; 1 b/cc0 passed; 3 c/cc0; tutor out-of-competition() passed; d judge-error(the judge failed on l1)",
		},
		"public levels as the mark": {
			sheet: Input{PassMark: PassMark{Public: true}, Entries: []Entry{entry("a", ranked, "w.."), entry("b", ranked, ".ww")}},
			want:  "1 a/cc0; 2 b/cc0 passed",
		},
		"one fault disqualifies, and the better compiler counts": {
			sheet: Input{Ranking: results.Ranking{Strict: true, Timed: true}, Entries: []Entry{
				entry("slow", ranked, "..."), entry("two", ranked, "...", "..."), entry("one", ranked, ".w.", "..."), entry("bad", ranked, "jww"),
			}},
			paces: [][]int{{30}, {40, 10}, {1, 20}},
			want:  "1 two/cc1; 2 one/cc1; 3 slow/cc0; bad disqualified(wrong-answer on l1, and failed 1 more level)",
		},
		"time only breaks ties": {
			sheet: Input{Ranking: results.Ranking{Timed: true}, Entries: []Entry{
				entry("slow", ranked, "..w"), entry("fast", ranked, ".w."), entry("all", ranked, "..."), entry("tutor", aside, "w.."),
			}},
			paces: [][]int{{20}, {10}},
			want:  "1 all/cc0; 2 fast/cc0; 3 slow/cc0; tutor out-of-competition()",
		},
	} {
		if got := summary(standings(t, c.sheet, func(r BuildID) int { return c.paces[r.Entry][r.Attempt] })); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestRanksFollowScoresAndCountThoseAhead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sheet := Input{Ranking: results.Ranking{Strict: rapid.Bool().Draw(t, "strict"), Timed: rapid.Bool().Draw(t, "timed")}}
		for i, letters := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("......wj")), 3, 3, 3), 1, 5).Draw(t, "entries") {
			status := rapid.SampledFrom([]results.Status{results.Ranked, results.Ranked, results.OutOfCompetition}).Draw(t, "status")
			sheet.Entries = append(sheet.Entries, entry(fmt.Sprint(i), status, letters))
		}
		all := standings(t, sheet, func(r BuildID) int { return 100 << r.Entry })
		for i, s := range all {
			tied := i > 0 && s.Rank == all[i-1].Rank && s.Score == all[i-1].Score
			if s.Status == results.Ranked && (s.Rank != i+1 && !tied || i > 0 && s.Score > all[i-1].Score) || s.Status != results.Ranked && s.Rank != 0 {
				t.Fatal(summary(all))
			}
		}
	})
}
