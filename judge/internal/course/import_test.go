package course

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

type files map[string]string

func (f files) zip() string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(f[name]))
	}
	_ = archive.Close()
	return out.String()
}

func (f files) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		if err := (store.Tree{{Path: name, Data: []byte(content)}}).Write(dir); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (f files) writeZip(t testing.TB) string {
	t.Helper()
	return filepath.Join(files{"all.zip": f.zip()}.write(t), "all.zip")
}

func newContest(t testing.TB, keys string) *config.Contest {
	t.Helper()
	event, err := config.Parse(games.All, filepath.Join(t.TempDir(), "contests.yaml"), []byte("timezone: UTC\ncontests: {hashi: {deadline: 2024-03-13 23:59, "+keys+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	return event.Contests[0]
}

const lateKeys = "grading: {late: {per-day: 10%, until: 3 days}}"

// imported returns a line for each row of an import, and then one for each entry that counts, with its files.
func imported(t *testing.T, contest *config.Contest, path, roster string) string {
	t.Helper()
	options := ImportOptions{Contest: contest, Path: path, Now: time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC), Meter: human.Silent}
	if roster != "" {
		options.Roster, options.Named = mustRoster(t, roster), true
	}
	result, err := Import(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, row := range result.Rows {
		words := []string{row.Entry, string(row.Change), row.Late}
		for _, p := range row.People {
			words = append(words, "<"+p.ID()+">")
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(append(words, row.Doubts...), " ")), " "))
	}
	found, err := submission.FindEntries(contest.Event.Submissions(contest.Name))
	for _, entry := range found {
		tree, _ := store.ReadTree(entry.Path)
		line := entry.Name + ":"
		for _, file := range tree {
			line += fmt.Sprintf(" %s=%s", file.Path, file.Data)
		}
		lines = append(lines, line)
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "\n")
}

