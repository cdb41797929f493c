package icpc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// amongEntry returns a tool's command in a working folder with the entry's sources, its
// built program and the included files. The tool's own files are named by their full paths, so
// that none of the entry's takes their place. That cannot be done for a command that names none.
//
// The format keeps a tool's files out of that folder, yet other judges let it open them by relative
// paths. So those that it names in this way lie there too, over the entry's. A static validator
// gets none, since an entry could hide a source under such a name.
func (r *caseRun) amongEntry(name string) (spec sandbox.Spec, can bool, err error) {
	spec = r.Programs[name].Spec
	own := spec.Dir
	files, err := r.ownFilesIn(own)
	if err != nil {
		return spec, false, fmt.Errorf("reading the built %s: %w", name, err)
	}
	if name != staticTool {
		spec.Links = files.relative
	}
	spec.Dir, spec.Read, spec.Command = r.Program.Spec.Dir, append(slices.Clip(spec.Read), own), slices.Clone(spec.Command)
	for i, word := range spec.Command {
		if _, err := os.Stat(filepath.Join(own, word)); err == nil && filepath.IsLocal(word) {
			spec.Command[i], can = filepath.Join(own, word), true
		}
	}
	spec.Env = slices.DeleteFunc(slices.Clone(spec.Env), func(pair string) bool { return strings.HasPrefix(pair, "PYTHONPATH=") })
	spec.Env = append(spec.Env, "PYTHONPATH="+strings.Join(files.modules, string(filepath.ListSeparator)))
	if r.Tools[name].Settings.Run == runScript { // or a `python3 -c` in it would import the entry's modules
		spec.Env = append(spec.Env, "PYTHONSAFEPATH=1")
	}
	return spec, can, nil
}

// validateSources has the static validator judge what was handed in.
func (r *caseRun) validateSources(ctx context.Context) (game.RunResult, error) {
	spec, can, err := r.amongEntry(staticTool)
	if err != nil {
		return game.RunResult{}, err
	} else if !can {
		return game.RunResult{}, errors.New("the static validator cannot start among the entry's files; give it a `run` script")
	}
	start := r.Main
	if r.Language == "java" {
		start = strings.TrimSuffix(path.Base(start), ".java")
	}
	spec.Command = slices.Concat(spec.Command, []string{codeOf(r.Language), start, feedbackDir}, r.ValidatorArgs)
	usage, err := r.runTool(ctx, r.withFeedback(spec, map[string][]byte{}), nil)
	if err != nil {
		return game.RunResult{}, err
	}
	return r.rule(game.RunResult{Verdict: results.OK}, usage)
}
