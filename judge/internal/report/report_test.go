package report

import (
	"bytes"
	"encoding/csv"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/podium/podium/judge/internal/report/sample"
	"github.com/podium/podium/judge/results"
)

func TestNoFormatLetsAControlCharacterThrough(t *testing.T) {
	acts := func(r rune) bool { return r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	for _, format := range Formats {
		if text := written(t, format, sample.Hostile(), Options{}); strings.ContainsFunc(text, acts) || strings.Contains(text, "\n# heading") {
			t.Errorf("%s lets one through:\n%q", format, text)
		}
	}
}

func TestJSONReadsBack(t *testing.T) {
	round := sample.Round()
	round.Title = "\u009b \u202e <ü>"
	got, err := results.Read(strings.NewReader(written(t, "json", round, Options{})))
	if err != nil || !reflect.DeepEqual(got, round) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	var out bytes.Buffer
	if err := Write(&out, "pdf", sample.Round(), Options{}); err == nil || !strings.Contains(err.Error(), "markdown") || out.Len() > 0 {
		t.Errorf("got %v and %q", err, out.String())
	}
}

func TestFilesAreTheSameEachTimeAndStayInTheirFolder(t *testing.T) {
	files := published(t, sample.Hostile())
	if !reflect.DeepEqual(files, published(t, sample.Hostile())) || len(files) != 4 {
		t.Errorf("two sets of %d files differ", len(files))
	}
	for name := range files {
		if !regexp.MustCompile(`^\w[\w~-]*\.[a-z]+$`).MatchString(name) {
			t.Errorf("a file is named %q", name)
		}
	}
}

func TestColourChangesNothingButColour(t *testing.T) {
	coloured := written(t, "table", sample.Round(), Options{Color: true, Width: 100})
	stripped := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, "")
	if want := written(t, "table", sample.Round(), Options{Width: 100}); stripped != want || stripped == coloured {
		t.Errorf("got\n%s\nwant\n%s", stripped, want)
	}
}

func TestTableLinesUpAnyText(t *testing.T) {
	var out bytes.Buffer
	rows := [][]string{{"Größe", "1.5 ms"}, {"位棋盘", "120 ms"}, {"u\u0308\n", "7 s"}, {"short"}}
	if err := WriteTable(&out, []string{"entry_name", "Time"}, rows); err != nil {
		t.Fatal(err)
	}
	want := "entry_name    Time\n──────────  ──────\nGröße       1.5 ms\n位棋盘      120 ms\nu\u0308\\n            7 s\nshort\n"
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", out.String(), want)
	}
}

func TestSheetKeepsTextAsTextAndNumbersAsNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", " =1": "' =1", "\t=1": `\t=1`, "a;=1": "a;'=1",
		"007": "'007", "1e5": "'1e5", "3-4": "'3-4", "-101": "-101", "0.25": "0.25", "0": "0",
		`a,"b"`: `a,"b"`, "two\nlines": `two\nlines`, "Größe": "Größe", "off-by-one": "off-by-one",
	} {
		var out bytes.Buffer
		if err := WriteCSV(&out, [][]string{{text, "x"}}); err != nil {
			t.Fatal(err)
		}
		body, marked := strings.CutPrefix(out.String(), "\xef\xbb\xbf")
		row, err := csv.NewReader(strings.NewReader(body)).Read()
		if err != nil || !marked || !strings.HasSuffix(body, "\r\n") || !slices.Equal(row, []string{want, "x"}) {
			t.Errorf("%q became %q (%v), want %q", text, out.String(), err, want)
		}
	}
}

func TestCSVOfARoundHasARowForEachStanding(t *testing.T) {
	round := sample.Round()
	round.Contests = round.Contests[1:]
	rows, err := csv.NewReader(strings.NewReader(written(t, "csv", round, Options{}))).ReadAll()
	if err != nil || len(rows) != 8 || rows[0][0] != "contest" {
		t.Fatalf("got %q, %v", rows, err)
	}
	corn := slices.Index(rows[0], "corn")
	if got := []string{rows[1][corn], rows[4][2], rows[4][corn]}; !slices.Equal(got, []string{"", "planner", "3567"}) {
		t.Errorf("got %q", got)
	}
}

func TestSplice(t *testing.T) {
	round := sample.Hostile()
	round.Contests = append(round.Contests, sample.Round().Contests[2])
	for name, newline := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		before := strings.ReplaceAll("\ufeff# Gr\xf6\xdfe  \n```\n"+beginMarker+"\n```\n"+beginMarker+" \n", "\n", newline)
		after := endMarker + "\nlast line without an end"
		got, err := Splice([]byte(before+"old\n"+after), round, "../results/round 1")
		if err != nil {
			t.Fatal(err)
		}
		section, kept := strings.CutPrefix(string(got), before)
		section, keptEnd := strings.CutSuffix(section, after)
		if !kept || !keptEnd || strings.Count(section, "\n") != strings.Count(section, newline) || strings.HasPrefix(section, "old") {
			t.Errorf("%s: got %q", name, got)
		}
		if !strings.Contains(section, "(../results/round%201/harvest.svg)") || !slices.Contains(rendered(t, []byte(section))["td"], "planner") {
			t.Errorf("%s: the section is\n%s", name, section)
		}
		if again, err := Splice(got, round, "../results/round 1"); err != nil || !bytes.Equal(again, got) {
			t.Errorf("%s: a second time changes the file (%v)", name, err)
		}
	}
}

func TestSpliceSaysWhatIsWrongWithTheMarkers(t *testing.T) {
	for file, want := range map[string]string{
		"# Contest\n":                           "add a line " + beginMarker,
		beginMarker + "\ntext\n":                "has no end",
		"\n" + endMarker + "\n" + beginMarker:   "2: this marker",
		beginMarker + "\n" + beginMarker + "\n": "2: this marker",
		"\xff\xfe#\x00":                         "UTF-16",
	} {
		if _, err := Splice([]byte(file), sample.Round(), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func FuzzSplice(f *testing.F) {
	f.Add([]byte("a\r\n" + beginMarker + "\r\nb\r\n" + endMarker))
	f.Add([]byte("~~~\n" + endMarker + "\n~~~\n" + beginMarker + "\n```\n```\n" + endMarker + "\n"))
	round := sample.Large(2, 2)
	f.Fuzz(func(t *testing.T, file []byte) {
		once, err := Splice(file, round, "")
		if err != nil {
			return
		}
		if twice, err := Splice(once, round, ""); err != nil || !bytes.Equal(once, twice) || !bytes.Contains(once, []byte(Title(round))) {
			t.Errorf("%q became %q, then %q (%v)", file, once, twice, err)
		}
	})
}