func wantLines(t *testing.T, got string, want ...string) {
	t.Helper()
	lines := strings.Split(got, "\n")
	if !slices.EqualFunc(lines, want, func(line, want string) bool {
		start, open := strings.CutSuffix(want, "...")
		return line == want || open && strings.HasPrefix(line, start)
	}) {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestEveryFormOfMoodlesDownloadGivesTheSameEntries(t *testing.T) {
	for name, download := range map[string]files{
		"4.1": {"Student 1_101_assignsubmission_file/src/a.c": "1", "Student 1_101_assignsubmission_file/Makefile": "m", "Stüdent 2_102_assignsubmission_file/a (1).c": "2"},
		"3.1, packed again on a Mac": {
			"all/Student 1_101_assignsubmission_file_/src/a.c": "1", "all/Student 1_101_assignsubmission_file_/Makefile": "m", "all/.DS_Store": "",
			"__MACOSX/all/Student 1_101_assignsubmission_file_/._a.c": "", "all/Stu\u0308dent 2_102_assignsubmission_file_/a.c": "2",
			"all/Student 1_101_assignsubmission_onlinetext_/onlinetext.html": "hello",
		},
		"flat, with a prefix": {
			"0071 Student 1_101_assignsubmission_file_p.zip": files{"p/src/a.c": "1", "p/Makefile": "m", "__MACOSX/p/._a.c": ""}.zip(),
			"0072 Stüdent 2_102_assignsubmission_file_a.c":   "2",
		},
	} {
		for _, path := range []string{download.writeZip(t), download.write(t)} {
			t.Run(name, func(t *testing.T) {
				wantLines(t, imported(t, newContest(t, lateKeys), path, germanSheet),
					"student-1 new <0071>", "stüdent-2 new late <0072>", "nothing <0073>", "student-1: Makefile=m src/a.c=1", "stüdent-2: a.c=2")
				if err := RefuseClass(path, "hashi"); err == nil || !strings.Contains(err.Error(), "podium import hashi") {
					t.Error(err)
				}
			})
		}
	}
}

func TestADamagedHandInStopsNobodyElse(t *testing.T) {
	download := files{
		"Student 1_101_assignsubmission_file/a.zip": "PK\x03\x04 cut", "Student 2_102_assignsubmission_file/../../a.c": "out",
		"Student 3_103_assignsubmission_onlinetext/onlinetext.html": "", "Student 4_104_assignsubmission_file/a.c": "4", "Student 4_105_assignsubmission_file/a.c": "5",
	}
	wantLines(t, imported(t, newContest(t, ""), download.writeZip(t), ""),
		`student-1 damaged <Student 1> "a.zip": the archive is damaged...`, "student-2 damaged <Student 2> the path...", "student-3 damaged <Student 3> it has only text...",
		"student-4 new <Student 4>", "student-4-2 new <Student 4>", "student-4: a.c=4", "student-4-2: a.c=5")
}

func TestImportingAgainTakesWhatChanged(t *testing.T) {
	contest, download := newContest(t, ""), files{"Student 1_101_assignsubmission_file/a.c": "1", "Stüdent 2_102_assignsubmission_file/a.c": "2"}
	imported(t, contest, download.writeZip(t), "")
	for _, content := range []string{"new", "1"} {
		download["Student 1_101_assignsubmission_file/a.c"] = content
		wantLines(t, imported(t, contest, download.writeZip(t), ""), "student-1 changed...", "stüdent-2 unchanged...", "student-1: a.c="+content, "stüdent-2: a.c=2")
	}
	// The worksheet corrects the times that were only assumed.
	wantLines(t, imported(t, contest, download.writeZip(t), germanSheet), "student-1 changed <0071>", "stüdent-2 changed too late <0072>", "nothing <0073>", "student-1: a.c=1")
	for _, roster := range []string{germanSheet, ""} {
		wantLines(t, imported(t, contest, download.writeZip(t), roster), "student-1 unchanged <0071>", "stüdent-2 unchanged too late <0072>", "nothing <0073>", "student-1: a.c=1")
	}
}

func TestMoodlesGroupsAndBlindMarking(t *testing.T) {
	sheet := "Identifier,Full name,Email address,Group,Grade\nParticipant 1,Student 1,s1@example.org,Group A,\nParticipant 2,Student 2,s2@example.org,Group A,\nParticipant 42,Student 3,s3@example.org,Group B,\n"
	for _, download := range []files{
		{"Group A_42_assignsubmission_file/a.c": "a"},
		{"Group A-Student 1_1_assignsubmission_file_/a.c": "a", "Group A-Student 2_2_assignsubmission_file_/a.c": "a"},
	} {
		wantLines(t, imported(t, newContest(t, ""), download.writeZip(t), sheet), "group-a new <s1@example.org> <s2@example.org>", "nothing <s3@example.org>", "group-a: a.c=a")
	}
	wantLines(t, imported(t, newContest(t, ""), files{"Participant_7001_assignsubmission_file/a.c": "a"}.writeZip(t), "Identifier,Status,Grade\nParticipant 7001,,\n"),
		"entry-1 new <7001>", "entry-1: a.c=a")
}

func TestCanvas(t *testing.T) {
	download := files{
		"1student_501_9001_Main-1.java": "new", "1student_501_9000_Main.java": "old", "1student_501_9002_Util-2.java": "u",
		"2stüdent_LATE_502_9003_part-1.c": "a", "2stüdent_LATE_502_9004_part-2.c": "b", "3student_503_9005_my_2_main.c": "c",
	}
	wantLines(t, imported(t, newContest(t, lateKeys), download.writeZip(t), canvasSheet),
		"student-1 new <71> it has Main.java twice...", "stüdent-2 new late <72> Canvas does not say how late...", "student-3 new <73>",
		"student-1: Main.java=new Util.java=u", "student-3: my_2_main.c=c", "stüdent-2: part-1.c=a part-2.c=b")
	if err := RefuseClass(files{"main.c": "", "big_1_2_in.txt": "", "small_1_3_in.txt": ""}.writeZip(t), "hashi"); err != nil {
		t.Error(err)
	}
}

func TestTheNewestOfCanvassNumberedVersionsCounts(t *testing.T) {
	download := files{
		"1student_501_9001_main-1.py": "old", "1student_501_9002_main-2.py": "new", "3student_503_9003_a-1.c": "main(){old}", "3student_503_9004_a-2.c": "main(){new}",
	}
	wantLines(t, imported(t, newContest(t, ""), download.writeZip(t), canvasSheet),
		"student-1 new <71> it has main.py twice...", "student-3 new <73> it has a.c twice...", "nothing <72>", "student-1: main.py=new", "student-3: a.c=main(){new}")
}

func TestAHandInGoesToNobodyWithAShorterName(t *testing.T) {
	wantLines(t, imported(t, newContest(t, ""), files{"Other Student 1_109_assignsubmission_file/a.c": "a"}.writeZip(t), "Identifier,Full name\nParticipant 1,Student 1\n"),
		"other-student-1 new <Other Student 1> the roster has nobody...", "nothing <Student 1>", "other-student-1: a.c=a")
	wantLines(t, imported(t, newContest(t, ""), files{"other-s1/a.c": "a", "s2/a.c": "b"}.write(t), "name,login\nStudent 1,s1\nStudent 2,s2\n"),
		"student-1 new <s1> the folder other-s1 is taken for that of s1...", "student-2 new <s2>", "student-1: a.c=a", "student-2: a.c=b")
}

func TestClonesCountWithTheirLastCommitInTime(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git: it makes the clones")
	}
	dir := files{"sheet1-s1/a.c": "", "0072/a.c": "2", "999999/a.c": "9", "README.md": ""}.write(t)
	for _, at := range []string{"2024-03-13T12:00:00Z", "2024-03-20T12:00:00Z"} {
		if err := os.WriteFile(filepath.Join(dir, "sheet1-s1", "a.c"), []byte(at[:10]), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, args := range []string{"init -q", "add .", "-c user.name=Student -c user.email=s1@example.org -c commit.gpgsign=false commit -qm work"} {
			git := exec.Command("git", strings.Fields(args)...)
			git.Dir, git.Env = filepath.Join(dir, "sheet1-s1"), append(os.Environ(), "GIT_COMMITTER_DATE="+at)
			if said, err := git.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, said)
			}
		}
	}
	wantLines(t, imported(t, newContest(t, ""), dir, "id,name,login\n71,Student 1,s1\n72,Student 2,\n"),
		"student-2 new <72>", "entry-1 new <999999> the roster has nobody...", "student-1 new too late <71> the commit...",
		"entry-1: a.c=9", "student-1: a.c=2024-03-13", "student-2: a.c=2")
}

