package course

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// An assignment is one judged contest of one round.
type assignment struct {
	Round string
	// Contest says how it is graded. That may change without judging again.
	Contest *config.Contest
	Judged  *round.Contest
	Book    *Book
	// gradebook is nil unless Canvas's column for it is known. fromSheet says that the sheet to be filled in gave it.
	gradebook *Gradebook
	fromSheet bool
}

// LoadGrades grades a judged contest, for everybody who is in an entry, in the event's
// roster or in the sheet, if one is given. The event needs no contests.
func LoadGrades(event *config.Event, stored *round.Round, judged *round.Contest, sheets ...*Roster) (*Grades, error) {
	a, err := loadAssignment(event, stored, judged)
	if err != nil {
		return nil, err
	}
	rosters, err := withEventRoster(event, sheets)
	if err != nil {
		return nil, err
	}
	only := []assignment{a}
	readGradebooks(only, rosters[:len(rosters)-len(sheets)], nil)
	a = only[0]
	for _, sheet := range sheets {
		if at, err := sheet.gradeColumn(a.Contest.Name, a); err == nil && sheet.gradebook(at) != nil { // Fill reports an error
			a.gradebook, a.fromSheet = sheet.gradebook(at), true
		}
	}
	return a.gradeClass(classOf(only, rosters)), nil
}

// LoadTotal is [LoadGrades] for the total over all contests and rounds.
func LoadTotal(event *config.Event, sheets ...*Roster) (*Grades, error) {
	assignments, err := loadAssignments(event)
	if err != nil {
		return nil, err
	}
	rosters, err := withEventRoster(event, sheets)
	if err != nil {
		return nil, err
	}
	readGradebooks(assignments, rosters[:len(rosters)-len(sheets)], sheets)
	sum := totalOf(assignments, event.Total, rosters)
	for _, name := range event.PlannedRounds() {
		for _, contest := range event.ContestNames() {
			counted := slices.ContainsFunc(assignments, func(a assignment) bool { return a.name() == name+"/"+contest })
			if _, err := os.Stat(bookFile(event, name, contest)); err == nil && !counted && weight(event.Total, name, contest) > 0 {
				sum.warn("%s/%s was imported and is not judged yet, so it is not in the total", name, contest)
			}
		}
	}
	return sum, nil
}

func withEventRoster(event *config.Event, sheets []*Roster) ([]*Roster, error) {
	if event.RosterFile() == "" {
		return sheets, nil
	}
	roster, err := ReadRoster(event.RosterFile())
	return append([]*Roster{roster}, sheets...), err
}

func loadAssignment(event *config.Event, stored *round.Round, judged *round.Contest) (a assignment, err error) {
	a = assignment{Round: stored.Name, Judged: judged}
	name, others := judged.Results.Name, round.OpenOthers(event, stored.Name)
	if a.Contest, err = event.ForGrading(stored.Name, name, judged.Results.Game, judged.Settings, others.Later(stored, name) != ""); err != nil {
		return a, err
	}
	a.Book, err = openBook(event, stored.Name, name)
	return a, err
}

// loadAssignments returns those that count for the total: the judged contests of the
// planned rounds, and of any other round that has a weight.
func loadAssignments(event *config.Event) (assignments []assignment, err error) {
	var valid []string
	planned := event.PlannedRounds()
	for _, name := range round.Names(event) {
		stored, err := round.Open(event, name)
		if err != nil {
			return nil, err
		}
		for _, judged := range stored.Contests {
			own := []string{name, name + "/" + judged.Results.Name}
			valid = append(append(valid, judged.Results.Name), own...)
			weighted := slices.ContainsFunc(slices.Collect(maps.Keys(event.Total.Weights)), func(key string) bool { return hasName(own, key) })
			if !weighted && !hasName(planned, name) || weight(event.Total, name, judged.Results.Name) == 0 {
				continue
			}
			a, err := loadAssignment(event, stored, judged)
			if err != nil {
				return nil, err
			}
			assignments = append(assignments, a)
		}
	}
	for _, name := range planned { // a weight may be given before its assignment is judged
		for _, contest := range event.ContestNames() {
			valid = append(valid, name, contest, name+"/"+contest)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(event.Total.Weights)) {
		if !hasName(valid, key) {
			return nil, text.Errorf(event.File, 0, "weights: %s is no contest, round or ROUND/CONTEST; %s", text.Quote(key), human.Suggest(key, slices.Compact(slices.Sorted(slices.Values(valid)))))
		}
	}
	if len(assignments) == 0 {
		return nil, text.Errorf(event.File, 0, "no round that counts has been judged (%s); run `podium run` first", strings.Join(planned, ", "))
	}
	return assignments, nil
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return disk.Fold(other) == disk.Fold(name) })
}

