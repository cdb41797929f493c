package course

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/reference/text"
)

// ImportOptions say what to import.
type ImportOptions struct {
	// Contest is as it is in the round that the hand-ins are for.
	Contest *config.Contest
	// Path is a platform's zip, or a folder.
	Path string
	// Roster may be nil. Named says that it was named for this import, and is not just the event's.
	Roster *Roster
	Named  bool
	Now    time.Time
	Meter  human.Meter
}

// An Imported says what became of a class's hand-ins.
type Imported struct {
	Platform Platform
	// Rows has each hand-in, and then each person who handed in nothing.
	Rows     []ImportedRow
	Warnings []string
}

// An ImportedRow is one hand-in. Without an entry, it is a person who handed in nothing.
type ImportedRow struct {
	Entry  string
	People []Person
	Change Change
	Files  int
	// At is zero if the platform gives no time.
	At time.Time
	// Late is empty, "late", or "too late" for a hand-in that is not judged.
	Late string
	// Doubts are what needs a look.
	Doubts []string
}

// A Change is what an import did with a hand-in.
type Change string

// The changes.
const (
	New       Change = "new"
	Changed   Change = "changed"
	Unchanged Change = "unchanged"
	Damaged   Change = "damaged"
	Nothing   Change = "nothing"
)

type importer struct {
	ImportOptions
	download *download
	book     *Book
	ledger   *submission.Ledger
	people   *People
	// stamped says that the roster is this assignment's, so that its times and numbers apply.
	stamped bool
	// known maps an owner's key to the entry that it has in any assignment. taken has the folded
	// name of each entry of any assignment, and used those of this import.
	known       map[string]string
	taken, used map[string]bool
	result      Imported
}

// Import takes in what is new in a download. A hand-in that cannot be read stops nobody else.
func Import(ctx context.Context, options ImportOptions) (Imported, error) {
	event := options.Contest.Event
	if event.Within(options.Path) {
		return Imported{}, text.Errorf(options.Path, 0, "this folder holds the event itself, with its secret and hidden levels; name the folder of the hand-ins")
	}
	d, err := openDownload(options.Path)
	if err != nil {
		return Imported{}, err
	}
	defer d.close()
	if len(d.handIns) == 0 {
		return Imported{}, text.Errorf(d.path, 0, "there is no hand-in in it; name a download from Moodle, Canvas or ILIAS, or a folder with one for each student")
	} else if len(d.handIns) > submission.MaxEntries {
		return Imported{}, text.Errorf(d.path, 0, "%d hand-ins are past the limit of %d; split the contest", len(d.handIns), submission.MaxEntries)
	} else if d.platform == Canvas && d.handIns[0].number == "" {
		return Imported{}, text.Errorf(d.path, 0, "with anonymous grading, Canvas does not say whose work this is; turn that off, and download it again")
	}
	if err := d.checkClones(options.Contest); err != nil {
		return Imported{}, err
	}
	im := &importer{ImportOptions: options, download: d, result: Imported{Platform: d.platform}}
	err = submission.WithLedger(options.Contest, func(ledger *submission.Ledger) error {
		im.ledger = ledger
		if err := changeBook(ctx, event, event.Round, options.Contest.Name, func(book *Book) error { return im.run(ctx, book) }); err != nil {
			return err
		}
		return ledger.Sync(options.Meter)
	})
	return im.result, err
}

// An arrival is a hand-in with its owner.
type arrival struct {
	*handIn
	owner   owner
	folders []string
	stamp   stamp
}

