package rank

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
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

// timed adds the comparison that an input needs, with each build at a steady pace
// in milliseconds, give or take a thousandth.
func timed(in Input, pace func(id BuildID, level int) int) Input {
	builds, groups := in.ToTime()
	if len(builds) == 0 {
		return in
	}
	plan := timing.Plan{Groups: groups, Budget: 20 * time.Second}
	for _, id := range builds {
		pilot := make([]time.Duration, len(in.Attempt(id).Runs))
		for level := range pilot {
			if in.Attempt(id).solved(level) {
				pilot[level] = 10 * time.Millisecond
			}
		}
		plan.Pilot = append(plan.Pilot, pilot)
	}
	random, record := rand.New(rand.NewPCG(1, 1)), plan.Record(nil)
	for batch := plan.Next(record); len(batch) > 0; batch = plan.Next(record) {
		for _, block := range batch {
			for _, program := range block.Order {
				elapsed := time.Duration(pace(builds[program], block.Level)*(1000+random.IntN(2))) * time.Microsecond
				block.Samples = append(block.Samples, timing.Sample{Elapsed: elapsed, Cost: elapsed})
			}
			record.Blocks = append(record.Blocks, block)
		}
	}
	in.Comparisons = []Comparison{{Builds: builds, Record: record}}
	return in
}

func standings(in Input, pace func(id BuildID, level int) int) []results.Standing {
	var contest results.Contest
	timed(in, pace).Fill(&contest)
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
		input Input
		paces [][]int
		want  string
	}{
		"ties share a rank, and the mark must be beaten": {
			input: Input{PassMark: PassMark{Entry: "c"}, Entries: []Entry{
				entry("c", ranked, ".ww"), entry("b", ranked, "..w"), entry("a", ranked, "w.."), entry("tutor", aside, "..."), entry("d", ranked, ".j."),
			}},
			want: "1 a/cc0 passed; 1 b/cc0 passed; 3 c/cc0; tutor out-of-competition() passed; d judge-error(the judge failed on l1)",
		},
		"public levels as the mark": {
			input: Input{PassMark: PassMark{Public: true}, Entries: []Entry{entry("a", ranked, "w.."), entry("b", ranked, ".ww")}},
			want:  "1 a/cc0; 2 b/cc0 passed",
		},
		"one fault disqualifies, and the better compiler counts": {
			input: Input{Ranking: results.Ranking{Strict: true, Timed: true}, Entries: []Entry{
				entry("slow", ranked, "..."), entry("two", ranked, "...", "..."), entry("one", ranked, ".w.", "..."), entry("bad", ranked, "jww"),
			}},
			paces: [][]int{{30}, {40, 10}, {1, 20}},
			want:  "1 two/cc1; 2 one/cc1; 3 slow/cc0; bad disqualified(wrong-answer on l1, and failed 1 more level)",
		},
		"time only breaks ties": {
			input: Input{Ranking: results.Ranking{Timed: true}, Entries: []Entry{
				entry("slow", ranked, "..w"), entry("fast", ranked, ".w."), entry("all", ranked, "..."), entry("tutor", aside, "w.."),
			}},
			paces: [][]int{{20}, {10}, nil, {5}},
			want:  "1 all/cc0; 2 fast/cc0; 3 slow/cc0; tutor out-of-competition()",
		},
	} {
		if got := summary(standings(c.input, func(r BuildID, _ int) int { return c.paces[r.Entry][r.Attempt] })); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestRanksFollowScoresAndCountThoseAhead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := Input{Ranking: results.Ranking{Strict: rapid.Bool().Draw(t, "strict"), Timed: rapid.Bool().Draw(t, "timed")}}
		for i, letters := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("......wj")), 3, 3, 3), 1, 5).Draw(t, "entries") {
			status := rapid.SampledFrom([]results.Status{results.Ranked, results.Ranked, results.OutOfCompetition}).Draw(t, "status")
			input.Entries = append(input.Entries, entry(fmt.Sprint(i), status, letters))
		}
		all := standings(input, func(r BuildID, _ int) int { return 100 << r.Entry })
		for i, s := range all {
			tied := i > 0 && s.Rank == all[i-1].Rank && s.Score == all[i-1].Score
			if s.Status == results.Ranked && (s.Rank != i+1 && !tied || i > 0 && s.Score > all[i-1].Score) || s.Status != results.Ranked && s.Rank != 0 {
				t.Fatal(summary(all))
			}
		}
	})
}

// Each entry's pace on a level is its own, and entries with one score may have solved other levels.
func TestAnotherEntryNeverReordersTwo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := Input{Ranking: results.Ranking{Strict: rapid.IntRange(0, 3).Draw(t, "strict") == 0, Timed: true}}
		if rapid.Bool().Draw(t, "points") {
			input.Ranking.Points, input.Scoring = true, &Scoring{Method: ByGroups, Root: Group{Combine: Sum, Accept: Always}}
		}
		var paces [][]int
		for i, letters := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("........wwwj")), 3, 3, 3), 3, 9).Draw(t, "entries") {
			status := rapid.SampledFrom([]results.Status{results.Ranked, results.Ranked, results.Ranked, results.OutOfCompetition}).Draw(t, "status")
			input.Entries = append(input.Entries, entry(fmt.Sprint(i), status, letters))
			paces = append(paces, rapid.SliceOfN(rapid.SampledFrom([]int{1, 3, 10, 30}), 3, 3).Draw(t, "paces"))
		}
		ranks := func(entries int) map[string]int {
			fewer, byName := input, map[string]int{}
			fewer.Entries = input.Entries[:entries]
			for _, s := range standings(fewer, func(id BuildID, level int) int { return paces[id.Entry][level] }) {
				byName[s.Entry] = s.Rank
			}
			return byName
		}
		before, after := ranks(len(paces)-1), ranks(len(paces))
		for a := range before {
			for b := range before {
				if (before[a] == 0) != (after[a] == 0) || before[a] < before[b] && after[a] > after[b] {
					t.Fatalf("the ranks were %v, and are %v", before, after)
				}
			}
		}
	})
}

