package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/reference/text"
)

func fixture(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/format-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustParse(t *testing.T, data []byte) *Event {
	t.Helper()
	event, err := Parse(games.All, "contests.yaml", data)
	if err != nil {
		t.Fatal(err)
	}
	return event
}

// digest lists what the fixture sets, as plain values.
func digest(e *Event) []any {
	speed, maze := e.Contests[0], e.Contests[1]
	return []any{
		e.Title, e.Round, e.Sandbox, e.Publish, speed.GameName, speed.Deadline.End.UTC().Format(time.DateTime),
		speed.Limits, speed.SourceRules, speed.Timing.Budget, speed.Hidden[1].Count, speed.Hidden[1].Recipe, speed.Public != nil,
		speed.Override("Off-By-One").Expect, speed.Override("copycat").Disqualified, speed.Override("tutor").Deadline.End.UTC().Format(time.DateTime),
		maze.Limits.Step, maze.Limits.Time, *maze.PassMark.Score, maze.PassMark.Reference, maze.Require, maze.Public == nil,
	}
}

func TestFormat1InEveryWayToSaveIt(t *testing.T) {
	want := []any{
		"Wintermünster", "week-3", sandbox.Full, Publish{Passed: true}, "sokoslide", "2027-03-03 23:00:00",
		game.Limits{Time: 1500 * time.Millisecond, Wall: 4 * time.Second, Startup: 2 * time.Second, Memory: 512 << 20, Output: 8 << 20, Stack: 2 << 20},
		Enforce, time.Minute, 40, "max-moves=30 min-moves=10", true,
		Expectation("wrong-answer"), "keeps a table", "2027-03-05 23:00:00",
		3 * time.Minute, time.Duration(0), 1200.0, false, []string{"*.pdf"}, true,
	}
	clean := string(fixture(t))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, saved := range map[string]string{
		"clean": clean, "Latin-1 comment": "# M\xfcnster\n" + clean, "UTF-16": wide, "BOM": "\uFEFF" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"trailing space":   strings.ReplaceAll(clean, "\n", " \t\n\n"),
		"no final newline": strings.TrimSpace(clean),
		"title":            "Our winter contest\n\n" + clean,
		"upper case":       strings.NewReplacer("limits", "LIMITS", "enforce", "Enforce", "game: sokoslide", "Game: Sokoslide").Replace(clean),
	} {
		if got := digest(mustParse(t, []byte(saved))); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	const in = "contests:\n  sokoslide:\n    "
	for _, c := range []struct{ file, want string }{
		{"", "contests.yaml: there is no contest"},
		{"round: a\ntitle: M\xfcnster", ":2: this line is not in UTF-8"},
		{"titel: x", `:1: unknown key "titel"; did you mean "title"?`},
		{"sandbox full\ncontests: {hashi: {}}", ":2: not valid YAML"},
		{"sandbox: landlok", `:1: sandbox: "landlok" is not valid; did you mean "landlock"?`},
		{"round: ../up", ":1: round: \"../up\" cannot be the name of a folder"},
		{"format: 2", ":1: format: this podium reads format 1"},
		{"contests: [hashi]", ":1: contests: expected keys with values (key: value), found a list"},
		{"contests: {hashi: {}}\n---\ntitle: x", ":2: a second document starts here"},
		{"contests:\n\thashi: {}", ":2: this line is indented with a tab"},
		{"contests:\n  hashi: {}\n  hashi: {}", `:3: the key "hashi" is already on line 2`},
		{"contests:\n  hamstr: {}", `:2: the contest "hamstr" has no key ` + "`game`"},
		{"contests:\n  a:\n    game: hasi", `:3: game: there is no game "hasi"; did you mean "hashi"?`},
		{"a: &a [*a]", ":1: the values nest too deeply"},
		{in + "hiden: []", `:3: unknown key "hiden"; did you mean "hidden"?`},
		{in + "limits: {time: 5}", `:3: time: "5" has no unit; write a duration like 90s`},
		{in + "limits: {memory: 512}", `:3: memory: "512" has no unit`},
		{in + "limits: {step: 1s}", `:3: "step" is not a limit of sokoslide`},
		{in + "hidden: [{generate: {count: 1.9}}]", `:3: count: expected a whole number, found "1.9"`},
		{in + "hidden: [{generate: {}}]", ":3: hidden: generate needs a count"},
		{in + "hidden: [{generate: {count: 1, min-move: 3}}]", `:3: unknown key "min-move"; did you mean "min-moves"?`},
		{in + "kinds: [plugins]", `:3: kinds: "plugins" is not valid; did you mean "plugin"?`},
		{in + "own-build: maybe", ":3: own-build: expected true or false"},
		{in + "max-team: -1", ":3: max-team: the number \"-1\" is out of range"},
		{in + "deadline: 03/04/2027", ":3: deadline: \"03/04/2027\" could be day first or month first"},
		{in + "pass-mark: reference", ":3: pass-mark: sokoslide has no reference entry"},
		{in + "pass-mark: {entry: tutor}", ":3: pass-mark: all ranked entries of sokoslide have the same score"},
		{in + "pass-mark: {public: all}\n    public: []", ":3: pass-mark: sokoslide has no public levels"},
		{in + "pass-mark: 100", ":3: pass-mark: expected one of"},
		{in + "entry-defaults: {redy: true}", `:3: unknown key "redy"; did you mean "ready"?`},
		{in + "entries: {a: {expect: wrong}}", `:3: expect: "wrong" is not valid`},
		{in + "entries: {a: {out-of-competition}}", ":3: out-of-competition: the value is missing; write `out-of-competition: true` or"},
		{in + "entries: {a: {disqualified: false}}", ":3: disqualified: give the reason"},
		{in + "entries:\n      a:\n        disqualified: #1 copied", ":5: disqualified: give the reason"},
		{in + "require: a.pdf, b.txt", ":3: require: \"a.pdf, b.txt\" could be one value or several"},
		{in + "pass-mark: {score: 3.000}", ":3: score: \"3.000\" could be a fraction or thousands"},
	} {
		_, err := Parse(games.All, "contests.yaml", []byte(c.file))
		if !errors.As(err, new(*text.Error)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q:\n got %v\nwant %s", c.file, err, c.want)
		}
	}
}

func TestAnchorsAndMerges(t *testing.T) {
	event := mustParse(t, []byte("contests:\n  a: &base {game: hashi, limits: {time: 3s}, max-team: 2}\n  b: {<<: *base, max-team: 4}"))
	if b := event.Contests[1]; b.GameName != "hashi" || b.Limits.Time != 3*time.Second || b.MaxTeam != 4 {
		t.Errorf("got %+v", b)
	}
}

func TestAnExtensionIsInTheZoneOfTheDeadline(t *testing.T) {
	contest := mustParse(t, []byte("contests: {hashi: {deadline: 2027-03-03 23:59 +05:17, entries: {ill: {deadline: 2027-03-05}}}}")).Contests[0]
	if extension := contest.DeadlineOf("ill").End.Sub(contest.Deadline.End); extension != 48*time.Hour {
		t.Errorf("got %v", extension)
	}
}

func TestEntryKeysAreLayered(t *testing.T) {
	contest := mustParse(t, []byte(`contests:
  sokoslide:
    entry-defaults: {name: default, build: make, run: ./default}
    entries: {ruled: {run: ./ruled, out-of-competition: true}}`)).Contests[0]
	entry, err := contest.Entry("ruled", EntryFile, []byte("name: own\nrun: ./own\nauthors: solo"))
	if got := []string{entry.Name, entry.Settings.Build, entry.Settings.Run, entry.Authors[0]}; err != nil || !slices.Equal(got, []string{"own", "make", "./ruled", "solo"}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := contest.Entry("other", EntryFile, []byte("\nout-of-competition: false")); err == nil || !strings.HasPrefix(err.Error(), "entry.yaml:2: unknown key") {
		t.Errorf("an entrant set an override: %v", err)
	}
	if err := contest.CheckEntries([]string{"rules"}); err == nil || !strings.Contains(err.Error(), `:4: sokoslide has no entry "ruled"; did you mean "rules"?`) {
		t.Errorf("an override on no entry: %v", err)
	}
}

func TestAuthorsSurviveAMistakeAndMayShareALine(t *testing.T) {
	contest, err := Default(games.All, "hashi")
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"[first, second]": "first|second", "Author, First": "Author, First", "Author, First; Author, Second": "Author, First|Author, Second",
		"First Author, Second Author and third": "First Author|Second Author|third", "a, b, c": "a|b|c",
	} {
		entry, err := contest.Entry("e", EntryFile, []byte("typo: 1\nauthors: "+line))
		if got := strings.Join(entry.Authors, "|"); got != want || err == nil {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}

func TestSourceFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Prüfung [2027]")
	for _, name := range []string{"a.txt", "B.TXT", "deep/c.txt", "README.txt", ".DS_Store", "a.txt~", "._a.txt", "notes.pdf"} {
		path := filepath.Join(dir, "my levels", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string]string{
		"my levels/": "B.TXT a.txt c.txt", "my levels/*.txt": "B.TXT a.txt", `my levels\a.txt`: "a.txt", "../*/my levels/d*": "c.txt",
		"my levels/*.xy": "there is no level file", "my level/a.txt": `my levels"?`, "my levels/**/*.txt": "name the folder itself",
	} {
		files, err := Source{dir: dir, pattern: pattern, extensions: []string{".txt"}}.Files()
		for i, file := range files {
			files[i] = filepath.Base(file)
		}
		if got := strings.Join(files, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %q", pattern, got, err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(fixture(f))
	f.Add([]byte("name: x\nauthors: [a, b]\nanswer: out\nunsolvable: {exit: 1}"))
	f.Add([]byte("contests: {a: &x {game: hashi, inputs: [xy]}, b: {<<: [*x], limits: {time: 1,5s}}}"))
	hashi, err := Default(games.All, "hashi")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, eventErr := Parse(games.All, "contests.yaml", data)
		_, entryErr := hashi.Entry("a", EntryFile, data)
		for _, err := range []error{eventErr, entryErr} {
			if err != nil && !errors.As(err, new(*text.Error)) {
				t.Errorf("an error without a place: %v", err)
			}
		}
	})
}

func TestAuthorsInOneLine(t *testing.T) {
	for line, want := range map[string]string{
		"Student One, nickname": "Student One|nickname", "Student One, Second": "Student One|Second", "first, second": "first|second",
		"Student, First Given": "Student, First Given?", "van der Student, First": "van der Student, First?", "First, Second": "First, Second?",
		"First, Second and Third": "First|Second|Third", "Student, A and Student, B": "Student, A|Student, B", "Student, A and Student 2": "Student, A|Student 2?",
		"Student 1\nStudent 2\n": "Student 1|Student 2", "Student 1 und Student 2 / Student 3 + Student 4": "Student 1|Student 2|Student 3|Student 4",
		"Student, A;": "Student, A", "": "",
		"Student, A; Student, B and Student 3": "Student, A|Student, B|Student 3", "A, B, C,": "A|B|C",
	} {
		authors, inDoubt := ParseAuthors(line)
		got := strings.Join(authors, "|")
		if inDoubt {
			got += "?"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
