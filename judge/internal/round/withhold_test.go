package round

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

func eventWith(t *testing.T, publish config.Publish) *config.Event {
	t.Helper()
	return &config.Event{Dir: t.TempDir(), Publish: publish}
}

func roundOf(standings ...results.Standing) *Round {
	contest := &Contest{Results: results.Contest{Name: "c", Late: []results.Late{{Entry: "student-late"}}, PassMark: &results.PassMark{Rule: "beat the entry student-one"}}}
	contest.Input.PassMark.Entry = "student-one"
	for _, standing := range standings {
		entry := rank.Entry{Standing: standing}
		if standing.Status == results.Ranked {
			entry.Attempts = []rank.Attempt{{Runs: []results.Run{{Verdict: results.OK, Score: 1}}}}
		}
		contest.Entries, contest.Input.Entries = append(contest.Entries, Entry{Name: standing.Entry}), append(contest.Input.Entries, entry)
	}
	contest.Input.Fill(&contest.Results)
	r := &Round{Name: "r", Contests: []*Contest{contest}}
	r.Overall = Overall(results.BySum, r.Contests)
	return r
}

func TestWithheldAuthorsShowNowhere(t *testing.T) {
	const finding = "src/StudentTwo.go:12: keeps state in studentTable"
	stored := roundOf(
		results.Standing{Entry: "student-one", Name: "Quick Sweep", Authors: []string{"Student 1"}, Status: results.Ranked},
		results.Standing{Entry: "two", Name: "By STUDENT 2", Status: results.Disqualified, Reason: "breaks a source rule: " + finding, Notes: []string{finding}},
		results.Standing{Entry: "three", Status: results.Disqualified, Reason: "copied from student-one (Student 1) at 23:59"},
		results.Standing{Entry: "five", Name: "TheStudentBot", Authors: []string{"Student 5"}, Status: results.Ranked},
		results.Standing{Entry: "six", Name: "学生六队", Authors: []string{"学生六"}, Status: results.Disqualified, Reason: "学生六抄袭, as did student-late"},
		results.Standing{Entry: "four", Status: results.BuildError, Reason: "class StudentFour is public"},
	)
	before, event := store.HashOf(stored), eventWith(t, config.Publish{Passed: true})
	public, err := stored.Public(event)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal([]any{public.Results(), public.Contests[0].Input})
	if err != nil || strings.Contains(strings.ToLower(string(data)), "student") || strings.Contains(string(data), "学生") {
		t.Errorf("a name is published: %s, %v", data, err)
	}
	names, err := NewPseudonyms(event)
	for _, want := range []string{`"name":"Quick Sweep"`, "copied from " + names.Of("Student-One") + " ([name] 1) at 23:59", "beat the entry " + names.Of("student-one")} {
		if err != nil || !strings.Contains(string(data), want) {
			t.Errorf("%s is missing from %s, %v", want, data, err)
		}
	}
	if other, err := NewPseudonyms(eventWith(t, config.Publish{})); err != nil || other.Of("two") == names.Of("two") {
		t.Errorf("two events give one pseudonym: %v", err)
	}
	if !public.Contests[0].Entries[0].NamedIn([]byte("/home/student/x")) || stored.Contests[0].Entries[0].NamedIn([]byte("Student 1")) {
		t.Error("output that names an author is withheld if and only if the authors are")
	}
	if store.HashOf(stored) != before {
		t.Error("the stored round was changed")
	}
}

func TestWhoMaySeeWhat(t *testing.T) {
	// Each string has the viewers who may see a public item, a hidden one, and a hidden one once it is revealed.
	for item, want := range map[Item]string{Replay: "EOG G EOG", Log: "OG G G", BuildLog: "OG G G", Sources: "OG OG EOG"} {
		var got []string
		for _, c := range []struct{ hidden, revealed bool }{{false, false}, {true, false}, {true, true}} {
			viewers := ""
			for viewer, letter := range "EOG" {
				if (&Round{Revealed: c.revealed}).MaySee(Viewer(viewer), item, &Contest{PublishSources: true}, c.hidden) {
					viewers += string(letter)
				}
			}
			got = append(got, viewers)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("item %d: got %q, want %q", item, got, want)
		}
	}
}
