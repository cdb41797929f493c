package course

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
)

const loginRoster = "name,login\nStudent 1,s_1\nStüdent 2,s2\nStudent 3,s3\n"

// booked returns an assignment with the book of the contest's imports, in which the entries have solved all levels.
func booked(t *testing.T, contest *config.Contest) assignment {
	t.Helper()
	book, err := openBook(contest.Event, contest.Event.Round, contest.Name)
	if err != nil {
		t.Fatal(err)
	}
	a := judged(t, "", []int{4, 4, 4}[:len(book.Records)]...)
	for i, record := range book.Records {
		a.Judged.Results.Standings[i].Entry, a.Judged.Entries[i].Name = record.Entry, record.Entry
		a.Judged.Entries[i].Submission.ID = record.Versions[len(record.Versions)-1].ID
	}
	a.Book = book
	return a
}

// feedbackNames lists the zip of a contest whose letters have a picture.
func feedbackNames(t *testing.T, contest *config.Contest) string {
	t.Helper()
	packed, err := booked(t, contest).gradeWith().FeedbackZip(func(Grade) (store.Tree, error) {
		return store.Tree{{Path: "feedback.txt"}, {Path: "entry/level.png"}}, nil
	})
	if err != nil {
		return err.Error()
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Data), int64(len(packed.Data)))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	return strings.Join(names, "\n")
}

func TestILIASsDownloadAndItsFeedback(t *testing.T) {
	download := files{
		"C_WS_24_1/C_WS_24_1.xlsx": "", "C_WS_24_1/Feedback_files/to_1_Student_s_1_11/from_3_Student_s3_13/review.c": "",
		"C_WS_24_1/Abgaben/1_Student_s_1_11/a.c": "old", "C_WS_24_1/Abgaben/1_Student_s_1_11/a (2).c": "new",
		"C_WS_24_1/Abgaben/1_Student_s_1_11/Makefile": "old", "C_WS_24_1/Abgaben/1_Student_s_1_11/ (2)Makefile": "new",
		"C_WS_24_1/Abgaben/2_Stuedent_other_12/p.zip": files{"Blatt - a.c": "2"}.zip(),
	}
	for _, path := range []string{download.writeZip(t), download.write(t)} {
		contest := newContest(t, "")
		wantLines(t, imported(t, contest, path, loginRoster),
			"student-1 new <s_1> it has Makefile twice...", "stüdent-2 new <s2>", "nothing <s3>", "student-1: Makefile=new a.c=new", "stüdent-2: Blatt - a.c=2")
		wantLines(t, feedbackNames(t, contest), "multi_feedback/1_Student_s_1_11/feedback.txt", "multi_feedback/1_Student_s_1_11/level.png",
			"multi_feedback/2_Stuedent_other_12/feedback.txt", "multi_feedback/2_Stuedent_other_12/level.png")
	}
}

func TestILIASsLateFiles(t *testing.T) {
	download := files{
		"Blatt 1/Abgaben/1_Student_s_1_11/a.c": "early", "Blatt 1/Abgaben/1_Student_s_1_11/Verspaetete Abgabe - a (2).c": "late",
		"Blatt 1/Abgaben/2_Stuedent_s2_12/v1.zip": files{"a.c": "early"}.zip(), "Blatt 1/Abgaben/2_Stuedent_s2_12/Late Submission - v2.zip": files{"a.c": "late"}.zip(),
		"Blatt 1/Abgaben/3_Student_s3_13/v1.zip": files{"a.c": "early"}.zip(), "Blatt 1/Abgaben/3_Student_s3_13/Late Submission - v2.zip": "PK\x03\x04 cut",
	}
	wantLines(t, imported(t, newContest(t, ""), download.writeZip(t), loginRoster), "student-1 new too late...", "stüdent-2 new too late...",
		"student-3 new <s3> what came late is left out...", "student-1: a.c=early", "student-3: a.c=early", "stüdent-2: a.c=early")
	contest := newContest(t, lateKeys)
	for _, change := range []string{"new", "unchanged"} {
		wantLines(t, imported(t, contest, download.writeZip(t), loginRoster), "student-1 "+change+" late...", "stüdent-2 "+change+" late...",
			"student-3 "+change+" <s3>...", "student-1: a.c=late", "student-3: a.c=early", "stüdent-2: a.c=late")
	}
}

func TestAProjectsOwnFoldersAreNotILIASs(t *testing.T) {
	download := files{"s2/test_data_set_1/1.in": "", "s2/test_data_set_1/2.in": "", "s2/test_data_set_1/3.in": "", "s2/a.c": "2", "s3/a.c": "3"}
	wantLines(t, imported(t, newContest(t, ""), download.write(t), loginRoster), "stüdent-2 new <s2>", "student-3 new <s3>", "nothing <s_1>", "student-3:...", "stüdent-2:...")
}

func TestTeamMembersWhoUploadedNothingGetNoZero(t *testing.T) {
	for platform, download := range map[Platform]files{
		ILIAS:  {"Sheet/Submissions/Team 12/1_Student_s1_11/a.c": "", "Sheet/Submissions/Team 13/3_Student_s3_13/a.c": ""},
		Canvas: {"blue_501_9001_a.c": "", "red_503_9003_a.c": ""},
	} {
		roster := func(groups ...string) string {
			rows := "Student,ID,SIS Login ID,Group\n"
			for i, group := range groups {
				rows += strings.ReplaceAll("Student #,50#,s#,", "#", string(rune('1'+i))) + group + "\n"
			}
			return rows
		}
		for sheet, want := range map[string]string{
			roster("A", "A", "B", "C"): `["100" "100" "100" "0"]`,
			roster("", "", "", ""):     `["100" "100" "" ""]`,
			roster("A", "A", "A", "C"): `["100" "100" "" "0"]`,
		} {
			contest := newContest(t, "")
			imported(t, contest, download.writeZip(t), sheet)
			if got := pointsOf(booked(t, contest).gradeWith()); got != want {
				t.Errorf("%s with\n%sgives %s, want %s", platform, sheet, got, want)
			}
			if got := feedbackNames(t, contest); !strings.Contains(got, "write the files with --out DIR") {
				t.Error(got)
			}
		}
	}
	contest := newContest(t, "")
	imported(t, contest, files{"blue_501_9001_a.c": ""}.writeZip(t), "")
	if got := pointsOf(booked(t, contest).gradeWith(mustRoster(t, canvasSheet))); got != `["100" "" ""]` {
		t.Errorf("without a roster at the import: %s", got)
	}
}

