package hamster

import (
	"errors"
	"strings"
	"testing"

	"github.com/podium/podium/reference/text"
)

const mouseMaze = `o---o---o---o
|   | G     |
o   o---o   o
|         S |
o---o---o---o
`

func TestImport(t *testing.T) {
	for name, test := range map[string]struct {
		file    string
		home    Place
		heading Heading
	}{
		"clean":        {mouseMaze, Place{0, 2, 1}, North},
		"with a title": {"Final of 1987\r\n\r\n" + strings.ReplaceAll(mouseMaze, "\n", " \r\n") + "\r\nBest time: 9 s", Place{0, 2, 1}, North},
		"no start":     {strings.NewReplacer("S", " ", "o   o---o", "o---o---o").Replace(mouseMaze), Place{0, 0, 1}, East},
	} {
		m, err := Import("mouse.txt", []byte(test.file), 1)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if goal := (Place{0, 1, 0}); m.Home != test.home || m.Heading != test.heading || m.Corn[goal].Total() == 0 || !m.Wall(goal, West) || m.Wall(goal, East) {
			t.Errorf("%s is imported as\n%s", name, m.Format())
		}
	}
}

func TestImportGivesTheSameCornEverywhere(t *testing.T) {
	m, err := Import("mouse.txt", NewFloor(0, 0, 16, 16).appendDrawing(nil), 7)
	if want := "a66b2626a6b5b352"; err != nil || digest(m) != want {
		t.Errorf("got %s (%v), want %s", digest(m), err, want)
	}
}

func TestImportNamesTheFault(t *testing.T) {
	for want, file := range map[string]string{
		"mouse.txt: there is no drawing":           "16 16\n",
		"mouse.txt:4: this is a second start":      strings.Replace(mouseMaze, "G", "S", 1),
		"mouse.txt:2: column 7 of the drawing":     strings.Replace(mouseMaze, "G", "X", 1),
		`mouse.txt:6: "second" stands between the`: mouseMaze + "second\n" + mouseMaze,
	} {
		if _, err := Import("mouse.txt", []byte(file), 1); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add([]byte(mouseMaze))
	f.Add([]byte("title\n+---+\n|SG |\n+---+"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Import("mouse.txt", data, 1)
		if err == nil {
			mustParse(t, string(m.Format()))
		} else if !errors.As(err, new(*text.Error)) {
			t.Fatalf("%v names no file", err)
		}
	})
}
