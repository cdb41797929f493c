// Package sample makes up rounds for the tests of the reports: a typical one,
// a very large one, and one whose every text is hostile.
package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/podium/podium/judge/results"
)

// Round has a contest of each kind of ranking, with ties and every status.
func Round() results.Round {
	return round(speedContest(), puzzleContest(), pointsContest())
}

func round(contests ...results.Contest) results.Round {
	for i := range contests {
		contests[i].Limits = map[string]string{"time": "10s", "memory": "1GiB"}
		contests[i].Judge = results.Judge{Version: "v1.0.0", Machine: "linux/amd64, 2 cores", Toolchains: []string{"go1.26", "g++ 14.2"}}
	}
	return results.Round{Format: results.Format, Round: "round-1", Title: "Winter contest", Sandbox: "full", Contests: contests}
}

func levels(public, hidden int) []results.Level {
	var all []results.Level
	for i := range public {
		all = append(all, results.Level{Name: fmt.Sprint("sample-", i+1)})
	}
	for i := range hidden {
		all = append(all, results.Level{Name: fmt.Sprint("generated-", i+1), Hidden: true})
	}
	return all
}

// enter adds an entry whose runs take about so many seconds, and earn about so
// many points where the contest has points. Faults are by the index of the level.
func enter(c *results.Contest, s results.Standing, seconds, points float64, faults map[int]results.Verdict) {
	random := rand.New(rand.NewPCG(1, uint64(len(c.Standings))))
	if s.Status == "" {
		s.Status = results.Ranked
	}
	if c.Ranking.Points {
		s.Details = map[string]float64{}
	}
	for i, level := range c.Levels {
		run := results.Run{Level: level.Name, Hidden: level.Hidden, Verdict: results.OK, Score: 1, MemoryBytes: 5 << 20}
		run.Seconds = float64(int(seconds*1e6)*(90+random.IntN(20))/100) / 1e6
		if fault, failed := faults[i]; failed {
			run.Verdict, run.Score = fault, 0
		}
		if c.Ranking.Points {
			corn, steps := float64(int(points)*(70+random.IntN(60))/3000), float64(100+random.IntN(300))
			run.Score, run.Details = 30*corn-steps, map[string]float64{"corn": corn, "steps": steps}
			s.Details["corn"] += corn
			s.Details["steps"] += steps
		}
		s.Score += run.Score
		s.Seconds += run.Seconds
		s.Runs = append(s.Runs, run)
	}
	if c.Timing != nil && s.Status != results.Disqualified {
		s.Speed = &results.Speed{Low: s.Seconds * 0.96, High: s.Seconds * 1.05, Ratio: 1, StartupSeconds: 0.0012}
		if len(c.Standings) > 0 && c.Standings[0].Score == s.Score {
			s.Speed.Winner, s.Speed.Ahead = gap(s, c.Standings[0]), gap(s, c.Standings[len(c.Standings)-1])
			s.Speed.Ratio = s.Speed.Winner.Ratio
		}
	}
	c.Standings = append(c.Standings, s)
}

// gap is wide enough to hold 1 for entries that share a rank.
func gap(s, ahead results.Standing) *results.Gap {
	ratio := s.Seconds / ahead.Seconds
	g := &results.Gap{Entry: ahead.Entry, Ratio: ratio, Low: ratio * 0.96, High: ratio * 1.04}
	if s.Rank == ahead.Rank {
		g.Low, g.High = min(g.Low, 0.99), max(g.High, 1.01)
	}
	return g
}

func speedContest() results.Contest {
	c := results.Contest{
		Name: "sprint", Game: "sprint", Ranking: results.Ranking{Strict: true, Timed: true}, Levels: levels(5, 40),
		Timing: &results.Timing{Blocks: 540, NoiseFloor: 0.008},
		Late:   []results.Late{{Entry: "last-minute", At: "2027-03-04T00:00:07+01:00"}},
	}
	enter(&c, results.Standing{Rank: 1, Entry: "two-ended", Language: "c++", Kind: "function", Compiler: "clang++"}, 0.0011, 0, nil)
	enter(&c, results.Standing{Rank: 2, Entry: "a-star", Name: "Größter Sprung", Language: "go", Kind: "plugin"}, 0.0042, 0, nil)
	enter(&c, results.Standing{Rank: 2, Entry: "bit-rows", Name: "位棋盘", Language: "rust", Kind: "function", Unchecked: true}, 0.0043, 0, nil)
	enter(&c, results.Standing{Rank: 4, Entry: "textbook", Language: "go", Kind: "program", Notes: []string{"main.go:12: a global variable"}}, 0.061, 0, nil)
	enter(&c, results.Standing{Entry: "off-by-one", Status: results.Disqualified, Reason: "wrong-answer on sample-2"}, 0.02, 0,
		map[int]results.Verdict{1: results.WrongAnswer, 2: results.Skipped})
	c.Standings = append(c.Standings, results.Standing{Entry: "unfinished", Status: results.BuildError, Reason: "main.go:3:1: syntax error\n\tmissing }"})
	return c
}

