package course

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const (
	germanSheet = "\uFEFF" + `ID,"Vollständiger Name",ID-Nummer,E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Feedback als Kommentar"
Teilnehmer/in101,"Student 1",0071,s1@example.org,"Zur Bewertung abgegeben",,"24,00",Ja,"Mittwoch, 13. März 2024, 10:15","gut, ""sehr"" gut
weiter so"
Teilnehmer/in102,"Stüdent 2",0072,s2@example.org,"Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät","13,50","24,00",Ja,"Freitag, 15. März 2024, 02:00",
Teilnehmer/in103,"Student 3",0073,s3@example.org,"Keine Abgabe",,"24,00",Ja,-,
`
	canvasSheet = "Student,ID,SIS User ID,SIS Login ID,Section,Hashi (77),Quiz 1 (78)\r\n    Points Possible,,,,,50,10\r\n" +
		"\"1, Student\",501,71,s1@example.org,CS 1,,9\r\n\"2, Stüdent\",502,72,s2@example.org,CS 1,EX,9\r\n\"3, Student\",503,73,s3@example.org,CS 1,,\r\n"
)

func parseRoster(content string) (*Roster, error) {
	t, err := parseTable("roster.csv", []byte(content), personHeadings, "id,name")
	if err != nil {
		return nil, err
	}
	return rosterOf(t)
}

func mustRoster(t testing.TB, content string) *Roster {
	t.Helper()
	roster, err := parseRoster(content)
	if err != nil {
		t.Fatal(err)
	}
	return roster
}

