// Package journal is the append-only record of a round's runs, from which an
// interrupted round goes on. Each record is one line with its checksum, so a
// torn or damaged line costs that run and no other. Transcripts and logs lie in
// a second file, which opening a journal does not read.
package journal

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/reference/text"
)

const (
	format          = 1
	recordsName     = "journal"
	attachmentsName = "attachments"
	// syncEvery bounds what a power cut can cost. A killed judge loses nothing.
	syncEvery = time.Second
)

// A Journal is open for one judge, which must not call it from two goroutines at once.
type Journal struct {
	// Damaged counts the lines that were passed over, a torn last one aside.
	Damaged int

	lock                 *flock.Flock
	records, attachments appender
	packer               *gzip.Writer
	synced               time.Time

	index map[string]*Record
	fresh map[string]bool // contests with a fresh start that is not finished
	// finished counts each contest's fresh starts that are.
	finished map[string]int
}

// Open opens the journal in a round's folder. It refuses a second judge.
func Open(dir string) (*Journal, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	j := &Journal{lock: flock.New(filepath.Join(dir, "lock")), index: map[string]*Record{}, fresh: map[string]bool{}, finished: map[string]int{}}
	locked, err := j.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, text.Errorf(dir, 0, "another podium is working on this round; wait for it, or stop it")
	}
	if j.packer, err = gzip.NewWriterLevel(nil, gzip.BestSpeed); err == nil {
		err = errors.Join(j.records.open(filepath.Join(dir, recordsName)), j.attachments.open(filepath.Join(dir, attachmentsName)))
	}
	if err == nil {
		err = j.load()
	}
	if err != nil {
		_ = j.Close() // the first error says more
		return nil, err
	}
	return j, nil
}

func (j *Journal) load() error {
	reader := bufio.NewReader(io.NewSectionReader(j.records.file, 0, j.records.size))
	var whole int64
	for {
		data, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		l, ok := decode(data)
		if whole == 0 && ok {
			if err := disk.CheckFormat(j.records.file.Name(), l.Format, format); err != nil {
				return err
			}
		}
		whole += int64(len(data))
		if !ok {
			j.Damaged++
		}
		j.apply(l)
	}
	// A power cut can keep a record and lose its attachment. The gap is filled,
	// so that no later attachment lands where the record points.
	end := j.attachments.size
	maps.DeleteFunc(j.index, func(_ string, r *Record) bool {
		if j.intact(r.Attached) {
			return false
		}
		end = max(end, r.Attached.Offset+r.Attached.Length+int64(len(endMark)))
		return true
	})
	if err := errors.Join(j.attachments.resize(end), j.records.resize(whole)); err != nil || whole > 0 {
		return err
	}
	return j.write(line{Format: format})
}

func (j *Journal) apply(l line) {
	switch {
	case l.Run != nil:
		j.index[l.Run.Key] = l.Run
	case l.Fresh != "":
		maps.DeleteFunc(j.index, func(_ string, r *Record) bool { return r.Contest == l.Fresh })
		j.fresh[l.Fresh] = true
	case l.Finished != "":
		delete(j.fresh, l.Finished)
		j.finished[l.Finished]++
	}
}

// Lookup returns the last record of a key, or nil.
func (j *Journal) Lookup(key string) *Record {
	return j.index[key]
}

// Append records runs. It takes the transcript and the log out of each record's
// outcome, and notes in the record where they went.
func (j *Journal) Append(records ...*Record) error {
	lines := make([]line, len(records))
	for i, record := range records {
		var err error
		if record.Attached, err = j.attach(&record.Result); err != nil {
			return err
		}
		lines[i].Run = record
	}
	return j.write(lines...)
}

// StartFresh makes a contest's records stop counting. After an interruption it
// does nothing, so that the same command goes on where it was.
func (j *Journal) StartFresh(contest string) error {
	if j.fresh[contest] {
		return nil
	}
	return j.write(line{Fresh: contest})
}

// FreshStart numbers the fresh start of a contest that [Journal.StartFresh] would begin or go on with.
func (j *Journal) FreshStart(contest string) int { return j.finished[contest] + 1 }

// Finish notes that a contest was judged to its end.
func (j *Journal) Finish(contest string) error {
	if !j.fresh[contest] {
		return nil
	}
	return j.write(line{Finished: contest})
}

func (j *Journal) write(lines ...line) error {
	var out bytes.Buffer
	for _, l := range lines {
		if err := l.encode(&out); err != nil {
			return err
		}
	}
	if err := j.records.append(out.Bytes()); err != nil {
		return err
	}
	for _, l := range lines {
		j.apply(l)
	}
	if time.Since(j.synced) < syncEvery {
		return nil
	}
	return j.Sync()
}

// Sync waits until all records are on the disk.
func (j *Journal) Sync() error {
	defer func() { j.synced = time.Now() }()
	return errors.Join(j.attachments.file.Sync(), j.records.file.Sync())
}

// Close lets the next judge in.
func (j *Journal) Close() error {
	return errors.Join(j.Sync(), j.attachments.file.Close(), j.records.file.Close(), j.lock.Close())
}

// An appender is a file that only grows.
type appender struct {
	file *os.File
	size int64
}

func (a *appender) open(path string) (err error) {
	if a.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err == nil {
		a.size, err = a.file.Seek(0, io.SeekEnd)
	}
	return err
}

// append leaves the size as it was if it fails, so that the next write covers the torn part.
func (a *appender) append(data []byte) error {
	if _, err := a.file.WriteAt(data, a.size); err != nil {
		return fmt.Errorf("%w; no recorded run is lost: make room, and give the same command again", err)
	}
	a.size += int64(len(data))
	return nil
}

func (a *appender) resize(size int64) error {
	if size == a.size {
		return nil
	}
	a.size = size
	return a.file.Truncate(size)
}
