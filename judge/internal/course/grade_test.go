package course

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// judged returns an assignment of four levels, in which Student 1, Stüdent 2 and so on have solved so many.
func judged(t testing.TB, keys string, solved ...int) assignment {
	t.Helper()
	a := assignment{Round: "round-1", Contest: newContest(t, keys), Book: &Book{}, Judged: &round.Contest{}}
	a.Judged.Results.Levels = make([]results.Level, 4)
	for i, count := range solved {
		name := strings.Replace(fmt.Sprint("Student ", i+1), "udent 2", "üdent 2", 1)
		s := results.Standing{Entry: fmt.Sprint("e", i+1), Authors: []string{name}, Status: results.Ranked, Rank: i + 1, Score: float64(count), Passed: new(count > 2)}
		for level := range 4 {
			s.Runs = append(s.Runs, results.Run{Verdict: map[bool]results.Verdict{true: results.OK, false: results.WrongAnswer}[level < count]})
		}
		a.Judged.Results.Standings = append(a.Judged.Results.Standings, s)
		a.Judged.Entries = append(a.Judged.Entries, round.Entry{Name: s.Entry, Deadline: a.Contest.Deadline.End})
	}
	return a
}

func (a assignment) gradeWith(rosters ...*Roster) *Grades {
	return a.gradeClass(classOf([]assignment{a}, rosters))
}

func pointsOf(g *Grades) string {
	var points []string
	for _, row := range g.Rows {
		points = append(points, pointsColumn.cell(row))
	}
	return fmt.Sprintf("%q", points)
}

func TestTheLevelsPoints(t *testing.T) {
	scored := func(a *assignment) { a.Judged.Results.Ranking.Points = true }
	for _, test := range []struct {
		keys   string
		change func(*assignment)
		want   string
	}{
		{"", nil, `["75" "50" "25"]`},
		{"grading: {levels-by: rank, points: {levels: 10}}", nil, `["10" "6.67" "3.33"]`},
		{"pass-mark: {score: 3}, grading: {levels-by: pass-mark}", nil, `["100" "0" "0"]`},
		{"", scored, `["100" "66.67" "33.33"]`},
		{"grading: {levels-by: passed}", scored, `["75" "50" "25"]`},
		{"", func(a *assignment) {
			scored(a)
			a.Judged.Input.Scoring = &rank.Scoring{Method: rank.ByGroups, Root: rank.Group{High: new(10.0)}}
		}, `["30" "20" "10"]`},
		{"grading: {levels-by: score}", func(a *assignment) { a.Judged.Results.Ranking = results.Ranking{Points: true, Lower: true} }, `["33.33" "50" "100"]`},
		{"", func(a *assignment) {
			standings := a.Judged.Results.Standings
			standings[0].Status, standings[1].Status, standings[2].Status = results.Unjudged, results.Disqualified, results.Disqualified
			standings[1].Reason, a.Judged.Entries[1].Findings = "breaks a source rule: a.c:1: threads", []string{"a.c:1: threads"}
		}, `["" "0" "25"]`},
	} {
		a := judged(t, test.keys, 3, 2, 1)
		if test.change != nil {
			test.change(&a)
		}
		if got := pointsOf(a.gradeWith()); got != test.want {
			t.Errorf("%s: got %s, want %s", test.keys, got, test.want)
		}
	}
}

func TestEachStartedDayCosts(t *testing.T) {
	a := judged(t, "grading: {late: {per-day: 40%, until: 72h}}", 4, 4, 4, 4, 4)
	for i, late := range []time.Duration{-time.Second, 0, 24*time.Hour - time.Second, 24 * time.Hour, 50 * time.Hour} {
		a.Judged.Entries[i].Submission.At = a.Contest.Deadline.End.Add(late)
	}
	if got := pointsOf(a.gradeWith()); got != `["100" "60" "60" "20" "0"]` {
		t.Error(got)
	}
}

func TestAChangeOfTheClocksCostsNoDay(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	contest := newContest(t, "grading: {late: {per-day: 10%, until: 24h}}")
	contest.Event.Zone = berlin
	autumn, spring := time.Date(2024, 10, 27, 0, 0, 0, 0, berlin), time.Date(2024, 3, 31, 0, 0, 0, 0, berlin)
	for deadline, firstDay := range map[time.Time]time.Duration{autumn: 25 * time.Hour, spring: 24 * time.Hour} {
		contest.Deadline.End = deadline.UTC()
		end := deadline.Add(firstDay)
		before, after := contest.DaysLate(deadline.UTC(), end.Add(-time.Second)), contest.DaysLate(deadline.UTC(), end)
		if closes := contest.Closes(""); before != 1 || after != 2 || !closes.Equal(end) {
			t.Errorf("%v: got %d and %d days around %v, and a close at %v", deadline, before, after, end, closes)
		}
	}
}

func TestANamesakeGetsNoZeroByChance(t *testing.T) {
	a, roster := judged(t, "", 4), mustRoster(t, "id,name\n1,Student 1\n2,Student 1\n3,Student 3\n")
	if got := pointsOf(a.gradeWith(roster)); got != `["100" "" "" "0"]` {
		t.Error(got)
	}
	handedIn := &a.Judged.Entries[0].Submission
	handedIn.Authors, handedIn.People = []string{"Student 1"}, []string{"2"}
	if g := a.gradeWith(roster); pointsOf(g) != `["100" "0" "0"]` || g.Rows[0].Person.ID() != "2" {
		t.Error(g.Rows)
	}
}

func fill(t *testing.T, a assignment, sheet string) string {
	t.Helper()
	roster := mustRoster(t, sheet)
	filled, err := roster.Fill(a.gradeWith(roster))
	if err != nil {
		return err.Error()
	}
	return string(filled.Data)
}

