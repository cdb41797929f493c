package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sync/singleflight"
)

// A [ToolFinder] finds compilers and interpreters. A sandbox shows nothing of
// the home folder, so each tool is followed behind its shim (pyenv, rustup) to
// the folders that it needs. Asking a tool costs a process, so answers are kept
// on disk for as long as the files behind them stay the same.

// ErrMissingTool marks a tool that is not installed, or does not work.
var ErrMissingTool = errors.New("not found")

// A ToolQuery names a tool.
type ToolQuery struct {
	// Commands are tried in order.
	Commands []string       `json:"commands"`
	Family   compilerFamily `json:"family,omitempty"`
}

// A Tool is an installed program.
type Tool struct {
	// Path is the program itself, not its shim.
	Path string `json:"path"`
	// Version is its name and version, as in "g++ 12.2.0".
	Version string `json:"version"`
	// Read lists what it needs beyond the system's own folders.
	Read []string `json:"read,omitempty"`
	// Target is the system that a Rust compiler builds for.
	Target string `json:"target,omitempty"`
	// Digest is the hash of the program's file.
	Digest string `json:"digest,omitempty"`
	// Stamp changes whenever the tool does.
	Stamp string `json:"stamp"`
}

// A ToolFinder finds tools. It is safe for many goroutines and processes.
type ToolFinder struct {
	// Dir keeps the answers. If it is empty, tools are asked every time.
	Dir string

	asking singleflight.Group
}

// Find returns the first of the query's commands that works. The error wraps
// [ErrMissing], unless the context has ended.
func (f *ToolFinder) Find(ctx context.Context, query ToolQuery) (Tool, error) {
	missing := ErrMissingTool
	for _, command := range query.Commands {
		found, err := exec.LookPath(command)
		if err == nil {
			found, err = filepath.Abs(found)
		}
		if err != nil {
			continue
		}
		tool, err := f.recall(ctx, found, query.Family)
		if err == nil {
			return tool, nil
		}
		missing = fmt.Errorf("%w: %s does not work: %w", ErrMissingTool, found, err)
	}
	if err := ctx.Err(); err != nil {
		return Tool{}, err
	}
	return Tool{}, missing
}

// format is the version of a kept answer. It is part of the file's name.
const format = 2

func (f *ToolFinder) recall(ctx context.Context, found string, family compilerFamily) (Tool, error) {
	key := fmt.Sprintf("%x.json", sha256.Sum256(fmt.Append(nil, format, family, stamp(found), selection())))
	var tool Tool
	if f.Dir != "" {
		data, err := os.ReadFile(filepath.Join(f.Dir, key))
		if err == nil && json.Unmarshal(data, &tool) == nil && tool.Stamp == tool.Version+stamp(tool.Path) {
			return tool, nil
		}
	}
	answer, err, _ := f.asking.Do(key, func() (any, error) {
		// Others may wait for this answer, so one caller's end must not spoil it.
		tool, err := probe(context.WithoutCancel(ctx), found, family)
		if err != nil {
			return Tool{}, err
		}
		tool.Digest, _ = digestOf(tool.Path) // one that cannot be read is known by its version alone
		tool.Stamp = tool.Version + stamp(tool.Path)
		if data, err := json.Marshal(tool); err == nil && f.Dir != "" && os.MkdirAll(f.Dir, 0o755) == nil {
			_ = os.WriteFile(filepath.Join(f.Dir, key), data, 0o644) // a lost or torn answer is asked for again
		}
		return tool, nil
	})
	return answer.(Tool), err
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf(" %s %d %d", path, info.Size(), info.ModTime().UnixNano())
}

// selection is what the common shims choose a version by.
func selection() string {
	var all strings.Builder
	for _, key := range []string{"PYENV_VERSION", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "JAVA_HOME", "GOROOT", "GOTOOLCHAIN"} {
		all.WriteString(os.Getenv(key) + "\n")
	}
	if home, err := os.UserHomeDir(); err == nil {
		for _, name := range []string{".pyenv/version", ".rustup/settings.toml", ".tool-versions"} {
			all.WriteString(stamp(filepath.Join(home, name)))
		}
	}
	return all.String()
}
