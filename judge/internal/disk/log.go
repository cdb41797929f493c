package disk

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Log is a file of JSON values that only grows, and that several processes may
// read and append to. Each line starts with its checksum, so a torn or damaged line
// costs that value and no other. The first line states the format.
//
// One goroutine at a time may use a Log.
type Log[T any] struct {
	Path   string
	Format int

	file *os.File
	// read is the offset of the first line that ReadNew has not seen.
	read int64
}

type logHead struct {
	Format int `json:"format"`
}

// ReadNew passes on the values that were appended since the last call, and counts
// the damaged lines among them. A last line without its end is left for later.
func (l *Log[T]) ReadNew(each func(T)) (damaged int, err error) {
	if err := l.open(0); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	for reader := bufio.NewReader(io.NewSectionReader(l.file, l.read, 1<<62)); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return damaged, nil
		} else if err != nil {
			return damaged, err
		}
		var head logHead
		var value T
		switch {
		case l.read == 0 && decodeLine(line, &head):
			if err := CheckFormat(l.Path, head.Format, l.Format); err != nil {
				return 0, err
			}
		case decodeLine(line, &value):
			each(value)
		default:
			damaged++
		}
		l.read += int64(len(line))
	}
}

// Lock keeps every other writer out.
func (l *Log[T]) Lock() (unlock func(), err error) {
	return Lock(context.Background(), l.Path+".lock")
}

// Append adds values, in the place of a torn last line. The log must be locked.
func (l *Log[T]) Append(values ...T) error {
	if err := l.open(os.O_CREATE); err != nil {
		return err
	}
	end, err := l.cutTornLine()
	var lines bytes.Buffer
	if err == nil && end == 0 {
		err = errors.Join(encodeLine(&lines, logHead{l.Format}), SyncDir(filepath.Dir(l.Path)))
	}
	for _, value := range values {
		err = errors.Join(err, encodeLine(&lines, value))
	}
	if err == nil {
		_, err = l.file.WriteAt(lines.Bytes(), end)
	}
	return err
}

// cutTornLine returns the end of the last whole line, and makes that the end of the file.
func (l *Log[T]) cutTornLine() (int64, error) {
	size, err := l.file.Seek(0, io.SeekEnd)
	end := size
	for last := []byte{0}; err == nil && end > l.read; end-- {
		if _, err = l.file.ReadAt(last, end-1); last[0] == '\n' {
			break
		}
	}
	if err == nil && end < size {
		err = l.file.Truncate(end)
	}
	return end, err
}

// Sync waits until all that was appended is on the disk.
func (l *Log[T]) Sync() error {
	if l.file == nil {
		return nil
	}
	return l.file.Sync()
}

// Close closes the file. The log can still be used, and opens it again then.
func (l *Log[T]) Close() error {
	if l.file == nil {
		return nil
	}
	defer func() { l.file = nil }()
	return l.file.Close()
}

func (l *Log[T]) open(flag int) (err error) {
	if l.file == nil {
		l.file, err = os.OpenFile(l.Path, os.O_RDWR|flag, 0o600)
	}
	return err
}

func encodeLine(out *bytes.Buffer, value any) error {
	data, err := json.Marshal(value)
	fmt.Fprintf(out, "%s%s\n", checksum(data), data)
	return err
}

func decodeLine(line []byte, value any) bool {
	const head = len("01234567 ")
	line = bytes.TrimRight(line, "\r\n")
	return len(line) > head && string(line[:head]) == checksum(line[head:]) && json.Unmarshal(line[head:], value) == nil
}

func checksum(data []byte) string {
	return fmt.Sprintf("%08x ", crc32.ChecksumIEEE(data))
}
