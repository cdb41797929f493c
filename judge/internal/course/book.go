package course

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
)

const bookFormat = 1

// A Book is what a course keeps of one contest in one round: who is behind each entry,
// and the marks. It lies beside the stored round, so that no rejudging touches it.
type Book struct {
	Format   int      `json:"format"`
	Platform Platform `json:"platform,omitempty"`
	// People is the roster of the last import. OwnRoster says that it was named for this assignment.
	OwnRoster bool     `json:"own_roster,omitempty"`
	People    []Person `json:"people,omitempty"`
	Records   []Record `json:"records,omitempty"`
	// Gradebook is nil until one of Canvas had a column for the assignment.
	Gradebook *Gradebook `json:"gradebook,omitempty"`
	// Marks are only ever appended. Of those on one part of one person, the last counts.
	Marks []Mark `json:"marks,omitempty"`
}

// A Record ties an entry to its people.
type Record struct {
	Entry  string   `json:"entry"`
	People []Person `json:"people,omitempty"`
	// Owner is the same for one person or team in every assignment. Label is the platform's name for them in this one.
	Owner string `json:"owner,omitempty"`
	Label string `json:"label,omitempty"`
	// Partial says that it is a team's, and that members who uploaded nothing may be missing.
	Partial bool `json:"partial,omitempty"`
	// Folders says for each of the people where the platform expects their feedback.
	Folders []string `json:"folders,omitempty"`
	// Versions are the hand-ins that were imported, the latest last.
	Versions []Version `json:"versions,omitempty"`
	// Problem says why the latest hand-in could not be read.
	Problem string `json:"problem,omitempty"`
}

// A Version is one imported hand-in.
type Version struct {
	// ID is its submission's, and Hash that of its files.
	ID       string    `json:"id"`
	Hash     string    `json:"hash"`
	At       time.Time `json:"at"`
	Imported time.Time `json:"imported"`
	// Assumed says that the platform gave no time, so that At only stands for "in time" or for "late".
	Assumed bool `json:"assumed,omitempty"`
	// MarkedLate says that the platform marks it as late.
	MarkedLate bool `json:"marked_late,omitempty"`
}

func bookFile(event *config.Event, round, contest string) string {
	return event.Private("course", round, contest+".json")
}

// openBook reads a book, which is empty if nothing was imported or marked.
func openBook(event *config.Event, round, contest string) (*Book, error) {
	return readBook(bookFile(event, round, contest))
}

func readBook(file string) (*Book, error) {
	book := &Book{Format: bookFormat}
	if err := disk.ReadJSON(file, bookFormat, book); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return book, nil
}

// otherBooks reads the books of every round and contest but one.
func otherBooks(event *config.Event, round, contest string) (books []*Book, err error) {
	files, _ := fs.Glob(os.DirFS(event.Private("course")), "*/*.json") // the pattern is valid
	for _, file := range files {
		if file == round+"/"+contest+".json" {
			continue
		}
		book, err := readBook(event.Private("course", filepath.FromSlash(file)))
		if err != nil {
			return nil, err
		}
		books = append(books, book)
	}
	return books, nil
}

// changeBook saves what change does to a book, unless it fails. No other process changes a book meanwhile.
func changeBook(ctx context.Context, event *config.Event, round, contest string, change func(*Book) error) error {
	if err := errors.Join(disk.CheckName(round), event.MakePrivate(), os.MkdirAll(event.Private("course"), 0o700)); err != nil {
		return err
	}
	unlock, err := disk.Lock(ctx, event.Private("course", ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	book, err := openBook(event, round, contest)
	if err == nil {
		err = change(book)
	}
	if err != nil {
		return err
	}
	return disk.WriteJSON(bookFile(event, round, contest), book)
}

// record returns an entry's record, or nil.
func (b *Book) record(entry string) *Record {
	if at := slices.IndexFunc(b.Records, func(r Record) bool { return r.Entry == entry || strings.EqualFold(r.Entry, entry) }); at >= 0 {
		return &b.Records[at]
	}
	return nil
}

// ImportedEntries returns the entries that came from a class's hand-ins. No two of them are one team's.
func ImportedEntries(contest *config.Contest) (map[string]bool, error) {
	book, err := openBook(contest.Event, contest.Event.Round, contest.Name)
	if err != nil {
		return nil, err
	}
	entries := map[string]bool{}
	for _, record := range book.Records {
		entries[record.Entry] = true
	}
	return entries, nil
}