func (im *importer) run(ctx context.Context, book *Book) error {
	im.book, book.Platform = book, im.download.platform
	if im.Roster != nil && (im.Named || !book.OwnRoster || im.Roster.isWorksheetOf(book)) {
		im.people, book.People, book.OwnRoster = &im.Roster.People, im.Roster.List, book.OwnRoster || im.Named
	} else { // the roster that an earlier import named still tells who is who
		im.people, im.Roster = &People{}, nil
		im.people.includeAll(book.People)
	}
	if im.Roster != nil && im.Named {
		if said := im.Roster.gradebook(im.Roster.columnOf(assignment{Round: im.Contest.Event.Round, Contest: im.Contest, Book: book})); said != nil {
			book.Gradebook = said
		}
	}
	others, err := otherBooks(im.Contest.Event, im.Contest.Event.Round, im.Contest.Name)
	if err != nil {
		return err
	}
	im.readNames(others)
	arrivals, err := im.arrivals(others)
	if err != nil {
		return err
	}
	if err := disk.WriteFile(im.Contest.Event.ImportedFile(), nil); err != nil {
		return err
	}
	entries := im.nameEntries(arrivals)
	for i, a := range arrivals {
		if err := cmp.Or(ctx.Err(), im.take(ctx, a, entries[i])); err != nil {
			return err
		}
	}
	im.listAbsent(arrivals)
	if slices.ContainsFunc(arrivals, func(a *arrival) bool { return a.owner.partial }) {
		im.warn("those who seem to have handed in nothing get no grade yet, since %s", partialAdvice)
	}
	if strays := im.download.strays; slices.ContainsFunc(strays, func(name string) bool { return isCode(name) || isArchive(name) }) {
		im.warn("these files belong to no hand-in, and are left out: %s", strings.Join(strays[:min(len(strays), 10)], ", "))
	}
	return nil
}

// isWorksheetOf says that the people have the numbers that Moodle gave those of a book, which hold for one assignment only.
func (people *People) isWorksheetOf(book *Book) bool {
	return len(book.People) > 0 && len(people.index["moodle:"+book.People[0].Participant]) > 0
}

func (im *importer) warn(format string, args ...any) {
	im.result.Warnings = append(im.result.Warnings, fmt.Sprintf(format, args...))
}

// arrivals finds each hand-in's owner and time, before anything is taken in.
func (im *importer) arrivals(others []*Book) (arrivals []*arrival, err error) {
	d, owners := im.download, make([]owner, len(im.download.handIns))
	singles, byNumber := 0, 0
	for i, h := range d.handIns {
		if owners[i] = d.ownerOf(h, im.people); owners[i].byNumber {
			byNumber++
		} else if owners[i].team == "" && len(owners[i].rows) > 0 {
			singles++
		}
	}
	completeTeams(owners, im.people)
	// The numbers of groups are in no worksheet, so the event's is taken for their own unless another assignment had it.
	hadIt := func(other *Book) bool { return other.Platform == Moodle && im.people.isWorksheetOf(other) }
	ownSheet := byNumber > 0 || singles == 0 && (im.Named || !slices.ContainsFunc(others, hadIt))
	im.stamped = im.Roster != nil && (im.Roster.Platform == Moodle && d.platform == Moodle && ownSheet || im.Roster.Platform != Moodle && im.Named)
	if d.platform == Moodle && !im.stamped && !im.Contest.Deadline.IsZero() {
		im.warn("the download does not say when the work came, so all new work counts as in time; import again with --roster WORKSHEET, using this assignment's own")
	}
	teams := map[string]*arrival{}
	for i, h := range d.handIns {
		a := &arrival{handIn: h, owner: owners[i], folders: d.folders(h, owners[i], ownSheet)}
		if teams[a.owner.key()] != nil { // another member's copy
			continue
		} else if a.owner.team != "" && d.platform == Moodle {
			teams[a.owner.key()] = a
		}
		if im.stamped {
			if a.stamp, err = im.Roster.latestStamp(a.owner.rows, im.Contest.Zone()); err != nil {
				return nil, err
			}
		}
		arrivals = append(arrivals, a)
	}
	return arrivals, nil
}

func (im *importer) readNames(others []*Book) {
	im.known, im.taken, im.used = map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, book := range append(others, im.book) {
		for _, record := range book.Records {
			im.known[record.Owner], im.taken[disk.Fold(record.Entry)] = record.Entry, true
		}
	}
	for _, record := range im.book.Records {
		im.known["label "+record.Label] = record.Entry
	}
}