func puzzleContest() results.Contest {
	c := results.Contest{Name: "puzzles", Game: "puzzles", Ranking: results.Ranking{Timed: true}, Levels: levels(2, 4), Timing: &results.Timing{Blocks: 36}}
	enter(&c, results.Standing{Rank: 1, Entry: "learner"}, 0.003, 0, nil)
	enter(&c, results.Standing{Rank: 1, Entry: "learner-twin"}, 0.00305, 0, nil)
	enter(&c, results.Standing{Rank: 3, Entry: "greedy"}, 0.002, 0, map[int]results.Verdict{1: results.WrongAnswer, 4: results.TimeLimit})
	return c
}

func pointsContest() results.Contest {
	c := results.Contest{
		Name: "harvest", Game: "harvest", Ranking: results.Ranking{Points: true}, Levels: levels(3, 9), Bound: 120000,
		Columns:  []results.Column{{Key: "corn", Title: "Corn"}, {Key: "steps", Title: "Steps"}},
		PassMark: &results.PassMark{Rule: "beat the reference", Score: new(50000.0)},
	}
	enter(&c, results.Standing{Rank: 1, Entry: "planner", Authors: []string{"First author", "Second author"}, Passed: new(true)}, 0.2, 9000, nil)
	enter(&c, results.Standing{Rank: 2, Entry: "mapper", Authors: []string{"Third author"}, Passed: new(true)}, 0.1, 6000, nil)
	enter(&c, results.Standing{Rank: 3, Entry: "drifter", Passed: new(false)}, 0.05, 0, map[int]results.Verdict{0: results.Starved, 5: results.NotHome})
	enter(&c, results.Standing{Entry: "tutor", Status: results.OutOfCompetition}, 0.3, 9500, nil)
	return c
}

// Large is a contest of points with so many entries and levels, all public.
func Large(entries, levelCount int) results.Round {
	c := results.Contest{Name: "marathon", Game: "harvest", Ranking: results.Ranking{Points: true}, Levels: levels(levelCount, 0)}
	for i := range entries {
		faults := map[int]results.Verdict{i * 7 % levelCount: results.Crash}
		enter(&c, results.Standing{Rank: i + 1, Entry: fmt.Sprint("entry-", i+1)}, 0.1, float64(200*(entries-i)), faults)
	}
	return round(c)
}

// HostileTexts would act in one format or another if they were written as they are.
var HostileTexts = []string{
	"a|b\\|c", "[link](http://example.com) ![i](x)", "<script>alert(1)</script><img src=x onerror=alert(1)>", "=1+1", "@SUM(A1);-2+3",
	"\x1b[31mred\x1b]0;title\a\u009b", "two\nlines\r\n# heading", "**bold** _it_ `code` ~~gone~~ ```", "../../up", `"quoted", &amp; 'single'`,
	"www.example.com me@example.com :smile: $x$", "\u202eright-to-left", "1. item", "CON", "<!-- podium:end -->", "\xff\uffff",
}

// Hostile has one of [HostileTexts] in every place that holds text.
func Hostile() results.Round {
	c := results.Contest{Name: "../<b>|x", Ranking: results.Ranking{Points: true}}
	for _, text := range HostileTexts {
		c.Levels = append(c.Levels, results.Level{Name: text})
		c.Late = append(c.Late, results.Late{Entry: text, At: text})
		c.Amendments = append(c.Amendments, results.Amendment{Level: text, Action: text, Why: text, At: text})
	}
	for i, text := range HostileTexts {
		enter(&c, results.Standing{Rank: i + 1, Entry: text, Authors: []string{text}, Compiler: text, Notes: []string{text}}, 0.1, 900, nil)
	}
	for i, text := range HostileTexts {
		c.Standings = append(c.Standings, results.Standing{Entry: fmt.Sprint("out-", i), Name: text, Status: results.Disqualified, Reason: text})
	}
	hostile := round(c)
	hostile.Title = HostileTexts[2]
	return hostile
}

// Overall is [Round] with a ranking over its contests.
func Overall(method results.OverallMethod) results.Round {
	r := Round()
	r.Overall = &results.Overall{Method: method, Contests: []string{"sprint", "puzzles", "harvest"}, Standings: []results.OverallStanding{
		{Rank: 1, Entry: "planner", Score: 2, Penalty: 97, Parts: []results.OverallPart{
			{Entered: true, Score: 1, Minute: 20, First: true}, {Entered: true, Score: 1, Minute: 37, Rejected: 2}, {Entered: true, Rejected: 1, Pending: 1},
		}},
		{Rank: 2, Entry: "mapper", Parts: []results.OverallPart{{Entered: true, Rejected: 3}, {}, {}}},
		{Entry: "tutor", Score: 1, Penalty: 5, Parts: []results.OverallPart{{}, {}, {Entered: true, Score: 1, Minute: 5}}},
	}}
	return r
}

// LongNames is a contest of points whose first entry has a name of 70 letters and three authors.
func LongNames() results.Contest {
	c := pointsContest()
	c.Name = "long-names"
	c.Columns = append(c.Columns, results.Column{Key: "collisions", Title: "Collisions"}, results.Column{Key: "penalties", Title: "Penalties"})
	c.Standings[0].Entry, c.Standings[0].Language, c.Standings[0].Kind = strings.Repeat("breadthfirst", 6)[:70], "python", "program"
	c.Standings[0].Authors = []string{"First author with a long name", "Second author with a long name", "Third author with a long name", "Last author"}
	c.Standings = append(c.Standings, results.Standing{
		Entry: "unfinished", Authors: []string{"Hasty author"}, Status: results.BuildError, Reason: strings.Repeat("a/long/path/", 12),
	})
	return c
}
