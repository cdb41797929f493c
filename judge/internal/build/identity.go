package build

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// identify returns [Result.ID] for programs whose folder has this content.
// A tool counts by its version and its bytes, and not by where it is installed.
func identify(content string, programs []Program) (string, error) {
	parts := []any{content}
	for _, program := range programs {
		command := slices.Clone(program.Spec.Command)
		if len(command) > 0 && filepath.IsAbs(command[0]) {
			command[0] = filepath.Base(command[0])
		}
		env := slices.DeleteFunc(slices.Clone(program.Spec.Env), func(pair string) bool {
			key, _, _ := strings.Cut(pair, "=")
			return key == "PATH" || slices.Contains(searchVariables, key)
		})
		parts = append(parts, command, env, program.Ready, program.Driven, program.Toolchain)
		for _, tool := range program.runtime {
			parts = append(parts, tool.Version, tool.Digest)
		}
	}
	return hashValues(parts...)
}

// contentOf hashes all that a program can read in its folder.
func contentOf(dir string) (string, error) {
	return hashFolder(dir, func(hash io.Writer, name string, info fs.FileInfo) error {
		switch {
		case info.Mode().IsRegular():
			digest, err := digestOf(name)
			if errors.Is(err, fs.ErrPermission) { // no run can read it either
				err = nil
			}
			_, _ = fmt.Fprintln(hash, info.Mode()&0o100 != 0, digest)
			return err
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := os.Readlink(name)
			_, _ = fmt.Fprintf(hash, "%q\n", strings.TrimPrefix(target, dir))
			return err
		}
		return nil
	})
}

// stampOf is a hash of a folder that reads no file. It changes when a file is
// written, and when the machine starts again, since a power cut may leave a file
// its size and its time without its content.
func stampOf(dir string) (string, error) {
	stamp, err := hashFolder(dir, func(hash io.Writer, _ string, info fs.FileInfo) error {
		_, err := fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano(), uint32(info.Mode()))
		return err
	})
	return stamp + bootID(), err
}

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // only Linux has one
	return strings.TrimSpace(string(id))
})

// hashFolder hashes the names in a folder, and what describe writes of each file. It follows no link.
func hashFolder(dir string, describe func(hash io.Writer, name string, info fs.FileInfo) error) (string, error) {
	hash := sha256.New()
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		fmt.Fprintf(hash, "%q %d\n", filepath.ToSlash(name[len(dir):]), uint32(entry.Type()))
		if entry.IsDir() {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return describe(hash, name, info)
	})
	return hex.EncodeToString(hash.Sum(nil)), err
}

func digestOf(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer closeQuietly(file)
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
