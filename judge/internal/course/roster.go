package course

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/reference/text"
)

// maxPeople is the most people in a roster.
const maxPeople = 20_000

// The headings of a roster's columns, as [heading] spells them, the best first.
var (
	nameHeadings   = strings.Fields("fullname vollständigername name student studentname")
	firstHeadings  = strings.Fields("firstname givenname vorname")
	lastHeadings   = strings.Fields("lastname surname familyname nachname familienname name")
	numberHeadings = strings.Fields("idnumber idnummer sisuserid studentnumber studentid matrikelnummer matrikelnr")
	idHeadings     = strings.Fields("identifier id kennung")
	emailHeadings  = strings.Fields("emailaddress emailadresse email mail")
	loginHeadings  = strings.Fields("sisloginid login username benutzername anmeldename githubusername github folder")
	groupHeadings  = strings.Fields("group gruppe team groupname gruppenname teamname")
	timeHeadings   = strings.Fields("lastmodifiedsubmission zuletztgeändertabgabe handedin at time")

	personHeadings = slices.Concat(nameHeadings, firstHeadings, lastHeadings, numberHeadings, idHeadings, emailHeadings, loginHeadings)

	// wholeNumber matches an id that a spreadsheet has written with decimals.
	wholeNumber     = regexp.MustCompile(`^(\d+)[.,]0{1,2}$`)
	participantCell = regexp.MustCompile(`(?i)^(?:participant|teilnehmer\D{0,4})\s*(\d+)$`)
)

// A Roster is a list of people: a Moodle worksheet, a Canvas gradebook or a plain CSV file.
type Roster struct {
	People
	Platform Platform
	// Column names the one that [Roster.Fill] puts the grades in. It is found by itself if it is empty.
	Column string

	table *table
	// rows has the index of each person's row in the table.
	rows []int
}

// ReadRoster reads a roster. Its errors name the file and the line.
func ReadRoster(file string) (*Roster, error) {
	t, err := readTable(file, personHeadings, "id,name,email")
	if err != nil {
		return nil, err
	}
	return rosterOf(t)
}

func rosterOf(t *table) (*Roster, error) {
	if len(t.rows) > maxPeople {
		return nil, text.Errorf(t.file, 0, "%d rows are past the limit of %d people; split the course", len(t.rows), maxPeople)
	}
	r := &Roster{table: t, Platform: platformOf(t)}
	read, lines := personReader(t, r.Platform), map[string]int{}
	for i, row := range t.rows {
		p := read(row)
		if r.Platform == Canvas && p.CanvasID == "" { // Points Possible, and the like
			continue
		}
		if r.Platform == Moodle && p.Participant == "" {
			return nil, t.errorf(row, "this row lacks Moodle's identifier; download the worksheet again")
		}
		if p.ID() == "" {
			return nil, t.errorf(row, "this row names nobody; give a name, an id or a mail address")
		}
		key := idKey(p.ID()) + " " + p.Participant + " " + p.CanvasID
		if first, twice := lines[key]; twice {
			return nil, t.errorf(row, "%s is already on line %d; remove one row, or give each person an id of their own", text.Quote(p.ID()), first)
		}
		lines[key], r.rows = row.line, append(r.rows, i)
		r.add(p)
	}
	if len(r.List) == 0 {
		return nil, text.Errorf(t.file, 0, "there is nobody in it; give a row for each person")
	}
	return r, nil
}

func platformOf(t *table) Platform {
	id := t.column(idHeadings...)
	switch {
	case slices.ContainsFunc(t.rows, func(r row) bool { return participantCell.MatchString(r.cell(id)) }):
		return Moodle
	case id >= 0 && (t.column("sisuserid", "sisloginid") >= 0 || t.column("student") >= 0 && t.column("section") >= 0):
		return Canvas
	}
	return Plain
}

// personReader returns a function that reads the person of a row.
func personReader(t *table, platform Platform) func(row) Person {
	id, name, first, last := t.column(idHeadings...), t.column(nameHeadings...), t.column(firstHeadings...), t.column(lastHeadings...)
	number, email, login, group := t.column(numberHeadings...), t.column(emailHeadings...), t.column(loginHeadings...), t.column(groupHeadings...)
	return func(r row) Person {
		whole := func(column int) string { return wholeNumber.ReplaceAllString(r.cell(column), "$1") }
		p := Person{Name: r.cell(name), Number: whole(number), Email: r.cell(email), Login: r.cell(login), Group: r.cell(group)}
		if first >= 0 && last >= 0 {
			p.Name = r.cell(first) + " " + r.cell(last)
		} else if family, given, ok := strings.Cut(p.Name, ","); ok && !strings.Contains(given, ",") {
			p.Name = given + " " + family
		}
		p.Name = strings.Join(strings.Fields(p.Name), " ")
		switch {
		case platform == Moodle:
			if match := participantCell.FindStringSubmatch(r.cell(id)); match != nil {
				p.Participant = match[1]
			}
		case platform == Canvas:
			p.CanvasID = whole(id)
		case p.Number == "":
			p.Number = whole(id)
		case p.Login == "":
			p.Login = r.cell(id)
		}
		if p.Email == "" && strings.Contains(p.Login, "@") {
			p.Email = p.Login
		}
		if participantCell.MatchString(p.Name) { // blind marking
			p.Name = ""
		}
		return p
	}
}

// rowOf returns the row of a person, by index.
func (r *Roster) rowOf(at int) row { return r.table.rows[r.rows[at]] }
