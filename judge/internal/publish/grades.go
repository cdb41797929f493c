package publish

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// Grades returns a contest's grading sheet: a header, then a row for each author.
// An entry that names no author, or came only late, has one row without.
func Grades(contest *round.Contest) (rows [][]string, warnings []string, err error) {
	rows = [][]string{{"author", "entry", "score", "passed", "missing files", "status", "rank"}}
	teams := map[string][]string{}
	spelled := map[string]string{}
	for _, standing := range contest.Results.Standings {
		entry, _, err := contest.Entry(standing.Entry)
		if err != nil {
			return nil, nil, err
		}
		cells := gradeCells(standing, entry)
		if len(standing.Authors) == 0 {
			rows = append(rows, append([]string{""}, cells...))
			warnings = append(warnings, fmt.Sprintf("%s names no authors; they go under `authors` in its entry.yaml, or under `entries` in contests.yaml", standing.Entry))
		}
		for _, author := range standing.Authors {
			if key := person(author); !slices.Contains(teams[key], standing.Entry) {
				rows = append(rows, append([]string{author}, cells...))
				teams[key], spelled[key] = append(teams[key], standing.Entry), author
			}
		}
	}
	for _, late := range contest.Results.Late {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[1] == late.Entry }) {
			rows = append(rows, []string{"", late.Entry, "", "", "", "late", ""})
			warnings = append(warnings, fmt.Sprintf("%s came only late, so its authors have no grade; extend its deadline to have it judged", late.Entry))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(teams)) {
		if len(teams[key]) > 1 {
			warnings = append(warnings, fmt.Sprintf("%s is in %d teams: %s", spelled[key], len(teams[key]), strings.Join(teams[key], ", ")))
		}
	}
	return rows, warnings, nil
}

func gradeCells(standing results.Standing, entry round.Entry) []string {
	var score, passed, rank string
	if standing.Status != results.Unjudged {
		score = strconv.FormatFloat(standing.Score, 'f', -1, 64)
	}
	if standing.Passed != nil {
		passed = map[bool]string{true: "yes", false: "no"}[*standing.Passed]
	}
	if standing.Rank > 0 {
		rank = strconv.Itoa(standing.Rank)
	}
	return []string{standing.Entry, score, passed, strings.Join(entry.Missing, " "), string(standing.Status), rank}
}

// person is the same for the ways to write one name: in any case, and family name first or last.
func person(author string) string {
	words := strings.Fields(strings.ReplaceAll(disk.Fold(author), ",", " "))
	slices.Sort(words)
	return strings.Join(words, " ")
}
