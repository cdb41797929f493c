package hamster

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/podium/podium/reference/text"
)

func TestParseTakesFilesAsPeopleSaveThem(t *testing.T) {
	clean := exampleFile(t)
	replace := func(old, with string) string { return strings.ReplaceAll(clean, old, with) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	drawings, statements, _ := strings.Cut(strings.TrimPrefix(clean, "maze 1\n"), "home")
	for name, file := range map[string]string{
		"clean":               clean,
		"CRLF":                replace("\n", "\r\n"),
		"BOM":                 "\uFEFF" + clean,
		"UTF-16":              utf16,
		"Latin-1 comment":     "# gr\xf6\xdfer\n" + clean,
		"no final newline":    strings.TrimSpace(clean),
		"trailing spaces":     replace("\n", " \t\n"),
		"empty lines":         replace("\n", "\n\n"),
		"indented":            replace("\n", "\n  "),
		"title":               "Home sweet home\nMaze 7\nFloor plan\n+ more\n\n" + clean,
		"title like a header": "Maze 1\n======\n" + clean,
		"title like corn":     "Corn 2027 final\n" + clean,
		"semicolons":          replace("corn 0 0 -1 3 8", "corn;0;0;-1;3;8;"),
		"tabs":                replace("floor 5 5", "floor\t5\t5"),
		"upper case":          strings.ToUpper(replace("+", "o")),
		"o posts":             replace("+", "o"),
		"heading as a word":   replace("-1 E", "-1 east"),
		"comment after":       replace("3 8", "3 8 # a pile"),
		"a pile in two":       replace("3 8", "3 5\ncorn 0 0 -1 3 3\ncorn 0 0 0 1 0"),
		"floors at the end":   "maze 1\nhome" + statements + drawings,
		"beamer turned over":  replace("0 1 0 1 5 5", "1 5 5 0 1 0"),
	} {
		m, err := Parse("a.maze", []byte(file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if m.Comments = nil; string(m.Format()) != clean {
			t.Errorf("%s is read as\n%s", name, m.Format())
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	clean := exampleFile(t)
	replace := func(old, with string) string { return strings.Replace(clean, old, with, 1) }
	const cell = "+---+\n|   |\n+---+\n"
	wide := strings.Repeat("+---", MaxSide) + "+\n"
	for want, file := range map[string]string{
		"a.maze: a maze file must start with":                              "",
		"a.maze:1: a maze file must start with":                            replace("maze 1\n", ""),
		"a.maze:1: a drawing needs the lines":                              cell,
		"a.maze:1: this is maze format 2":                                  replace("maze 1", "maze 2"),
		"a.maze: the maze has no floor":                                    "maze 1",
		"a.maze: the maze has no home":                                     replace("home 0 -1 -1 E", ""),
		"a.maze:16: a file holds one maze":                                 clean + clean,
		"a.maze:16: a maze has one home, and line 12":                      clean + "home 0 0 0 N",
		`a.maze:2: "flor" is not a statement`:                              replace("floor", "flor"),
		`a.maze:2: "korn" is not a statement`:                              replace("floor", "korn 0 0 0 1 1\nfloor"),
		"a.maze:2: a maze file must start with":                            "Title\ncorn 0 0 0 1 1\n" + clean,
		`a.maze:13: "korn" is not a statement`:                             replace("corn", "korn"),
		"a.maze:13: this line has 4 values after corn":                     replace("3 8", "3"),
		`a.maze:13: "8.5" is not a whole number`:                           replace("3 8", "3 8.5"),
		"a.maze:13: a grain's size is 1 to 7, not 8":                       replace("3 8", "8 3"),
		"a.maze:13: a field holds from 0 to 1000000":                       replace("3 8", "3 -1"),
		"a.maze:14: a field holds from 0 to 1000000":                       replace("3 8", "3 8\ncorn 0 0 -1 3 999999"),
		`a.maze:12: the heading "O" is not`:                                replace("-1 E", "-1 O"),
		"a.maze:12: home at 2 -1 -1 is on no floor":                        replace("home 0", "home 2"),
		"a.maze:15: beamer at 1 3 9 is outside floor 1 (x 5..6, y 5..5)":   replace("1 5 5", "1 3 9"),
		"a.maze:15: both ends of this beamer":                              replace("1 5 5", "0 1 0"),
		"a.maze:16: the field 1 5 5 has a beamer already":                  clean + "beamer 1 5 5 0 1 0",
		"a.maze:16: this floor has no drawing":                             clean + "floor 0 0",
		"a.maze:16: a drawing needs the lines":                             clean + cell,
		"a.maze:4: this row is 9 characters long, but the top one":         replace("|           |", "|       |"),
		"a.maze:4: a tab in a drawing":                                     replace("|           |", "|\t    |"),
		"a.maze:4: column 3 of the drawing has 'H' where an empty field":   replace("|           |", "| H         |"),
		"a.maze:5: column 7 of the drawing has ' ' where a wall ---":       replace("+   +---+", "+   +- -+"),
		"a.maze:3: the wall around the floor has a gap":                    replace("+---+---+---+", "+---+   +---+"),
		"a.maze:10: the drawing ends here without its bottom wall":         replace("+---+---+\nhome", "home"),
		"a.maze:2: a floor's X and Y must be from":                         replace("floor -1", "floor -1000001"),
		"a.maze:3: a floor may be at most 10000":                           "maze 1\nfloor 0 0\n+---" + wide,
		"a.maze:4002: a maze may have at most 1000 floors":                 "maze 1\n" + strings.Repeat("floor 0 0\n"+cell, maxFloors+1),
		"a.maze:804: a maze may have at most 4000000 fields":               "maze 1\nfloor 0 0\n" + strings.Repeat(wide+strings.Repeat("|   ", MaxSide)+"|\n", 401),
		"a.maze:1000001: a maze may have at most 1000000 lines with corn,": strings.Repeat("#\n", maxStatements+1),
	} {
		_, err := Parse("a.maze", []byte(file))
		if !errors.As(err, new(*text.Error)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestFormatKeepsCommentsWithTheirStatements(t *testing.T) {
	file := strings.NewReplacer("maze 1", "# title\nmaze 1", "floor 5", "# upstairs\nfloor 5", "corn 1", "# far\ncorn 1", "beamer", "# lift\nbeamer").
		Replace(exampleFile(t)) + "# the end\n"
	m := mustParse(t, file)
	edited := m.Clone()
	delete(edited.Corn, Place{1, 6, 5})
	edited.Floors[0].SetWall(0, -1, East, true)
	if got := string(edited.Format()); !strings.HasSuffix(got, "1 5 5\n# far\n# the end\n") || !strings.Contains(got, "-1\n+---+---+---+\n|       |   |") {
		t.Errorf("the edited maze is\n%s", got)
	}
	if got := string(m.Format()); got != file {
		t.Errorf("got\n%s\nwant\n%s", got, file)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(exampleFile(f)))
	f.Add([]byte("Title\r\nMAZE 1\r\nfloor;0;0 # x\r\no---o\r\n|   |\r\no---o\r\nhome 0 0 0 north"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse("a.maze", data)
		if err != nil {
			if !errors.As(err, new(*text.Error)) {
				t.Fatalf("%v names no file", err)
			}
			return
		}
		again := mustParse(t, string(m.Format()))
		if len(again.Comments) != len(m.Comments) {
			t.Fatalf("%d of %d comments are left", len(again.Comments), len(m.Comments))
		}
		m.Comments, again.Comments = nil, nil
		if !bytes.Equal(again.Format(), m.Format()) {
			t.Fatalf("\n%s\nis read back as\n%s", m.Format(), again.Format())
		}
		if idle := NewRun(m).Score(false).Points(); mustBound(t, m) < idle {
			t.Fatalf("doing nothing scores %d, above the bound", idle)
		}
	})
}

// BenchmarkLargeMazes shows that the time for each field stays the same as mazes grow.
func BenchmarkLargeMazes(b *testing.B) {
	for _, o := range []Options{{Width: 1000, Height: 20, Floors: 1}, {Width: 1000, Height: 200, Floors: 1}, {Width: 1000, Height: 1000, Floors: 1}, {Width: 100, Height: 100, Floors: 100}} {
		o.Corn, o.Style = defaultCorn, Loops
		m := mustGenerate(b, 1, o)
		file := string(m.Format())
		for _, job := range []struct {
			name string
			do   func()
		}{{"generate", func() { mustGenerate(b, 1, o) }}, {"parse", func() { mustParse(b, file) }}, {"bound", func() { mustBound(b, m) }}} {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", o.Width, o.Height, o.Floors, job.name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					job.do()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*o.Width*o.Height*o.Floors), "ns/field")
			})
		}
	}
}
