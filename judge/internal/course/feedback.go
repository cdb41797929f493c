package course

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// Explanation shows a student how the points came about.
func (g Grade) Explanation() string {
	w := new(strings.Builder)
	width := len("total")
	for _, part := range g.Parts {
		width = max(width, len([]rune(part.Name)))
	}
	line := func(name, points, reason string) {
		fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("  %-*s  %14s  %s", width, name, points, human.SafeLine(reason)), " "))
	}
	outOf := func(points, maximum float64) string { return FormatPoints(points) + " of " + FormatPoints(maximum) }
	for _, part := range g.Parts {
		if part.Open != "" {
			line(part.Name, "? of "+FormatPoints(part.Maximum), "still open")
		} else {
			line(part.Name, outOf(part.Points, part.Maximum), part.Reason)
		}
	}
	if g.DaysLate > 0 {
		line("late", FormatPoints(0-g.Penalty), fmt.Sprintf("for %d started %s after the deadline", g.DaysLate, map[bool]string{true: "day", false: "days"}[g.DaysLate == 1]))
	}
	for _, mark := range g.Overrides {
		if slices.Contains([]string{config.TotalMark, config.LateMark, config.ExcusedMark}, mark.Part) {
			fmt.Fprintf(w, "  (%s)\n", human.SafeLine(mark.String()))
		}
	}
	switch {
	case g.Final() && g.Label != "":
		line("total", outOf(g.Points, g.Maximum), "grade "+g.Label)
	case g.Final():
		line("total", outOf(g.Points, g.Maximum), "")
	case !g.Excused:
		line("total", "? of "+FormatPoints(g.Maximum), "still open")
	}
	return w.String()
}

// HasPoints says that the contest gives points, by its key `grading` or by marks.
func (g *Grades) HasPoints() bool {
	return g.assignment.Contest.HasGrading() || len(g.Marks()) > 0
}

// Problem says why an entry's latest hand-in could not be read, without advice to the organizer, or is empty.
func (g *Grades) Problem(entry string) string {
	problem := cmp.Or(g.assignment.Book.record(entry), &Record{}).Problem
	if at := strings.LastIndex(problem, "; "); at > strings.LastIndex(problem, `"`) {
		return problem[:at]
	}
	return problem
}

// Of returns the grades of an entry's people.
func (g *Grades) Of(entry string) []Grade {
	return slices.DeleteFunc(slices.Clone(g.Rows), func(row Grade) bool { return row.Entry != entry })
}

// IDs lists the ids, logins and mail addresses of an entry's people, less those so short that they turn up in honest answers.
func (g *Grades) IDs(entry string) (ids []string) {
	const shortest = 5
	for _, row := range g.Of(entry) {
		ids = append(ids, idKey(row.Person.Number), row.Person.Email, row.Person.Login)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return len(id) < shortest })
}

// A FeedbackZip has a letter for each person, as Moodle or ILIAS takes them back.
type FeedbackZip struct {
	Data    []byte
	Letters int
	// Without names those who handed in, and whose folder in the platform is not known.
	Without []string
}

// FeedbackZip packs the files that a function gives for each person's grade.
func (g *Grades) FeedbackZip(letter func(Grade) (store.Tree, error)) (packed FeedbackZip, err error) {
	if platform := g.assignment.Book.Platform; platform != Moodle && platform != ILIAS && !slices.ContainsFunc(g.Rows, func(row Grade) bool { return g.folderOf(row) != "" }) {
		return packed, text.Errorf(g.Name, 0, "only Moodle and ILIAS take feedback back as a zip, and this contest was imported from neither; write the files with --out DIR")
	}
	place := func(folder, file string) string { return path.Join(folder, file) }
	if book := g.assignment.Book; book.Platform == ILIAS {
		if place = iliasFeedback; slices.ContainsFunc(book.Records, func(r Record) bool { return iliasTeam.MatchString(r.Label) }) {
			return packed, text.Errorf(g.Name, 0, "ILIAS takes no zip of feedback for an assignment with teams; write the files with --out DIR")
		}
	}
	files := map[string][]byte{}
	for _, row := range g.Rows {
		folder := g.folderOf(row)
		if folder == "" {
			if row.Entry != "" && row.person >= 0 {
				packed.Without = append(packed.Without, cmp.Or(row.Person.Label(), row.Entry))
			}
			continue
		}
		own, err := letter(row)
		if err != nil {
			return packed, err
		}
		for _, file := range own {
			name := place(folder, file.Path)
			files[name] = append(files[name], file.Data...) // a person in two teams gets both letters
		}
		packed.Letters++
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return packed, err
		}
	}
	err = archive.Close()
	packed.Data = out.Bytes()
	return packed, err
}

// folderOf returns where the platform expects a person's feedback, or "".
func (g *Grades) folderOf(row Grade) string {
	if row.Entry == "" || row.person < 0 {
		return ""
	}
	// Work that came another way goes back to the assignment whose worksheet is the roster.
	if p := row.Person; g.assignment.Book.Platform == Plain && p.Participant != "" {
		return moodleFolder(p.Name, p.Participant)
	}
	if record := g.assignment.Book.record(row.Entry); record != nil {
		for i, p := range record.People {
			if g.class.find(p) == row.person && i < len(record.Folders) {
				return record.Folders[i]
			}
		}
	}
	return ""
}
