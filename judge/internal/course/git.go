package course

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// A clone is a folder under git. Its settings may be a student's, so git is only asked
// for objects, which starts none of the programs that settings can name.
type clone string

func (c clone) exists() bool {
	_, err := os.Lstat(filepath.Join(string(c), ".git"))
	return err == nil
}

// checkClones refuses clones whose times cannot be read, since late work would count as in time.
func (d *download) checkClones(contest *config.Contest) error {
	if !d.hasClones || d.platform != Plain || contest.Deadline.IsZero() {
		return nil
	}
	if d.zip != nil {
		return text.Errorf(d.path, 0, "it holds git clones, whose times cannot be read within a zip; unpack it, and import the folder")
	}
	if _, err := exec.LookPath("git"); err != nil {
		return text.Errorf(d.path, 0, "it holds git clones, and only git can tell when their work came; install git")
	}
	return nil
}

func (c clone) git(ctx context.Context, input string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "git", append([]string{"--git-dir", filepath.Join(string(c), ".git"), "--no-replace-objects"}, args...)...)
	command.Env, command.Stdin = append(os.Environ(), "GIT_ALLOW_PROTOCOL=none"), strings.NewReader(input)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = errors.New(first)
	}
	return output, err
}

type commit struct {
	hash string
	at   time.Time
}

// history lists the commits of the checked-out branch, the newest first.
func (c clone) history(ctx context.Context) (commits []commit, err error) {
	output, err := c.git(ctx, "", "rev-list", "--first-parent", "--timestamp", "--max-count=10000", "HEAD", "--")
	for line := range strings.Lines(string(output)) {
		seconds, hash, _ := strings.Cut(strings.TrimSpace(line), " ")
		if unix, err := strconv.ParseInt(seconds, 10, 64); err == nil {
			commits = append(commits, commit{hash, time.Unix(unix, 0)})
		}
	}
	if err == nil && len(commits) == 0 {
		err = errors.New("it has no commit")
	}
	return commits, err
}

// uploads returns the regular files of a commit.
func (c clone) uploads(ctx context.Context, hash string) ([]upload, error) {
	listing, err := c.git(ctx, "", "ls-tree", "-r", "-z", "-l", "--full-tree", hash)
	if err != nil {
		return nil, err
	}
	var uploads []upload
	var wanted strings.Builder
	var sizes []int
	total := 0
	for line := range strings.SplitSeq(string(listing), "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // mode, type, hash and size
		if len(fields) != 4 || !strings.HasPrefix(fields[0], "100") || !filepath.IsLocal(name) || slices.ContainsFunc(strings.Split(name, "/"), store.PassedOver) {
			continue
		}
		size, _ := strconv.Atoi(fields[3])
		if total += size; total > store.MaxTreeSize || len(uploads) == store.MaxTreeFiles {
			return nil, fmt.Errorf("it is past the limit of %d MiB or %d files", store.MaxTreeSize>>20, store.MaxTreeFiles)
		}
		uploads, sizes = append(uploads, upload{File: store.File{Path: name, Executable: fields[0] == "100755"}}), append(sizes, size)
		wanted.WriteString(fields[2] + "\n")
	}
	output, err := c.git(ctx, wanted.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	reader := bufio.NewReader(bytes.NewReader(output))
	for i, size := range sizes { // each object has a line before it, and a line end after it
		data := make([]byte, size+1)
		if _, err = reader.ReadString('\n'); err == nil {
			_, err = io.ReadFull(reader, data)
		}
		if err != nil {
			return nil, fmt.Errorf("git lacks the content of %s", uploads[i].Path)
		}
		uploads[i].Data = data[:size]
	}
	return uploads, nil
}