func FuzzLayouts(f *testing.F) {
	f.Add("A_1_assignsubmission_file_/a.c", "a_LATE_1_2_a-1.c")
	f.Add("x/Abgaben/Team 1/A_B_c_1/a.c", "x/Abgaben/A__c_2/")
	f.Add("_assignsubmission_a", "0")
	f.Fuzz(func(t *testing.T, first, second string) {
		d := download{items: []item{{name: first}, {name: second}}}
		d.split()
		for _, h := range d.handIns {
			if name := d.ownerOf(h, &People{}).entryName(); strings.ContainsAny(name, "@/\\.") || name == "" {
				t.Errorf("the entry name %q", name)
			}
		}
	})
}

// BenchmarkImport takes in a Moodle download of 150 zipped projects with 12 files each.
func BenchmarkImport(b *testing.B) {
	download, sheet := files{}, "Identifier,Full name,Email address,Grade,Last modified (submission)\n"
	for student := range 150 {
		project := files{}
		for file := range 12 {
			project[fmt.Sprintf("project/part%d.cpp", file)] = strings.Repeat(fmt.Sprintln("// line of", student, file), 200)
		}
		download[fmt.Sprintf("Student %d_%[1]d_assignsubmission_file/project.zip", student)] = project.zip()
		sheet += fmt.Sprintf("Participant %d,Student %[1]d,s%[1]d@example.org,,2024-03-13 10:15\n", student)
	}
	path := download.writeZip(b)
	for b.Loop() {
		result, err := Import(b.Context(), ImportOptions{Contest: newContest(b, ""), Path: path, Roster: mustRoster(b, sheet), Now: time.Now(), Meter: human.Silent})
		if err != nil || len(result.Rows) != 150 || result.Rows[149].Change != New {
			b.Fatal(err, result.Rows)
		}
	}
}
