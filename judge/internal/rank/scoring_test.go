package rank

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/podium/podium/judge/results"
)

var secret = Group{Name: "secret", Combine: Sum, Accept: Always}

// scored has a sample, and then hidden levels. A negative score is a wrong answer.
func scored(name string, status results.Status, scores ...float64) Entry {
	var attempt Attempt
	for i, score := range scores {
		run := results.Run{Level: "sample/1", Verdict: results.OK, Score: score}
		if i > 0 {
			run.Level, run.Hidden = fmt.Sprint("secret/", i), true
		}
		if score < 0 {
			run.Verdict, run.Score = results.WrongAnswer, 0
		}
		attempt.Runs = append(attempt.Runs, run)
	}
	return Entry{Standing: results.Standing{Entry: name, Status: status}, Attempts: []Attempt{attempt}}
}

func totals(input Input) map[string]float64 {
	var contest results.Contest
	input.Fill(&contest)
	byEntry := map[string]float64{}
	for _, standing := range contest.Standings {
		byEntry[standing.Entry] = standing.Score
	}
	return byEntry
}

func TestEachMethodOfScoring(t *testing.T) {
	entries := []Entry{
		scored("steady", results.Ranked, 7, 10, 20, 0),
		scored("bold", results.Ranked, 9, 40, -1, 0),
		scored("tutor", results.OutOfCompetition, 1, 80, 10, -1),
	}
	for method, want := range map[Method]map[string]float64{
		ByGroups:  {"steady": 30, "bold": 40, "tutor": 90},
		ByCount:   {"steady": 4, "bold": 3, "tutor": 3},
		ByHighest: {"steady": 2.25, "bold": 2, "tutor": 2.5},
		ByLowest:  {"steady": 3, "bold": 1.25, "tutor": 2.125},
	} {
		if got := totals(Input{Scoring: &Scoring{method, secret}, Entries: entries}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", method, got, want)
		}
	}
}

func TestOnPublicLevelsAloneEveryLevelCounts(t *testing.T) {
	if got := totals(Input{Scoring: &Scoring{ByGroups, secret}, Entries: []Entry{scored("alone", results.Ranked, 7)}}); got["alone"] != 7 {
		t.Errorf("got %v", got)
	}
}

func TestEntriesOfOneGroupScoreAreTimedTogether(t *testing.T) {
	input := Input{
		Ranking: results.Ranking{Timed: true}, Scoring: &Scoring{ByGroups, Group{Name: "secret", Combine: Least}},
		Entries: []Entry{scored("even", results.Ranked, 1, 5, 5), scored("uneven", results.Ranked, 2, 5, 9)},
	}
	if _, groups := input.ToTime(); len(groups) != 1 || len(groups[0]) != 2 {
		t.Errorf("got %v", groups)
	}
}

func TestAScoreOutsideItsRangeIsAnError(t *testing.T) {
	bounded := secret
	bounded.Low, bounded.High = new(1.0), new(100.0)
	for score, outsideed := range map[float64]bool{0.25: true, 50: false, 51: true} {
		outside := (&Scoring{ByGroups, bounded}).CheckRange(scored("", results.Ranked, 1, score, score).Attempts[0].Runs, nil)
		if (outside != nil) != outsideed || outsideed && outside.Level != 1 {
			t.Errorf("twice %v: got %+v", score, outside)
		}
	}
}

func TestRelativeScoresIgnoreTheScaleOfALevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scoring := &Scoring{rapid.SampledFrom([]Method{ByHighest, ByLowest}).Draw(t, "method"), secret}
		plain, scaled := Input{Scoring: scoring}, Input{Scoring: scoring}
		for i, score := range rapid.SliceOfN(rapid.IntRange(-1, 50), 1, 6).Draw(t, "scores") {
			plain.Entries = append(plain.Entries, scored(fmt.Sprint(i), results.Ranked, 1, float64(score)))
			scaled.Entries = append(scaled.Entries, scored(fmt.Sprint(i), results.Ranked, 1, 1024*float64(score)))
		}
		got := totals(plain)
		if !reflect.DeepEqual(got, totals(scaled)) || !reflect.DeepEqual(got, totals(plain)) {
			t.Fatalf("got %v, and scaled %v", got, totals(scaled))
		}
		for name, score := range got {
			if math.IsNaN(score) || score < 0 || score > 1 {
				t.Fatalf("%s scores %v", name, score)
			}
		}
	})
}

func TestWhereLowerIsBetterAFailureIsNoAdvantage(t *testing.T) {
	input := Input{
		Ranking: results.Ranking{Points: true, Lower: true}, Scoring: &Scoring{ByGroups, secret}, PassMark: PassMark{Reach: new(25.0)},
		Entries: []Entry{
			scored("silent", results.Ranked, 1, -1, -1), scored("half", results.Ranked, 1, 1, -1),
			scored("long", results.Ranked, 1, 20, 20), scored("short", results.Ranked, -1, 10, 10),
		},
	}
	var contest results.Contest
	input.Fill(&contest)
	var got []string
	for _, s := range contest.Standings {
		got = append(got, fmt.Sprint(s.Rank, " ", s.Entry, " ", *s.Passed))
	}
	if want := []string{"1 short true", "2 long false", "3 half false", "4 silent false"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGraderHearsTheWorstOrTheFirstErrorOfAGroup(t *testing.T) {
	runs := []results.Run{{Level: "a/1", Verdict: results.WrongAnswer}, {Level: "a/2", Verdict: results.Crash}}
	for first, want := range map[bool]results.Verdict{true: results.WrongAnswer, false: results.Crash} {
		root := Group{Custom: true, Groups: []Group{{Name: "a", FirstError: first}}}
		got := root.Scores(runs, func(_ Group, members []Grade) Grade { return members[0] })
		if got.Verdict != want {
			t.Errorf("with FirstError %v: got %s, want %s", first, got.Verdict, want)
		}
	}
}
