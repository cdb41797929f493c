package report

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/podium/podium/judge/results"
)

// The stated files read back what a published folder tells people, and hold it
// against results.json. They go by structure and by figures, never by wording,
// and must go on reading what every released version wrote.

// A Stated is a table that a published file states about one contest, as text.
type Stated struct {
	File, Contest string
	Kind          StatedKind
	Columns       []string
	Rows          [][]string
}

// A StatedKind says which part of a page a [Stated] is.
type StatedKind string

// The kinds.
const (
	// StatedLeaderboard starts each row with the rank and the entry.
	StatedLeaderboard StatedKind = "leaderboard"
	// StatedCSV is a whole CSV file.
	StatedCSV StatedKind = "table"
	// StatedWinners has one row: the winners, and the rest of the sentence about them.
	StatedWinners StatedKind = "winner"
	// StatedPodium and StatedChart show the first entries.
	StatedPodium StatedKind = "podium"
	StatedChart  StatedKind = "chart"
	// StatedEntry has the one row of an entry's own page, which starts with its name.
	StatedEntry StatedKind = "entry's page"
	// StatedRuns has the runs by level and entry, either way round.
	StatedRuns StatedKind = "runs"
)

// largestPage is far above the page of 1,000 entries on 1,000 levels.
const largestPage = 512 << 20

// ReadStated returns what the Markdown, the CSV files, the charts and the site in a
// round's folder state. The round only says which files to expect. Each file that
// is missing or cannot be read gives an error, and the others are still read.
func ReadStated(folder fs.FS, round results.Round) ([]Stated, []error) {
	r := statedReader{folder: folder}
	var ranked []string
	if round.Overall != nil && len(round.Overall.Standings) > 0 {
		ranked = append(ranked, overallTitle)
		r.read(overallFile(round), overallTitle, r.csv)
	}
	for _, contest := range round.Contests {
		name := Line(contest.Name)
		r.read(csvFile(contest), name, r.csv)
		r.read(chartFile(contest), name, r.svg)
		if len(Listed(contest)) > 0 {
			ranked = append(ranked, name)
		}
	}
	r.read("README.md", "", r.markdown, ranked...)
	if _, err := fs.Stat(folder, "index.html"); !errors.Is(err, fs.ErrNotExist) {
		r.read("index.html", "", r.frontPage, ranked...)
	}
	if _, err := fs.Stat(folder, siteFolder); !errors.Is(err, fs.ErrNotExist) {
		for _, contest := range round.Contests {
			r.contestPages(contest)
		}
	}
	return r.stated, r.faults
}

type statedReader struct {
	folder fs.FS
	// file and contest are those being read.
	file, contest string
	stated        []Stated
	faults        []error
}

func (r *statedReader) contestPages(contest results.Contest) {
	name, folder := Line(contest.Name), contestFolder(contest)
	var ranked []string
	if len(Listed(contest)) > 0 {
		ranked = []string{name}
	}
	r.read(path.Join(folder, "index.html"), name, r.contestPage, ranked...)
	for _, standing := range contest.Standings {
		r.read(path.Join(folder, entryPage(standing)), name, r.entryPage)
	}
}

// read parses a file, which must have a leaderboard for each of the ranked contests.
func (r *statedReader) read(file, contest string, parse func([]byte) error, ranked ...string) {
	r.file, r.contest = file, contest
	before := len(r.stated)
	data, err := r.load(file)
	if err == nil {
		err = parse(data)
	}
	if err != nil {
		r.faults = append(r.faults, fmt.Errorf("%s cannot be read: %w", file, err))
		return
	}
	found := map[string]bool{}
	for _, stated := range r.stated[before:] {
		found[stated.Contest] = found[stated.Contest] || stated.Kind == StatedLeaderboard
	}
	for _, name := range ranked {
		if !found[squeeze(name)] {
			r.faults = append(r.faults, fmt.Errorf("%s has no leaderboard of %s", file, name))
		}
	}
}

func (r *statedReader) load(file string) ([]byte, error) {
	info, err := fs.Stat(r.folder, file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("it is missing")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > largestPage:
		return nil, errors.New("it is not a regular file, or is too large")
	}
	return fs.ReadFile(r.folder, file)
}

func (r *statedReader) add(kind StatedKind, columns []string, rows ...[]string) {
	r.stated = append(r.stated, Stated{r.file, squeeze(r.contest), kind, columns, rows})
}

func (r *statedReader) csv(data []byte) error {
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte(byteOrderMark)))).ReadAll()
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return errors.New("it is empty")
	}
	r.add(StatedCSV, rows[0], rows[1:]...)
	return nil
}

// squeeze spells white space as a page shows it.
func squeeze(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