func TestADecoyDoesNotPickTheWinner(t *testing.T) {
	input := Input{Ranking: results.Ranking{Timed: true}, Entries: []Entry{
		entry("quick", results.Ranked, "..w"), entry("slow", results.Ranked, "..w"), entry("decoy", results.Ranked, "w.."),
	}}
	input.Entries[0].Attempts[0].Runs[2].Seconds = 2
	paces := [][]int{{10, 60}, {250, 10}, {0, 200, 200}}
	all := standings(input, func(id BuildID, level int) int { return paces[id.Entry][level] })
	if got := summary(all); got != "1 quick/cc0; 2 slow/cc0; 3 decoy/cc0" {
		t.Fatal(got)
	}
	for _, s := range all {
		if total := s.Runs[0].Seconds + s.Runs[1].Seconds + s.Runs[2].Seconds; math.Abs(total-s.Seconds) > 1e-9 {
			t.Errorf("the levels of %s add up to %v, not %v", s.Entry, total, s.Seconds)
		}
	}
	for gap, want := range map[*results.Gap]results.Gap{all[1].Speed.Winner: {Entry: "quick", Ratio: 260.0 / 70}, all[2].Speed.Ahead: {Entry: "slow", Ratio: 400.0 / 260}} {
		if gap.Entry != want.Entry || gap.Low <= 1 || gap.Low > want.Ratio || gap.High < want.Ratio {
			t.Errorf("got %+v, want %+v", *gap, want)
		}
	}
}

func TestFailingALevelWithoutPointsSavesNoTime(t *testing.T) {
	input := Input{Ranking: results.Ranking{Timed: true, Points: true}, Entries: []Entry{entry("whole", results.Ranked, "..."), entry("skips", results.Ranked, "w..")}}
	input.Entries[0].Attempts[0].Runs[0].Score = 0
	if got := summary(standings(input, func(BuildID, int) int { return 10 })); got != "1 whole/cc0; 2 skips/cc0" {
		t.Error(got)
	}
}

func TestAnEntryThatTheJudgeFailedOnSetsNoBest(t *testing.T) {
	input := Input{Scoring: &Scoring{Method: ByHighest, Root: secret}, Entries: []Entry{scored("judged", results.Ranked, 1, 10, 10), scored("unjudged", results.Ranked, 1, 40, 10)}}
	input.Entries[1].Attempts[0].Runs[2].Verdict = results.JudgeError
	for format, want := range map[Format]float64{0: 2, format1: 1.25} {
		if input.Format = format; totals(input)["judged"] != want {
			t.Errorf("format %d: got %v, want %v", format, totals(input), want)
		}
	}
}

func TestAStoredInputKeepsItsFormat(t *testing.T) {
	for stored, want := range map[string]string{`{}`: `{"format":1,`, `{"format":2}`: `{"format":2,`, `{"format":3}`: "install a newer one"} {
		var input Input
		err := json.Unmarshal([]byte(stored), &input)
		if data, _ := json.Marshal(input); !strings.Contains(fmt.Sprint(err), want) && (err != nil || !strings.HasPrefix(string(data), want)) {
			t.Errorf("%s became %s (error: %v)", stored, data, err)
		}
	}
	if data, _ := json.Marshal(Input{}); !strings.HasPrefix(string(data), `{"format":2,`) {
		t.Errorf("a new input is stored as %s", data)
	}
}

func TestCheckRefusesTimesThatDoNotFit(t *testing.T) {
	levels := []results.Level{{Name: "l0"}, {Name: "l1", Hidden: true}}
	for name, damage := range map[string]func(*Input){
		"":                       func(*Input) {},
		"a failed level's times": func(in *Input) { in.Entries[0].Attempts[0].Runs[0].Verdict = results.Crash },
		"a level without times":  func(in *Input) { in.Entries[0].Attempts[0].Runs[1].Verdict = results.OK },
		"an unknown build":       func(in *Input) { in.Comparisons[0].Builds[0].Attempt = 1 },
		"another format":         func(in *Input) { in.Format = format1 },
	} {
		input := Input{Ranking: results.Ranking{Timed: true}, Entries: []Entry{entry("a", results.Ranked, ".w"), entry("b", results.Ranked, "w.")}}
		if !input.LacksTimes() {
			t.Fatal("a tie needs no times")
		}
		input = timed(input, func(BuildID, int) int { return 10 })
		if damage(&input); (input.Check(levels) == nil) != (name == "") || name == "" && input.LacksTimes() {
			t.Errorf("%q: got %v", name, input.Check(levels))
		}
	}
}

// BenchmarkFill ranks 1,000 entries on 20 levels: by score alone, and by 40,000 timed runs.
func BenchmarkFill(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, ranking := range map[string]results.Ranking{"score": {}, "speed": {Timed: true, Strict: true}} {
		input := Input{Ranking: ranking}
		for i := range 1000 {
			letters := []byte(strings.Repeat(".", 20))
			for level := range letters {
				if !ranking.Strict && random.IntN(3) == 0 {
					letters[level] = 'w'
				}
			}
			input.Entries = append(input.Entries, entry(fmt.Sprint(i), results.Ranked, string(letters)))
		}
		input = timed(input, func(id BuildID, _ int) int { return 10 + id.Entry/10 + random.IntN(2) })
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				input.Fill(new(results.Contest))
			}
		})
	}
}
