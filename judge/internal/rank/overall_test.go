package rank

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/results"
)

func overallSummary(overall *results.Overall) string {
	var lines []string
	for _, s := range overall.Standings {
		line := fmt.Sprintf("%d %s %v+%d", s.Rank, s.Entry, s.Score, s.Penalty)
		for _, p := range s.Parts {
			line += fmt.Sprintf(" %v@%d%s%s", p.Score, p.Minute, strings.Repeat("x", p.Rejected), strings.Repeat("?", p.Pending))
			if p.First {
				line += "!"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestOverallBySum(t *testing.T) {
	contest := func(standings ...results.Standing) OverallContest {
		return OverallContest{Results: results.Contest{Standings: standings}}
	}
	scored := func(name string, status results.Status, score float64) results.Standing {
		return results.Standing{Entry: name, Status: status, Score: score}
	}
	const ranked, aside = results.Ranked, results.OutOfCompetition
	got := overallSummary(Overall(results.BySum, time.Time{}, []OverallContest{
		contest(scored("greedy", ranked, 0.1), scored("random", ranked, 0.3), scored("tutor", aside, 9), scored("copied", results.Disqualified, 8), scored("guest", aside, 7)),
		contest(scored("Greedy", ranked, 0.2), scored("random", results.Unjudged, 5), scored("guest", ranked, 0.25)),
	}))
	const want = `1 greedy 0.3+0 0.1@0 0.2@0
1 random 0.3+0 0.3@0 0@0?
3 guest 0.25+0 0@0 0.25@0
4 copied 0+0 0@0 0@0
0 tutor 9+0 9@0 0@0`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOverallByICPC(t *testing.T) {
	start := time.Date(2026, 5, 1, 10, 0, 0, 0, time.UTC)
	at := func(minutes float64, outcome Outcome) Submission {
		return Submission{start.Add(time.Duration(minutes * float64(time.Minute))), outcome}
	}
	tutor := results.Contest{Standings: []results.Standing{{Entry: "tutor", Status: results.OutOfCompetition}}}
	got := overallSummary(Overall(results.ByICPC, start, []OverallContest{
		{tutor, map[string][]Submission{
			"retry":  {at(30, Rejected), at(10.9, Accepted), at(5, Rejected), at(2, NotBuilt), at(40, Accepted)},
			"early":  {at(10.5, Accepted)},
			"even":   {at(40, Accepted)},
			"single": {at(1, Rejected), at(2, Pending)},
			"tutor":  {at(-60, Accepted)},
		}},
		{Submissions: map[string][]Submission{"retry": {at(50, Accepted)}, "early": {at(70, Accepted)}, "even": {at(40, Accepted)}, "single": {at(3, Accepted)}}},
	}))
	const want = `1 even 2+80 1@40 1@40
2 retry 2+80 1@10x 1@50
3 early 2+80 1@10! 1@70
4 single 1+3 0@0x? 1@3!
0 tutor 1+0 1@0 0@0`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOutcome(t *testing.T) {
	for want, entries := range map[Outcome][]Entry{
		Accepted: {entry("", results.Ranked, "..."), entry("", results.OutOfCompetition, ".j.", "...")},
		Rejected: {entry("", results.Ranked, "..w"), entry("", results.Ranked, "jw."), entry("", results.Disqualified, "...")},
		Pending:  {entry("", results.Ranked, "..j"), entry("", results.Ranked, "..w", "j.."), entry("", results.Unjudged)},
		NotBuilt: {entry("", results.BuildError)},
	} {
		for i, e := range entries {
			if got := e.Outcome(); got != want {
				t.Errorf("%s, case %d: got %s", want, i, got)
			}
		}
	}
}
