package server

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// Feed returns a judged round as the event feed that the ICPC's resolver reads. Under
// `overall: icpc` it has every attempt. Otherwise it has the versions that count, with their scores.
func Feed(event *config.Event, stored *round.Round) ([]byte, error) {
	stored, err := stored.Public(event)
	if err != nil {
		return nil, err
	}
	shown := stored.Results()
	c := &clicsRound{name: stored.Name, title: cmp.Or(stored.Title, stored.Name), standings: clicsStandings(shown), teams: map[string]string{}}
	scores := map[string][]results.OverallPart{}
	for _, s := range c.standings.Standings {
		c.teams[s.Entry], scores[s.Entry] = s.Name, s.Parts
	}
	for i, contest := range stored.Contests {
		c.addProblem(shown.Contests[i])
		for j, entry := range contest.Entries {
			_, standing, err := contest.Entry(entry.Name)
			if err != nil {
				return nil, err
			}
			attempts := contest.History[entry.Name]
			if !c.passFail() {
				attempts = []rank.Submission{{At: entry.Submission.At, Outcome: contest.Input.Entries[j].Outcome()}}
			}
			for _, attempt := range attempts {
				if attempt.Outcome == rank.Pending {
					return nil, text.Errorf(stored.Name, 0, "the judge failed on %s/%s, and the resolver needs every verdict; run the round again first", contest.Results.Name, entry.Name)
				}
				s := clicsSubmission{contest: contest.Results.Name, entry: entry.Name, language: cmp.Or(standing.Language, otherLanguage), at: attempt.At}
				if s.verdict = judgementType(attempt.Outcome, nil); attempt.At.Equal(entry.Submission.At) {
					s.verdict = judgementType(attempt.Outcome, standing.Runs)
				}
				// A tool may count the score of an accepted judgement alone.
				if parts := scores[s.entry]; !c.passFail() && i < len(parts) && parts[i].Score > 0 {
					s.score, s.verdict = parts[i].Score, "AC"
				}
				c.submissions = append(c.submissions, s)
			}
		}
	}
	c.setTimes(event, stored)
	return slices.Concat(newFeedClient().news(c.feed(c.finalized), c, c.finalized)), nil
}

// setTimes spans a contest over all submissions, since the resolver drops those outside it.
func (c *clicsRound) setTimes(event *config.Event, stored *round.Round) {
	earlier := func(first *time.Time, t time.Time) {
		if !t.IsZero() && (first.IsZero() || t.Before(*first)) {
			*first = t
		}
	}
	for _, judged := range stored.Contests {
		earlier(&c.start, judged.Settings.Start)
		if contest, err := event.Contest(judged.Results.Name); err == nil {
			earlier(&c.freeze, contest.Live.Freeze)
			c.end = later(c.end, contest.Deadline.End)
		}
	}
	if c.start.IsZero() {
		for _, s := range c.submissions {
			earlier(&c.start, s.at)
		}
		earlier(&c.start, stored.Contests[0].FirstJudged)
		earlier(&c.start, c.end)
		c.start = cmp.Or(c.start, time.Now()).Truncate(time.Second)
	}
	slices.SortStableFunc(c.submissions, func(a, b clicsSubmission) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.entry, b.entry)) })
	for i := range c.submissions {
		s := &c.submissions[i]
		// The resolver splits equal scores by the time of the last submission, which Podium does not.
		if s.at = later(s.at, c.start); !c.passFail() {
			s.at = later(c.submissions[len(c.submissions)-1].at, c.start)
		}
		s.id, s.judgementID, s.started, s.ended = fmt.Sprint(i+1), fmt.Sprint(i+1), s.at, s.at
		c.end = later(c.end, s.at.Add(time.Second))
	}
	// Without a freeze the whole board is still to be resolved.
	c.end = later(c.end, c.start.Add(time.Second))
	if c.thawed, c.finalized = c.end, c.end; c.freeze.IsZero() || !c.passFail() {
		c.freeze = c.start
	}
}

// otherLanguage is that of a submission whose language is not known, or not yet.
const otherLanguage = "other"

var languageExtensions = map[string][]string{
	"c": {"c"}, "cpp": {"cpp", "cc", "cxx", "c++"}, "go": {"go"}, "java": {"java"}, "python": {"py", "py3"}, "rust": {"rs"},
	otherLanguage: {"zip", "tgz", "gz", "tar", "jar"},
}

func (c *clicsRound) addProblem(contest results.Contest) {
	problem := object{"id": clicsID(contest.Name), "label": contest.Name, "name": contest.Name, "ordinal": len(c.problems), "test_data_count": len(contest.Levels)}
	if !c.passFail() {
		best := contest.Bound
		if !contest.Ranking.Points {
			best = float64(len(contest.Levels))
		}
		for _, s := range c.standings.Standings {
			if at := slices.Index(c.standings.Contests, contest.Name); at >= 0 {
				best = max(best, s.Parts[at].Score)
			}
		}
		problem["max_score"] = best
	}
	c.problems = append(c.problems, problem)
}

// languages lists the built-in ones, the event's own, and any other that a submission has.
func (c *clicsRound) languages() (objects []object) {
	extensions := maps.Clone(languageExtensions)
	maps.Copy(extensions, c.ownLanguages)
	for _, s := range c.submissions {
		if extensions[s.language] == nil {
			extensions[s.language] = []string{s.language}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		objects = append(objects, object{"id": clicsID(name), "name": name, "extensions": extensions[name], "entry_point_required": false})
	}
	return objects
}
