package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/results"
)

// A Sentence is about some entries, whose names a format may set off.
type Sentence struct {
	Subject string
	// Rest follows the subject directly, and so starts with a space or a mark.
	Rest string
}

func (s Sentence) String() string { return s.Subject + s.Rest }

// nameList names some entries, or the first few of very many.
func nameList(contest results.Contest, standings []results.Standing) string {
	const most = 4
	names := each(standings, func(s results.Standing) string { return Name(contest, s) })
	if len(names) > most {
		names = append(names[:most-1], fmt.Sprintf("%d others", len(names)-most+1))
	}
	return joinWords(names)
}

// Headline says who won a contest, and with what.
func Headline(contest results.Contest) Sentence {
	return headline(contest, func(winner results.Standing) string { return describeResult(contest, winner) })
}

func headline(contest results.Contest, result func(results.Standing) string) Sentence {
	winners := winnersOf(contest)
	names := nameList(contest, winners)
	switch {
	case len(contest.Standings) == 0:
		return Sentence{Rest: "No entries."}
	case len(winners) == 0 && contest.Standings[0].Rank > 0:
		return Sentence{Rest: "No winner: " + nothingAchieved(contest) + "."}
	case len(winners) == 0:
		return Sentence{Rest: "No winner: no entry is ranked."}
	case len(contest.Standings) == 1:
		return Sentence{names, " scores " + result(winners[0]) + "."}
	case len(winners) == 1:
		return Sentence{names, " wins with " + result(winners[0]) + "."}
	}
	return Sentence{names, " share first place with " + result(winners[0]) + "."}
}

// describeResult says what an entry reached, in the terms that rank it.
func describeResult(contest results.Contest, standing results.Standing) string {
	result := Number(standing.Score) + " of " + Count(len(contest.Levels), "level", "levels")
	if contest.Ranking.Points {
		result = Number(standing.Score) + " points"
	}
	if standing.Unscored > 0 {
		result += " and " + Count(standing.Unscored, "unscored level", "unscored levels")
	}
	if contest.Bound > 0 {
		result += ", " + percent(standing.Score/contest.Bound) + " of the bound"
	}
	if contest.Ranking.Timed && standing.Seconds > 0 {
		result += " in " + Time(standing.Seconds)
	}
	return result
}

// Brief is [describeResult] for a small place.
func Brief(contest results.Contest, standing results.Standing) string {
	switch {
	case onSpeed(contest):
		return Time(standing.Seconds)
	case contest.Ranking.Points:
		return Number(standing.Score) + " points"
	}
	return Number(standing.Score) + " solved"
}

// contestSize counts a contest's entries and levels.
func contestSize(contest results.Contest) string {
	size := Count(len(contest.Standings), "entry", "entries") + ", " + Count(len(contest.Levels), "level", "levels")
	hidden := len(slices.DeleteFunc(slices.Clone(contest.Levels), func(l results.Level) bool { return !l.Hidden }))
	if hidden > 0 {
		size += " (" + Number(float64(hidden)) + " hidden)"
	}
	return size
}

// unranked returns the standings without a rank whose story the leaderboard does not tell.
func unranked(contest results.Contest) []results.Standing {
	return where(contest.Standings, func(s results.Standing) bool {
		return s.Status != results.Ranked && (s.Status != results.OutOfCompetition || s.Reason != "")
	})
}

// unrankedSentences says of each of the [unranked] entries why it has no rank.
func unrankedSentences(contest results.Contest) []Sentence {
	return each(unranked(contest), func(s results.Standing) Sentence { return whyUnranked(contest, s) })
}

// whyUnranked says in one line why an entry is not ranked.
func whyUnranked(contest results.Contest, standing results.Standing) Sentence {
	why := Sentence{Name(contest, standing), " " + Status(standing.Status)}
	if standing.Status != results.BuildError {
		why.Rest = " is" + why.Rest
	}
	if reason := shortReason(standing); reason != "" {
		why.Rest += ": " + reason
	}
	return why
}

// shortReason is the start of a standing's reason, which may be a compiler's whole message.
func shortReason(standing results.Standing) string {
	const longest = 240
	return Clip(Line(strings.Join(strings.Fields(standing.Reason), " ")), longest)
}