func TestEveryFormOfARosterHasTheSamePeople(t *testing.T) {
	plain := "id,name,email\n71,Student 1,s1@example.org\n72,Stüdent 2,s2@example.org\n73,Student 3,s3@example.org"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	for name, content := range map[string]string{
		"plain": plain, "Moodle": germanSheet, "Canvas": canvasSheet, "UTF-16 with tabs": wide,
		"Canvas, with two names": strings.NewReplacer("Student,ID", "LastName,FirstName,ID", "Possible,", "Possible,,", `"`, "").Replace(canvasSheet),
		"rules and decimals":     strings.NewReplacer("email\n", "email\n---,---,---\n", "72,", "72.0,").Replace(plain),
		"old Mac":                strings.ReplaceAll(plain, "\n", "\r"),
		"decomposed":             strings.ReplaceAll(plain, "ü", "u\u0308"),
		"a title": "Course \"C++\";;;\r\n\r\nNAME; Vorname ;E-Mail;Matrikelnummer\r\n1;Student;s1@example.org;71\r\n;;;\r\n" +
			"2;Stüdent;s2@example.org;72\r\n3;Student;s3@example.org;73;\r\n",
	} {
		var got []string
		for _, p := range mustRoster(t, content).List {
			got = append(got, fmt.Sprint(idKey(p.ID()), " ", p.Name, " ", p.Email))
		}
		if want := []string{"71 Student 1 s1@example.org", "72 Stüdent 2 s2@example.org", "73 Student 3 s3@example.org"}; !slices.Equal(got, want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestBadRostersNameTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"":                                 "no line names the columns",
		"id,name\n":                        "nobody",
		"id,name\n1,A\n01,B\n":             `roster.csv:3: "01" is already on line 2`,
		"title\nid,name\n1,One, Student\n": "roster.csv:3: this row has 3 cells",
		"id,name\n1,\"A\n2,B\n":            "roster.csv:2: extraneous or missing",
		"id,name\n1,St\xfcdent\n":          "roster.csv:2: this line is not in UTF-8",
		"PK\x03\x04":                       "save the table as CSV",
	} {
		if _, err := parseRoster(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestMoodlesDates(t *testing.T) {
	want := time.Date(2024, 3, 13, 22, 15, 0, 0, time.UTC)
	for _, written := range []string{
		"Mittwoch, 13. März 2024, 22:15", "Wednesday, 13 March 2024, 10:15 PM", "Wednesday, March 13, 2024, 10:15\u202fPM",
		"13 Mar 2024 22:15", "March 13, 2024 at 10:15 pm", "13.03.2024 22:15", "2024-03-13T22:15:00Z",
	} {
		if got, err := parseTime(written, time.UTC); err != nil || !got.Start.Equal(want) {
			t.Errorf("%s: %v, %v", written, got.Start, err)
		}
	}
}

func TestAHandInInTheRepeatedHourHasTheEarlierTime(t *testing.T) {
	berlin, _ := time.LoadLocation("Europe/Berlin")
	if got, err := parseTime("Sonntag, 27. Oktober 2024, 02:30", berlin); err != nil || !got.Start.Equal(time.Date(2024, 10, 27, 0, 30, 0, 0, time.UTC)) {
		t.Error(got.Start, err)
	}
}

func TestFillingAColumnChangesNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator, end := rapid.SampledFrom([]string{",", ";", "\t"}).Draw(t, "separator"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		cell := rapid.SampledFrom([]string{"", `""`, "ü", "7", `"a,;""b"`, "\"two\r\nlines\""})
		head := "\uFEFFtitle" + end + strings.Join([]string{"id", "name", "grade", "note"}, separator)
		before, after, values := head, head, map[int]string{}
		for i := range rapid.IntRange(1, 5).Draw(t, "rows") {
			cells := append([]string{fmt.Sprint(i)}, rapid.SliceOfN(cell, 0, 3).Draw(t, "cells")...)
			before += end + strings.Join(cells, separator)
			if rapid.Bool().Draw(t, "changed") {
				cells = append(cells, make([]string, max(3-len(cells), 0))...)
				if values[i] = "9"; strings.HasPrefix(cells[2], `"`) {
					cells[2] = `"9"`
				} else {
					cells[2] = "9"
				}
			}
			after += end + strings.Join(cells, separator)
		}
		last := rapid.SampledFrom([]string{"", end, end + end}).Draw(t, "last")
		table, err := parseTable("a.csv", []byte(before+last), personHeadings, "")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := table.withColumn(2, values); err != nil || string(got) != after+last {
			t.Fatalf("got %q, want %q (%v)", got, after+last, err)
		}
	})
}

func FuzzRoster(f *testing.F) {
	f.Add(germanSheet)
	f.Add(canvasSheet)
	f.Add("id; name\r1; \r")
	f.Fuzz(func(t *testing.T, content string) {
		roster, err := parseRoster(content)
		if err != nil {
			return
		}
		filled, err := roster.table.withColumn(0, map[int]string{0: "9"})
		if err != nil {
			t.Fatal(err)
		}
		again, err := parseTable("a.csv", filled, personHeadings, "")
		if err != nil || again.rows[0].cells[0] != "9" || !slices.Equal(again.rows[0].cells[1:], roster.table.rows[0].cells[1:]) {
			t.Fatalf("%q became %q (%v)", content, filled, err)
		}
	})
}

// throughLibreOffice opens a CSV file in a German spreadsheet, and saves it with semicolons.
func throughLibreOffice(t *testing.T, content string) string {
	t.Helper()
	if _, err := exec.LookPath("soffice"); err != nil {
		t.Skip("needs soffice: it saves the worksheet as a lecturer would")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.csv"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	separator := map[bool]string{true: "59", false: "44"}[strings.Contains(content, ";")]
	command := exec.Command("soffice", "-env:UserInstallation=file://"+filepath.ToSlash(dir)+"/profile", "--headless",
		"--infilter=CSV:"+separator+",34,76,1,,1031", "--convert-to", "csv:Text - txt - csv (StarCalc):59,34,76,1,,1031", "--outdir", "out", "a.csv")
	command.Dir = dir
	said, err := command.CombinedOutput()
	saved, readErr := os.ReadFile(filepath.Join(dir, "out", "a.csv"))
	if err != nil || readErr != nil {
		t.Fatalf("%v, %v: %s", err, readErr, said)
	}
	return string(saved)
}
