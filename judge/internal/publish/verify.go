package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// Findings are what came of verifying a round, as sentences.
type Findings struct {
	// Confirmed lists what was checked and holds.
	Confirmed []string
	// Differences lists what does not hold.
	Differences []string
	// Unproved lists what the folder cannot show either way.
	Unproved []string
}

// Verify checks the published round in a folder, which may come from anyone, also against
// the commitments that a contestant kept. An error means that there is no revealed round to check.
func Verify(ctx context.Context, games game.List, dir string, kept ...string) (Findings, error) {
	file := filepath.Join(dir, "results.json")
	data, err := os.ReadFile(file)
	if err != nil {
		return Findings{}, text.Errorf(file, 0, "cannot be read; name a round's folder, such as results/round-1")
	}
	shown, err := results.Read(bytes.NewReader(data))
	if err != nil {
		return Findings{}, text.Errorf(file, 0, "%v", err)
	}
	if !shown.Revealed {
		return Findings{}, text.Errorf(dir, 0, "this round's levels are still hidden, so it cannot be checked; its organizer publishes them with `podium reveal`")
	}
	sealed, err := level.ReadSeal(dir)
	if err != nil {
		return Findings{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Findings{}, err
	}
	defer func() { _ = root.Close() }()

	var findings Findings
	findings.checkKept(kept, sealed)
	var proven []*round.Contest
	for _, contest := range shown.Contests {
		v := verifier{games: games, kept: kept, findings: &findings, files: root.FS(), round: shown.Round, contest: contest}
		if err := disk.ReadJSON(filepath.Join(dir, contestDir(contest.Name), fileName), format, &v.proof); err != nil {
			v.differs("%v", err)
		} else {
			v.verify(ctx, sealed)
		}
		proven = append(proven, &round.Contest{Results: contest, History: v.proof.History, Settings: config.Snapshot{Start: v.proof.Start}})
	}
	if overall := shown.Overall; overall != nil && len(findings.Differences) == 0 {
		if findings.Differences = diff("the overall ranking", round.Overall(overall.Method, proven), overall); len(findings.Differences) == 0 {
			findings.Confirmed = append(findings.Confirmed, "the overall ranking follows from the contests' standings")
		}
	}
	for _, commitment := range sealed.Contests {
		if !slices.ContainsFunc(shown.Contests, func(c results.Contest) bool { return c.Name == commitment.Name }) {
			findings.Unproved = append(findings.Unproved, commitment.Name+": it was sealed, and has no results in this round")
		}
	}
	if len(findings.Differences) == 0 {
		findings.checkPages(root.FS(), shown)
	}
	findings.Unproved = append(findings.Unproved,
		"the times, the memory, crashes, exceeded limits, builds and the organizer's decisions: only a live run shows them, so they are taken as stated",
		"that each transcript is what the entry printed")
	return findings, ctx.Err()
}

// A verifier checks one contest.
type verifier struct {
	games    game.List
	kept     []string
	findings *Findings
	files    fs.FS
	round    string
	contest  results.Contest
	proof    proof
}

func (v *verifier) say(list *[]string, format string, args ...any) {
	*list = append(*list, v.contest.Name+": "+fmt.Sprintf(format, args...))
}

func (v *verifier) differs(format string, args ...any) {
	v.say(&v.findings.Differences, format, args...)
}

func (v *verifier) cannotProve(format string, args ...any) {
	v.say(&v.findings.Unproved, format, args...)
}

// step runs a check, and confirms what it returns if it found no difference.
func (v *verifier) step(check func() (confirmed string)) {
	before := len(v.findings.Differences)
	if confirmed := check(); confirmed != "" && len(v.findings.Differences) == before {
		v.say(&v.findings.Confirmed, "%s", confirmed)
	}
}

func (v *verifier) read(file string) ([]byte, error) {
	name := path.Join(contestDir(v.contest.Name), file)
	info, err := fs.Stat(v.files, name)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > game.MaxLevelSize) {
		err = errors.New(name + " is not a regular file, or is too large")
	}
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(v.files, name)
}