func TestMoodleGetsItsFeedbackInTheFormOfItsDownload(t *testing.T) {
	for download, want := range map[string]string{
		"Student 1_101_assignsubmission_file/a.c":  "Student 1_101_assignsubmission_file/",
		"Student 1_101_assignsubmission_file_/a.c": "Student 1_101_assignsubmission_file_/",
		"Student 1_101_assignsubmission_file_a.c":  "Student 1_101_assignsubmission_file_/",
	} {
		contest := newContest(t, "")
		imported(t, contest, files{download: ""}.writeZip(t), germanSheet)
		wantLines(t, feedbackNames(t, contest), want+"entry/level.png", want+"feedback.txt")
	}
}

func TestAnExtensionInMoodleIsNoLateness(t *testing.T) {
	sheet := "Identifier,Full name,Status,Grade,Last modified (submission)\nParticipant 1,Student 1,Submitted for grading - Extension granted until: Friday,,2024-03-14 10:00\n"
	contest := newContest(t, lateKeys)
	imported(t, contest, files{"Student 1_1_assignsubmission_file/a.c": ""}.writeZip(t), sheet)
	a := booked(t, contest)
	a.Contest, a.Judged.Entries[0].Submission.At = contest, a.Book.Records[0].Versions[0].At
	if got := fill(t, a, sheet); got != sheet {
		t.Error(got)
	}
	a.Book.Marks = []Mark{{Entry: "student-1", Part: config.LateMark, Points: new(0.0)}}
	if got := fill(t, a, sheet); !strings.Contains(got, "Friday,100.00,") {
		t.Error(got)
	}
}

func TestDownloadsThatWouldGiveWrongGradesAreRefused(t *testing.T) {
	for want, download := range map[string]files{
		"anonymous grading": {"anon_aB3dE_9001_a.c": "", "anon_aB3dE_9002_b.c": "", "LATE_anon_12345_9003_a.c": ""},
		"git clones":        {"s1/a.c": "", "s1/.git/HEAD": ""},
	} {
		if _, err := Import(t.Context(), ImportOptions{Contest: newContest(t, ""), Path: download.writeZip(t)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCanvassExcusesCountInTheTotal(t *testing.T) {
	for columns, want := range map[string]string{
		"Round 1 (7),Round 2 (8),,EX":   `["75" "75"]`,
		"Round 1 (7),Round 2 (8),,N/A":  `["75" "75"]`,
		"Round 1 (7),Round 2 (8),,":     `["75" "37.5"]`,
		"Hashi (7),Quiz (8),EX,":        `["75" ""]`,
		"Round 2 (7),Some quiz (8),,EX": `["75" "37.5"]`,
	} {
		first, second := judged(t, "", 4, 3), judged(t, "", 2)
		second.Round = "round-2"
		cells := strings.Split(columns, ",")
		sheets := []*Roster{mustRoster(t, "Student,ID,Section,"+cells[0]+","+cells[1]+"\nStudent 1,501,A,,\nStüdent 2,502,A,"+cells[2]+","+cells[3])}
		assignments := []assignment{first, second}
		readGradebooks(assignments, nil, sheets)
		if got := pointsOf(totalOf(assignments, config.Total{}, sheets)); got != want {
			t.Errorf("%s: got %s, want %s", columns, got, want)
		}
	}
}

func TestTheLastOfVersionsWithOneTimeCounts(t *testing.T) {
	contest, roster := newContest(t, ""), "name,login,time\nStudent 1,s1,2024-03-13\n"
	imported(t, contest, files{"s1/a.c": "1"}.write(t), roster)
	for _, content := range []string{"2", "1"} {
		wantLines(t, imported(t, contest, files{"s1/a.c": content}.write(t), roster), "student-1 changed <s1>", "student-1: a.c="+content)
	}
	wantLines(t, imported(t, contest, files{"s1/a.c": "0"}.write(t), strings.Replace(roster, "-13", "-12", 1)), "student-1 changed <s1> a newer version was imported before...", "student-1: a.c=1")
}

func TestImportingAgainKeepsTheRosterThatWasNamed(t *testing.T) {
	contest, download := newContest(t, ""), files{"s2/a.c": "2", "stranger/a.c": "9"}.write(t)
	imported(t, contest, download, loginRoster)
	again, err := Import(t.Context(), ImportOptions{Contest: contest, Path: download, Roster: mustRoster(t, germanSheet), Now: time.Now(), Meter: human.Silent})
	if err != nil || again.Rows[0].Change != Unchanged || again.Rows[0].People[0].Name != "Stüdent 2" {
		t.Fatal(again.Rows, err)
	}
	if warnings := booked(t, contest).gradeWith().Warnings; len(warnings) != 1 || !strings.HasPrefix(warnings[0], "stranger, who handed in entry-1, is not in the roster") {
		t.Error(warnings)
	}
}