// lateSentences says which submissions missed the deadline.
func lateSentences(contest results.Contest) []Sentence {
	return each(contest.Late, func(late results.Late) Sentence {
		return Sentence{Line(late.Entry), " sent a submission after the deadline (" + moment(late.At) + "); it was not judged"}
	})
}

// noteSentences returns the judge's remarks on each entry.
func noteSentences(contest results.Contest) []Sentence {
	var notes []Sentence
	for _, standing := range contest.Standings {
		for _, note := range standing.Notes {
			notes = append(notes, Sentence{Name(contest, standing), ": " + Line(note)})
		}
	}
	return notes
}

// contestWarnings lists what casts doubt on a contest's result.
func contestWarnings(contest results.Contest) []string {
	if contest.Timing != nil && contest.Timing.Noisy {
		return []string{"the timed runs were too few or too noisy to tell close entries apart"}
	}
	return nil
}

// Legend says in words how the first places compare in speed, and explains what a contest's leaderboard shows.
func Legend(contest results.Contest) []string {
	listed := Listed(contest)
	lines := slices.Concat(speedSentences(contest), tieLegend(contest), timeLegend(contest))
	if contest.Ranking.Lower {
		lines = append(lines, "The lower score is the better. A failed level is unscored, and entries with fewer of those come first.")
	}
	if contest.Ranking.Relative {
		lines = append(lines, "On each level the best entry gets 1 point, and the others their share of its result.")
	}
	if slices.ContainsFunc(listed, func(s results.Standing) bool { return len(s.Groups) > 0 }) {
		lines = append(lines, "The score follows from groups of levels, and need not be the sum over the levels.")
	}
	if rule := passRule(contest); rule != "" {
		lines = append(lines, rule)
	}
	if contest.Bound > 0 {
		lines = append(lines, "The bound is "+Number(contest.Bound)+" points: no entry can score more on these levels.")
	}
	if slices.ContainsFunc(listed, func(s results.Standing) bool { return s.Unchecked }) {
		lines = append(lines, "An unchecked entry is one whose source could not be checked against the contest's rules.")
	}
	return lines
}

// passRule says what it takes to pass, or nothing where there is no pass mark.
func passRule(contest results.Contest) string {
	mark := contest.PassMark
	if mark == nil {
		return ""
	}
	rule := "To pass, an entry must " + Line(mark.Rule)
	if mark.Score != nil && !strings.Contains(mark.Rule, fmt.Sprint(*mark.Score)) {
		rule += " (score " + Number(*mark.Score) + ")"
	}
	return rule + "."
}

// methodSentences says how a contest was ranked, under which limits and on what.
func methodSentences(round results.Round, contest results.Contest) []Sentence {
	method := []Sentence{{"Ranking", ": " + ranking(contest.Ranking)}}
	add := func(subject, text string) {
		if text != "" {
			method = append(method, Sentence{subject, ": " + Line(text) + "."})
		}
	}
	if contest.Timing != nil {
		add("Timing", "a few entries at a time ran each level back to back on one CPU, in shuffled order ("+Count(contest.Timing.Blocks, "block", "blocks")+
			"). Start-up does not count. A ratio compares an entry with the fastest of the same score")
	}
	add("Limits", strings.Join(each(slices.Sorted(maps.Keys(contest.Limits)), func(key string) string {
		if count, err := strconv.Atoi(contest.Limits[key]); err == nil {
			return key + " " + Number(float64(count))
		}
		return key + " " + contest.Limits[key]
	}), ", "))
	add("Machine", contest.Judge.Machine)
	add("Toolchains", strings.Join(contest.Judge.Toolchains, "; "))
	add("Judge", strings.TrimSpace("Podium "+contest.Judge.Version)+", sandbox "+round.Sandbox)
	return method
}

func ranking(r results.Ranking) string {
	text := "the most levels solved"
	if r.Points {
		text = "the highest total score"
	}
	if r.Lower {
		text = "the fewest unscored levels, then the lowest total score"
	}
	switch {
	case r.Strict && r.Timed && !r.Points:
		text = "the least total time"
	case r.Timed:
		text += ", then the least time"
	}
	if r.Strict {
		return text + ". One failed run disqualifies."
	}
	return text + "."
}
