package sokoslide

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/podium/podium/reference/text"
)

const twoLevels = corners + "3\n\n" + corners

// eachLine rewrites the lines of twoLevels that are not empty.
func eachLine(change func(string) string) string {
	lines := strings.Split(twoLevels, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = change(line)
		}
	}
	return strings.Join(lines, "\n")
}

func spreadOut(separator string) string {
	return eachLine(func(line string) string { return strings.Join(strings.Split(line, ""), separator) })
}

func savedForms(tb testing.TB) map[string]string {
	tb.Helper()
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoLevels)
	if err != nil {
		tb.Fatal(err)
	}
	return map[string]string{
		"clean":            twoLevels,
		"no empty line":    corners + "3\n" + corners,
		"no final newline": strings.TrimSpace(twoLevels),
		"CRLF":             strings.ReplaceAll(twoLevels, "\n", "\r\n"),
		"BOM":              "\uFEFF" + twoLevels,
		"UTF-16":           utf16,
		"double spacing":   "\n" + strings.ReplaceAll(twoLevels, "\n", "\n\n"),
		"indented":         eachLine(func(line string) string { return "\t " + line + "  " }),
		"quoted":           eachLine(func(line string) string { return `"` + line + `";;` }),
		"semicolons":       spreadOut(";"),
		"tabs":             spreadOut("\t"),
		"banners":          "######## Level 1 ########\n" + corners + "3\n######## Level 2 ########\n" + corners,
		"titles":           "# \xdcbung 1\n=====\n2027-03-03\n\n" + corners + "3\nLevel 2\n" + corners,
	}
}

func TestReadTakesFilesAsTheyAreSaved(t *testing.T) {
	for name, data := range savedForms(t) {
		records, err := Read("a.txt", []byte(data))
		if err != nil || len(records) != 2 || records[0].String()+"\n"+records[1].String() != twoLevels {
			t.Errorf("%s: %v, %v", name, records, err)
		}
	}
}

func TestReadNamesLineAndCause(t *testing.T) {
	const empty = "#..............#\n"
	edit := func(old, replacement string) string { return strings.Replace(corners, old, replacement, 1) }
	for data, want := range map[string]string{
		"":                                 "a.txt: no level found",
		"just a title\n":                   "a.txt: no level found",
		strings.Repeat("# ", longestLine):  "a.txt:1: this line is too long",
		edit("R", "x"):                     `a.txt:2: column 15 holds 'x'`,
		edit("R", "ö"):                     `a.txt:2: column 15 holds 'ö'`,
		edit("R", "."):                     `a.txt:1: the level has no 'R'`,
		edit("G", "R"):                     `a.txt:4: row 4, column 15 holds a second 'R'`,
		edit("R", "R."):                    "a.txt:2: this row has 17 cells",
		edit(".R", " R"):                   "a.txt:2: this row has 15 cells",
		edit("R#", "R."):                   "a.txt:2: row 2, column 16 is on the border",
		edit(empty, "################\n"):  "a.txt:2: row 2, column 2 is walled off",
		edit(empty, ""):                    "a.txt:1: the level that starts here has 15 of its 16 rows",
		edit(empty, "") + "3\n":            `a.txt:16: "3" stands where row 16`,
		edit(empty, "") + "\n" + corners:   "a.txt:18: a level starts here",
		edit(empty, empty+empty):           "a.txt:16: row 16, column 2 is on the border",
		"3\n" + corners:                    `a.txt:1: "3" belongs to no level`,
		corners + "3\n4\n":                 `a.txt:18: "4" belongs to no level`,
		corners + "\nNext\n3\n" + corners:  `a.txt:19: "3" belongs to no level`,
		corners + "l4\n" + corners:         `a.txt:17: "l4" is not an answer`,
		corners + "0\n":                    `a.txt:17: "0" is not an answer`,
		corners + "-3\n":                   `a.txt:17: "-3" is not an answer`,
		corners + "1,4\n":                  `a.txt:17: "1,4" is not an answer`,
		corners + "99999999999999999999\n": "is not an answer",
		corners + "\nthe end\n":            `a.txt:18: "the end" is neither`,
	} {
		_, err := Read("a.txt", []byte(data))
		if !errors.As(err, new(*text.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range savedForms(f) {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		records, err := Read("a.txt", data)
		if err != nil && !errors.As(err, new(*text.Error)) {
			t.Fatalf("the error %v has no place", err)
		}
		for _, record := range records {
			again, err := Read("a.txt", []byte(record.String()))
			if err != nil || len(again) != 1 || again[0].String() != record.String() {
				t.Fatalf("%v is read back as %v, %v", record, again, err)
			}
			if moves, err := Solve(t.Context(), record.Level); err == nil {
				play(t, record.Level, moves)
			} else if !errors.Is(err, ErrUnsolvable) {
				t.Fatal(err)
			}
		}
	})
}