func (a *arrival) platformKey() string { return strings.TrimSpace(a.label + " " + a.number) }

// nameEntries gives an owner the entry of the last import, or of another assignment, or else a new one.
func (im *importer) nameEntries(arrivals []*arrival) []string {
	entries := make([]string, len(arrivals))
	for _, keyOf := range []func(*arrival) string{
		func(a *arrival) string { return "label " + a.platformKey() },
		func(a *arrival) string { return a.owner.key() },
	} {
		for i, a := range arrivals {
			if entry := im.known[keyOf(a)]; entries[i] == "" && entry != "" && !im.used[disk.Fold(entry)] {
				entries[i], im.used[disk.Fold(entry)] = entry, true
			}
		}
	}
	spellings := map[string]string{}
	for _, s := range im.ledger.All {
		spellings[disk.Fold(s.Owner)] = s.Owner
	}
	for i, a := range arrivals {
		base := a.owner.entryName()
		for number := 1; entries[i] == ""; number++ {
			name := base
			if number > 1 || base == anonymous {
				name = fmt.Sprintf("%s-%d", base, number)
			}
			if folded := disk.Fold(name); !im.taken[folded] && !im.used[folded] {
				entries[i], im.used[folded] = cmp.Or(spellings[folded], name), true
			}
		}
	}
	return entries
}

// take imports one hand-in. An error is the judge's own.
func (im *importer) take(ctx context.Context, a *arrival, entry string) error {
	row := ImportedRow{Entry: entry, People: a.owner.people, Change: Unchanged, Doubts: a.owner.doubts}
	record := im.book.record(entry)
	if record == nil {
		im.book.Records = append(im.book.Records, Record{Entry: entry})
		record = im.book.record(entry)
	}
	record.People, record.Owner, record.Label, record.Problem = a.owner.people, a.owner.key(), a.platformKey(), ""
	record.Folders, record.Partial = a.folders, a.owner.partial
	assembly := assembly{platform: im.download.platform}
	versions, err := im.versions(ctx, a, entry, &assembly)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		record.Problem = strings.TrimPrefix(err.Error(), im.Path+string(filepath.Separator))
		row.Change, row.Doubts = Damaged, append(row.Doubts, record.Problem)
		im.result.Rows = append(im.result.Rows, row)
		return nil
	}
	first := len(record.Versions) == 0
	for _, v := range versions {
		added, err := im.keep(record, v, a.owner.authors())
		if err != nil {
			return err
		} else if added {
			row.Change = map[bool]Change{true: New, false: Changed}[first]
		}
	}
	im.describe(&row, a, record.Versions, versions[len(versions)-1])
	row.Doubts = append(row.Doubts, assembly.doubts...)
	im.result.Rows = append(im.result.Rows, row)
	return nil
}

// listAbsent adds a row for each person of the roster who is in no entry.
func (im *importer) listAbsent(arrivals []*arrival) {
	present := map[int]int{}
	for _, a := range arrivals {
		for _, at := range a.owner.rows {
			if present[at]++; present[at] == 2 {
				im.warn("%s is in more than one hand-in", im.people.List[at].Label())
			}
		}
	}
	earlier := map[int]string{}
	for _, record := range im.book.Records {
		for _, p := range record.People {
			earlier[im.people.find(p)] = record.Entry
		}
	}
	for at, p := range im.people.List {
		if present[at] > 0 {
			continue
		}
		row := ImportedRow{People: []Person{p}, Change: Nothing}
		if row.Entry = earlier[at]; row.Entry != "" {
			row.Change, row.Doubts = Unchanged, []string{"not in this download; what was imported before still counts"}
		} else if im.stamped {
			if s, _ := im.Roster.latestStamp([]int{at}, im.Contest.Zone()); submittedStatus.MatchString(s.status) {
				row.Doubts = []string{"the worksheet says that there is a hand-in; download the zip again"}
			}
		}
		im.result.Rows = append(im.result.Rows, row)
	}
}