func TestSheetsChangeOnlyInTheirGrades(t *testing.T) {
	a := judged(t, "grading: {scale: {gut: 70%, schwach: 0%}}", 3, 1)
	scale := "ID,Vollständiger Name,Bewertung,Skala\nTeilnehmer/in1,Student 1,,\"schwach\ngut\"\n"
	for sheet, changes := range map[string][]string{
		germanSheet: {`abgegeben",,`, `abgegeben","18,00",`, `"13,50"`, `"6,00"`, `Abgabe",,`, `Abgabe","0,00",`},
		canvasSheet: {"CS 1,,9", "CS 1,37.5,9", "CS 1,,\r", "CS 1,0,\r"},
		scale:       {"1,,", "1,gut,"},

		"Student,ID,Section,Hashi (7)\nPoints Possible,,,\"1,001.00\"\nStudent 1,5,A,\n":         {"A,", "A,750.75"},
		"ID,Section,Student,Hashi (7)\n,,,Manual Posting\n,,Points Possible,8\n5,A,Student 1,\n": {"Student 1,", "Student 1,6"},
		"name;points\nStudent 1\n": {"Student 1", "Student 1;75"},
	} {
		if got, want := fill(t, a, sheet), strings.NewReplacer(changes...).Replace(sheet); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	for sheet, want := range map[string]string{
		strings.Replace(scale, "gut", "sehr gut", 1):       "with these grades: schwach, sehr gut",
		strings.Replace(canvasSheet, "Hashi", "Quiz 2", 1): "name one with --column: Quiz 2 (77), Quiz 1 (78)",
	} {
		if got := fill(t, a, sheet); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAWorksheetThroughLibreOfficeAndBack(t *testing.T) {
	t.Parallel()
	saved := throughLibreOffice(t, germanSheet)
	if saved == germanSheet || !strings.Contains(saved, ";") {
		t.Fatalf("LibreOffice has not saved it in its own way:\n%s", saved)
	}
	download := files{"Student 1_101_assignsubmission_file/a.c": "1", "Stüdent 2_102_assignsubmission_file/a.c": "2"}
	wantLines(t, imported(t, newContest(t, lateKeys), download.writeZip(t), saved), "student-1 new <...", "stüdent-2 new late <...", "nothing <...", "student-1:...", "stüdent-2:...")

	back := mustRoster(t, throughLibreOffice(t, fill(t, judged(t, "grading: {levels-by: rank}", 3, 2, 1), saved)))
	var grades []float64
	for i := range back.List {
		grade, err := parsePoints(back.rowOf(i).cell(back.table.column("bewertung")))
		if grades = append(grades, grade); err != nil {
			t.Error(err)
		}
	}
	if comment := back.rowOf(0).cell(9); !slices.Equal(grades, []float64{24, 16, 8}) || comment != "gut, \"sehr\" gut\nweiter so" {
		t.Errorf("got the grades %v and the comment %q", grades, comment)
	}
}

func TestATotalDropsTheWorstAndLeavesOutTheExcused(t *testing.T) {
	first, second, third := judged(t, "", 4, 1), judged(t, "", 2, 3), judged(t, "", 1)
	second.Round, third.Round = "round-2", "round-3"
	first.Book.Marks = []Mark{{Entry: "e2", Part: config.ExcusedMark, Points: new(1.0)}}
	total := config.Total{Weights: map[string]float64{"round-2/hashi": 3}, Drop: 1}
	sum := totalOf([]assignment{first, second, third}, total, nil)
	if got := fmt.Sprint(sum.Overview()[1:]); got != "[[Student 1 100 50 (25) 62.5] [Stüdent 2 excused 75 (0) 75]]" {
		t.Error(got)
	}
}

func TestDroppingNeverLowersATotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []weighted
		for i := range rapid.IntRange(1, 8).Draw(t, "count") {
			all = append(all, weighted{i, rapid.Float64Range(0, 1).Draw(t, "share"), rapid.Float64Range(0.1, 5).Draw(t, "weight")})
		}
		drop := rapid.IntRange(0, 9).Draw(t, "drop")
		fewer, _ := meanOfBest(all, drop)
		if more, _ := meanOfBest(all, drop+1); more < fewer-1e-9 || more > 1+1e-9 {
			t.Fatalf("dropping %d gives %v, and one more %v", drop, fewer, more)
		}
	})
}

// BenchmarkTotal sums up 12 assignments of 1,000 people, each of whom has a mark.
func BenchmarkTotal(b *testing.B) {
	var assignments []assignment
	for i := range 12 {
		a := judged(b, "", make([]int, 1000)...)
		a.Round = fmt.Sprint("round-", i)
		for _, s := range a.Judged.Results.Standings {
			a.Book.Marks = append(a.Book.Marks, Mark{Person: &Person{Name: s.Authors[0]}, Part: config.TotalMark, Points: new(50.0)})
		}
		assignments = append(assignments, a)
	}
	for b.Loop() {
		if sum := totalOf(assignments, config.Total{}, nil); sum.Rows[999].Points != 50 {
			b.Fatal(sum.Rows[999])
		}
	}
}

func TestABookOfFormat1Opens(t *testing.T) {
	book, err := readBook("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	record := book.record("student-3")
	got := fmt.Sprint(book.Platform, len(book.People), record.People[0].ID(), record.Folders, record.Versions[0].At.Unix(), record.Versions[0].MarkedLate, book.Marks[len(book.Marks)-1])
	if want := "Moodle4student3@example.org[Student 3_103_assignsubmission_file] 1762243500 true design set to 17.5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
