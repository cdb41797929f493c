// Package disk writes files so that a crash leaves the old content or the new,
// and knows which files in a folder to pass over. It also has all locks between processes.
package disk

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/podium/podium/reference/text"
)

// TempPrefix starts the name of a file or folder that is not yet in its place.
const TempPrefix = ".podium-"

// WriteFile replaces a file atomically, and makes its folder. A file that
// exists keeps its permissions, and a link keeps pointing at it.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if info.Size() == int64(len(data)) && holds(path, data) {
			return nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), TempPrefix+"*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close(), os.Chmod(file.Name(), mode)); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Join(err, os.Remove(file.Name())))
	}
	return nil
}

// SyncDir waits until the names in a folder are on the disk. Windows needs no such step.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func holds(path string, data []byte) bool {
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, data)
}

// WriteJSON replaces a file with a value as indented JSON.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return WriteFile(path, append(data, '\n'))
}

// ReadJSON reads a stored file whose field "format" is at most newest. A missing
// file gives an error that wraps [fs.ErrNotExist].
func ReadJSON(path string, newest int, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	format, err := formatOf(data)
	if err == nil && format == 0 && !json.Valid(data) {
		err = errors.New("it is cut off")
	}
	if err == nil {
		if err := CheckFormat(path, format, newest); err != nil {
			return err
		}
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return text.Errorf(path, 0, "the file is damaged (%v); restore it from a backup", err)
	}
	return nil
}

// formatOf reads a JSON object only as far as its field "format", which comes first in ours.
func formatOf(data []byte) (format int, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, err := decoder.Token(); err != nil || start != json.Delim('{') {
		return 0, errors.New("it is no JSON object")
	}
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); key == "format" {
			err = decoder.Decode(&format)
			break
		}
		err = cmp.Or(err, decoder.Decode(new(json.RawMessage)))
	}
	return format, err
}

// CheckFormat refuses a stored file of a format that this podium does not know.
func CheckFormat(path string, format, newest int) error {
	switch {
	case format < 1:
		return text.Errorf(path, 0, "the file states no format, so podium did not write it; move it away")
	case format > newest:
		return text.Errorf(path, 0, "the file has format %d and this podium reads up to %d; install a newer one", format, newest)
	}
	return nil
}

// WriteGoMod makes a folder a Go module of its own, so that `go test ./...` above it
// never runs the entrants' code in it.
func WriteGoMod(dir string) error {
	path := filepath.Join(dir, "go.mod")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return WriteFile(path, fmt.Appendf(nil,
		"// A module of its own keeps `go test ./...` away from entrants' code.\nmodule %s\n\ngo 1.26\n", filepath.Base(dir)))
}
