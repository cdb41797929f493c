// Package journal is the append-only record of a round's runs, from which an
// interrupted round goes on. A torn or damaged line costs that run and no other.
// Transcripts and logs lie in a second file, which opening a journal does not read.
//
// Several processes may have one journal open, and any goroutine may call it.
//
// Each line is a CRC-32 in hex, a space and a JSON object. A run's key hashes the built
// program, the level, the limits and the rules.
package journal

import (
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/disk"
)

const (
	format          = 1
	recordsName     = "journal"
	attachmentsName = "attachments"
	// syncEvery bounds what a power cut can cost. A killed judge loses nothing.
	syncEvery = time.Second
)

// A Journal is the open journal of one round.
type Journal struct {
	mu          sync.Mutex
	records     disk.Log[line]
	attachments *os.File
	packer      *gzip.Writer
	synced      time.Time

	index  map[string]*Record
	hidden map[HiddenRuns]bool
	// fresh has the token of each contest's fresh start that is not finished.
	fresh map[string]string
	// finished counts each contest's fresh starts that are.
	finished map[string]int
	// damaged counts the lines that were passed over, and reported those that a user was told of.
	damaged, reported int
}

// Open opens the journal in a round's folder.
func Open(dir string) (_ *Journal, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	j := &Journal{
		records: disk.Log[line]{Path: filepath.Join(dir, recordsName), Format: format}, synced: time.Now(),
		index: map[string]*Record{}, hidden: map[HiddenRuns]bool{}, fresh: map[string]string{}, finished: map[string]int{},
	}
	if j.attachments, err = os.OpenFile(filepath.Join(dir, attachmentsName), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	if j.packer, err = gzip.NewWriterLevel(nil, gzip.BestSpeed); err == nil {
		err = j.readNew()
	}
	if err == nil {
		err = j.write(func() ([]line, error) { return nil, j.dropTornAttachments() })
	}
	if err != nil {
		_ = j.Close() // the first error says more
		return nil, err
	}
	return j, nil
}

// Refresh reads what other processes have recorded.
func (j *Journal) Refresh() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.readNew()
}

func (j *Journal) readNew() error {
	damaged, err := j.records.ReadNew(j.apply)
	j.damaged += damaged
	return err
}

func (j *Journal) apply(l line) {
	switch {
	case l.Run != nil:
		j.index[l.Run.Key] = l.Run
	case l.Hidden != nil:
		j.hidden[*l.Hidden] = true
	case l.Fresh != "":
		maps.DeleteFunc(j.index, func(_ string, r *Record) bool { return r.Contest == l.Fresh })
		j.fresh[l.Fresh] = cmp.Or(l.Token, l.Fresh)
	case l.Finished != "":
		delete(j.fresh, l.Finished)
		j.finished[l.Finished]++
	case l.Damaged > 0:
		j.reported = l.Damaged
	}
}

// Lookup returns the last record of a key, or nil. The record must not be changed.
func (j *Journal) Lookup(key string) *Record {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.index[key]
}

// Append records runs. It takes the transcript and the log out of each record's
// result, and notes in the record where they went.
func (j *Journal) Append(records ...*Record) error {
	return j.write(func() (lines []line, err error) {
		for _, record := range records {
			if err := j.attach(record); err != nil {
				return nil, err
			}
			lines = append(lines, line{Run: record})
		}
		return lines, nil
	})
}

// NoteHidden records that an entry is run on hidden levels.
func (j *Journal) NoteHidden(runs HiddenRuns) error {
	return j.write(func() ([]line, error) { return lineIf(!j.hidden[runs], line{Hidden: &runs}), nil })
}

// Hidden lists all that [Journal.NoteHidden] has recorded.
func (j *Journal) Hidden() []HiddenRuns {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Collect(maps.Keys(j.hidden))
}

// NewlyDamaged counts the damaged lines that no earlier call has counted.
func (j *Journal) NewlyDamaged() (count int, err error) {
	err = j.write(func() ([]line, error) {
		count = max(j.damaged-j.reported, 0)
		return lineIf(count > 0, line{Damaged: j.damaged}), nil
	})
	return count, err
}

// StartFresh makes a contest's records stop counting, and returns a text that stands
// for this fresh start. After an interruption it drops nothing and returns the same
// text, so that the same command goes on where it was.
func (j *Journal) StartFresh(contest string) (token string, err error) {
	err = j.write(func() ([]line, error) {
		token = cmp.Or(j.fresh[contest], rand.Text())
		return lineIf(j.fresh[contest] == "", line{Fresh: contest, Token: token}), nil
	})
	return token, err
}

// FreshStart numbers the fresh start of a contest that [Journal.StartFresh] would begin or go on with.
func (j *Journal) FreshStart(contest string) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.finished[contest] + 1
}

// Finish notes that a contest was judged to its end.
func (j *Journal) Finish(contest string) error {
	return j.write(func() ([]line, error) { return lineIf(j.fresh[contest] != "", line{Finished: contest}), nil })
}

func lineIf(wanted bool, l line) []line {
	if !wanted {
		return nil
	}
	return []line{l}
}

// write appends the lines that a function returns, which it calls while no other process can write.
func (j *Journal) write(compose func() ([]line, error)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	unlock, err := j.records.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	lines, err := compose()
	if err == nil {
		err = j.records.Append(lines...)
	}
	if err != nil {
		return fmt.Errorf("%w; no recorded run is lost: make room, and run the command again", err)
	}
	if err := j.readNew(); err != nil || time.Since(j.synced) < syncEvery {
		return err
	}
	return j.sync()
}

// Sync waits until all records are on the disk.
func (j *Journal) Sync() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.sync()
}

func (j *Journal) sync() error {
	defer func() { j.synced = time.Now() }()
	return errors.Join(j.attachments.Sync(), j.records.Sync())
}

// Close syncs and closes the journal.
func (j *Journal) Close() error {
	return errors.Join(j.Sync(), j.attachments.Close(), j.records.Close())
}
