package report

import (
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/report/sample"
	"github.com/podium/podium/judge/results"
)

func TestFigures(t *testing.T) {
	for _, test := range [][2]string{
		{Number(-1234567), "-1,234,567"}, {Number(999), "999"}, {Number(2.5), "2.50"}, {percent(-0.0001), "0.0%"},
		{Time(0.000412), "0.412 ms"}, {Time(0.25), "250 ms"}, {Time(12.345), "12.3 s"}, {Time(7200), "7,200 s"},
		{clockFor(0.002, 30).time(30), "30,000.00 ms"}, {roundTime(0.1), "100 ms"}, {roundTime(1.5), "1.5 s"},
		{fixed(1.0004, decimalsFor(1.0004, 1.0001)), "1.0004"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestSlugsAreSafeAndDistinct(t *testing.T) {
	names := append([]string{"mapper", "Mapper", "mapper ", "", "index", "con", "a/b", "a-b", "位", "棋", strings.Repeat("x", 300)}, sample.HostileTexts...)
	seen := map[string]bool{"index": true, "con": true}
	for _, name := range names {
		slug := Slug(name)
		if seen[slug] || slug == "" || len(slug) > 48 || strings.Trim(slug, "abcdefghijklmnopqrstuvwxyz0123456789-_~") != "" {
			t.Errorf("%q became %q", name, slug)
		}
		seen[slug] = true
	}
	if Slug("mapper") != "mapper" {
		t.Error("a plain name is changed")
	}
}

func TestADisplayNameCannotPassForAnotherEntry(t *testing.T) {
	contest := results.Contest{Standings: []results.Standing{{Entry: "mapper"}, {Entry: "copy", Name: "mapper "}, {Entry: "own", Name: "Own"}}}
	got := each(contest.Standings, func(s results.Standing) string { return Name(contest, s) })
	if want := []string{"mapper", "mapper (copy)", "Own"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeadlines(t *testing.T) {
	crowd, nobody := sample.Large(9, 1).Contests[0], sample.Round().Contests[0]
	for i := range crowd.Standings {
		crowd.Standings[i].Rank, crowd.Standings[i].Score = 1, 7
	}
	nobody.Standings = unranked(nobody)
	for want, contest := range map[string]results.Contest{
		"entry-1, entry-2, entry-3 and 6 others share first place with 7 points.": crowd,
		"No winner: no entry is ranked.":                                          nobody,
		"entry-1 scores 7 points.":                                                {Ranking: crowd.Ranking, Standings: crowd.Standings[:1]},
		"No entries.":                                                             {},
	} {
		if got := Headline(contest).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMarksCompareWithTheBestRunThatCounts(t *testing.T) {
	contest := results.Contest{Ranking: results.Ranking{Points: true}, Levels: []results.Level{{Name: "maze"}}}
	enter := func(status results.Status, verdict results.Verdict, score float64) {
		contest.Standings = append(contest.Standings, results.Standing{Status: status, Runs: []results.Run{{Level: "maze", Verdict: verdict, Score: score}}})
	}
	enter(results.Ranked, results.OK, 100)
	enter(results.Ranked, results.OK, 59)
	enter(results.Ranked, results.OK, -20)
	enter(results.Ranked, results.Starved, 80)
	enter(results.Disqualified, results.OK, 1000)
	grid, marks := newRunGrid(contest), ""
	for entry := range grid.Entries {
		marks += grid.Mark(entry, 0).Text
	}
	if marks != "*50S*" || grid.Cell(0, 0).Tone != Best || grid.Cell(4, 0).Tone == Best {
		t.Errorf("marks %q", marks)
	}
}

func TestWithheldFieldsLeaveNoColumn(t *testing.T) {
	contest := sample.Round().Contests[2]
	for i := range contest.Standings {
		contest.Standings[i].Authors, contest.Standings[i].Passed = nil, nil
	}
	got := each(Leaderboard(contest, Listed(contest)).Columns, func(c Column) string { return c.Title })
	if want := []string{"Rank", "Entry", "Score", "Of bound", "Corn", "Steps", "Time", "Remark"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// nothingSolved has a contest of levels and one of points, in which every run fails.
func nothingSolved() results.Round {
	failed := func(entry string, score float64) []results.Standing {
		return []results.Standing{
			{Rank: 1, Entry: entry, Status: results.Ranked, Score: score, Runs: []results.Run{{Level: "only", Verdict: results.Crash, Score: score}}},
			{Entry: "unfinished", Status: results.BuildError},
		}
	}
	levels := []results.Level{{Name: "only"}}
	return results.Round{Round: "round-1", Contests: []results.Contest{
		{Name: "puzzles", Levels: levels, Standings: failed("crasher", 0)},
		{Name: "harvest", Levels: levels, Standings: failed("crasher", -2000), Ranking: results.Ranking{Points: true}},
	}}
}

func TestNobodyWinsWithNothingSolved(t *testing.T) {
	round := nothingSolved()
	pages := map[string]string{"terminal": written(t, "table", round, Options{}), "list of rounds": string(Index([]results.Round{round}))}
	for name, file := range publishedFolder(t, round) {
		if !strings.HasSuffix(name, ".css") && !strings.HasSuffix(name, ".js") {
			pages[name] = string(file.Data)
		}
	}
	for name, page := range pages {
		for _, honour := range []string{"wins", "**crasher**", `class="podium"`, "medal", `class="first"`} {
			if strings.Contains(page, honour) {
				t.Errorf("%s has %q", name, honour)
			}
		}
	}
	if got := strings.Count(pages["terminal"], "No winner"); got != 2 {
		t.Errorf("got\n%s", pages["terminal"])
	}
}

// wantInEveryFormat looks for texts in the terminal's output, the Markdown and the site's front page.
func wantInEveryFormat(t *testing.T, round results.Round, texts ...string) {
	t.Helper()
	folder := publishedFolder(t, round)
	for name, page := range map[string]string{
		"terminal": written(t, "table", round, Options{}), "README.md": string(folder["README.md"].Data), "site": html.UnescapeString(string(folder["index.html"].Data)),
	} {
		for _, want := range texts {
			if !strings.Contains(page, want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
}

func TestAmendmentsAndALateSealInEveryFormat(t *testing.T) {
	round := sample.Round()
	round.Contests[1].SealedLate = true
	round.Contests[1].Amendments = []results.Amendment{
		{Level: "generated-9", Action: "void", Why: "It has no solution.", At: "2027-03-04T10:00:00Z"},
		{Level: "generated-2", Action: "replace", Why: "It was cut short.", At: "2027-03-05T10:00:00+01:00"},
	}
	wantInEveryFormat(t, round, "were sealed after the deadline", "The level generated-9",
		"was voided after the seal (2027-03-04 10:00:00", "It has no solution.", "was replaced after the seal", "It was cut short.")
}

func TestOverallStandingsInEveryFormat(t *testing.T) {
	round := sample.Overall(results.ByICPC)
	wantInEveryFormat(t, round, "wins with 2 solved and a penalty of 97 minutes", "37 min +2", "1 rejected, 1 pending", "3 rejected")
	if sheet := string(published(t, round)["overall.csv"]); !strings.Contains(sheet, "\r\n1,planner,,2,97,1,20,0,1,37,2,0,,1\r\n") {
		t.Errorf("overall.csv is\n%s", sheet)
	}
}

func lowerIsBetter() results.Round {
	entry := func(rank int, name string, unscored int, first results.Run, second float64) results.Standing {
		first.Level = "one"
		runs := []results.Run{first, {Level: "two", Verdict: results.OK, Score: second}}
		return results.Standing{Rank: rank, Entry: name, Status: results.Ranked, Score: first.Score + second, Unscored: unscored, Runs: runs}
	}
	return results.Round{Contests: []results.Contest{{
		Name: "tour", Ranking: results.Ranking{Points: true, Lower: true}, Levels: []results.Level{{Name: "one"}, {Name: "two"}},
		Standings: []results.Standing{
			entry(1, "exact", 0, results.Run{Verdict: results.OK}, 0),
			entry(2, "greedy", 0, results.Run{Verdict: results.OK, Score: 30}, 40),
			entry(3, "partial", 1, results.Run{Verdict: results.Crash}, 20),
		},
	}}}
}

func TestTheLowestScoreIsShownAsTheBestWhereLowerIsBetter(t *testing.T) {
	files := published(t, lowerIsBetter())
	page := squeeze(string(files["README.md"]) + string(files["tour.csv"]))
	for _, want := range []string{
		"**exact** wins with 0 points", "| 3 | partial | 1 | 20 |", "Less is better", "the lowest total score", "| one | **0** | 30 | crash |", ",1,,,,,,,crash,20",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("%q is not in %s", want, page)
		}
	}
}
