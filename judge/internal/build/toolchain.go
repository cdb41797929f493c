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
	"slices"
	"time"
)

// errMissingTool marks a tool that is not installed, or does not work.
var errMissingTool = errors.New("not found")

// A brokenTool is the cause for one that is installed.
type brokenTool struct{ error }

// A toolQuery names a tool.
type toolQuery struct {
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
	// Search holds the folders that it needs in PATH, LD_LIBRARY_PATH and their like.
	Search map[string][]string `json:"search,omitempty"`
	// Target is the system that a Rust compiler builds for.
	Target string `json:"target,omitempty"`
	// Digest is the hash of the program's file.
	Digest string `json:"digest,omitempty"`
	// Stamp changes whenever the tool does.
	Stamp string `json:"stamp"`
}

// A toolFinder finds compilers and interpreters. A sandbox shows nothing of the home
// folder, so each tool is followed behind its shim (pyenv, rustup) to the folders that it
// needs. Asking a tool costs a process, so its answer is kept on disk for as long as its
// file stays the same. A shim may change its mind at any time, and so its answer is kept
// only in memory, for a short while. A toolFinder is safe for many goroutines and processes.
type toolFinder struct {
	// Dir keeps the answers. If it is empty, none is kept on disk.
	Dir string

	answers memo[Tool]
	// paths spares a round of many entries the search through PATH for each.
	paths memo[string]
}

// find returns the first of the query's commands that works. The error wraps
// [errMissingTool], unless the context has ended.
func (f *toolFinder) find(ctx context.Context, query toolQuery) (Tool, error) {
	missing := errMissingTool
	for _, command := range query.Commands {
		found, err := f.paths.do(command+"\n"+os.Getenv("PATH"), time.Second, func() (string, error) { return exec.LookPath(command) })
		if err == nil {
			found, err = filepath.Abs(found)
		}
		if err != nil {
			continue
		}
		tool, err := f.lookup(ctx, found, query.Family)
		if err == nil {
			return tool, nil
		}
		missing = fmt.Errorf("%w: %w", errMissingTool, brokenTool{fmt.Errorf("%s does not work: %w", found, err)})
	}
	if err := ctx.Err(); err != nil {
		return Tool{}, err
	}
	return Tool{}, missing
}

// format is the version of a kept answer. It is part of the file's name.
const format = 5

func (f *toolFinder) lookup(ctx context.Context, found string, family compilerFamily) (Tool, error) {
	key := fmt.Sprint(format, family, stamp(found))
	for _, name := range append([]string{"GOROOT", "GOTOOLCHAIN"}, searchVariables...) {
		key += "\n" + os.Getenv(name)
	}
	if family == familyC && !fromDistribution(found) { // it leads to the assembler and the linker
		key += os.Getenv("PATH")
	}
	return f.answers.do(key, memoLife, func() (Tool, error) {
		file := filepath.Join(f.Dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(key))))
		var tool Tool
		if data, err := os.ReadFile(file); f.Dir != "" && err == nil && json.Unmarshal(data, &tool) == nil && tool.Stamp == tool.stamp() &&
			!slices.ContainsFunc(tool.Read, personal) { // a folder may have become an event since
			return tool, nil
		}
		// Others may wait for this answer, so one caller's end must not spoil it.
		tool, err := probe(context.WithoutCancel(ctx), found, family)
		if err != nil {
			return Tool{}, err
		}
		tool.addDependencies()
		tool.Digest, _ = digestOf(tool.Path) // one that cannot be read is known by its version alone
		tool.Stamp = tool.stamp()
		if data, err := json.Marshal(tool); err == nil && f.Dir != "" && sameFile(found, tool.Path) && !inShims(found) && os.MkdirAll(f.Dir, 0o755) == nil {
			_ = os.WriteFile(file, data, 0o644) // a lost or torn answer is asked for again
		}
		return tool, nil
	})
}

func (t Tool) stamp() string { return fmt.Sprint(t.Version, stamp(t.Path), t.Search, t.Read) }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf(" %s %d %d", path, info.Size(), info.ModTime().UnixNano())
}