// works lists the judged entries in the order of the standings, and then those that were handed in and not judged.
func (a assignment) works() (works []work) {
	stored, seen := map[string]round.Entry{}, map[string]bool{}
	for _, entry := range a.Judged.Entries {
		stored[entry.Name] = entry
	}
	for i, standing := range a.Judged.Results.Standings {
		works, seen[standing.Entry] = append(works, a.judgedWork(&a.Judged.Results.Standings[i], stored[standing.Entry])), true
	}
	for _, record := range a.Book.Records {
		status := statusWaiting
		if len(record.Versions) == 0 && record.Problem != "" {
			status = statusDamaged
		} else if a.knownLate(record) {
			status = statusLate
		}
		if !seen[record.Entry] && (len(record.Versions) > 0 || record.Problem != "") {
			works, seen[record.Entry] = append(works, work{entry: record.Entry, status: status}), true
		}
	}
	for _, l := range a.Judged.Results.Late {
		if !seen[l.Entry] {
			works, seen[l.Entry] = append(works, work{entry: l.Entry, status: statusLate}), true
		}
	}
	for i := range works {
		works[i].moved = works[i].moved || a.nowCounts(works[i].entry)
	}
	return works
}

// nowCounts says that a hand-in of an entry was too late when it was judged, and no longer is.
func (a assignment) nowCounts(entry string) bool {
	return !a.Judged.Settings.Deadline.IsZero() && slices.ContainsFunc(a.Judged.Results.Late, func(late results.Late) bool {
		at, _ := time.Parse(time.RFC3339, late.At) // podium wrote it
		return late.Entry == entry && at.Before(a.Contest.Closes(entry))
	})
}

func (a assignment) judgedWork(standing *results.Standing, entry round.Entry) work {
	w := work{entry: entry.Name, status: string(standing.Status), standing: standing, source: entry.Source, missing: entry.Missing, submission: entry.Submission, checks: entry.Checks}
	w.brokeRule = standing.Status == results.Disqualified && len(entry.Findings) > 0 && strings.HasSuffix(standing.Reason, entry.Findings[0])
	if !slices.ContainsFunc(w.checks, func(r check.Result) bool { return r.Name == check.RulesName }) { // an older round has only the findings
		rules := check.OfRules(entry.Findings, standing.Unchecked)
		if len(entry.Findings) == 0 && len(standing.Runs) == 0 {
			rules = check.Rules.NotRun("the entry does not build")
		}
		w.checks = append(slices.Clone(w.checks), rules)
	}
	if at := entry.Submission.At; !entry.Deadline.IsZero() {
		w.daysLate = a.Contest.DaysLate(entry.Deadline, at)
		w.moved = w.daysLate != a.Contest.DaysLate(a.Contest.DeadlineOf(entry.Name).End, at)
	}
	if record := a.Book.record(entry.Name); record != nil && len(record.Versions) > 0 && !a.knownLate(*record) {
		latest, judged := record.Versions[len(record.Versions)-1], entry.LastVersion()
		withdrawn := judged.Round == a.Round && !slices.ContainsFunc(record.Versions, func(v Version) bool { return v.ID == judged.Original() })
		w.stale = withdrawn || latest.ID != judged.Original() && !latest.At.Before(judged.At) && !latest.Imported.Before(judged.Imported)
	}
	return w
}

// knownLate says that the round has seen an entry's latest hand-in, and found it too late.
func (a assignment) knownLate(record Record) bool {
	return len(record.Versions) > 0 && slices.ContainsFunc(a.Judged.Results.Late, func(late results.Late) bool {
		at, _ := time.Parse(time.RFC3339, late.At) // podium wrote it
		return late.Entry == record.Entry && at.Unix() == record.Versions[len(record.Versions)-1].At.Unix()
	})
}
