package icpc

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

// entryFiles lists the paths of the files that were handed in.
func (r *caseRun) entryFiles() (names []string, err error) {
	err = fs.WalkDir(os.DirFS(r.Sources), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// handedIn returns an entry's answer to a submit-answer case, as if a program had printed it.
func (r *caseRun) handedIn() (game.RunResult, error) {
	result := game.RunResult{Verdict: results.OK}
	names, err := r.entryFiles()
	if err != nil {
		return result, err
	}
	found := answersTo(r.Level.Name, r.Folders, names)
	if len(found) == 0 {
		return result.Fail(results.WrongAnswer, "the entry has no file %s.out", r.Level.Name), nil
	} else if len(found) > 1 {
		return result.Fail(results.WrongAnswer, "both %s and %s could be the answer; keep one of them", found[0], found[1]), nil
	}
	data, err := os.ReadFile(filepath.Join(r.Sources, found[0]))
	if limit := r.Limits.Output; game.Size(len(data)) > limit {
		return result.Fail(results.OutputLimit, "%s is larger than the output limit of %v", found[0], limit), err
	}
	result.Transcript = clean(data)
	return result, err
}

// answersTo returns the files whose paths end most like a case's name, and of those the least deep.
// A file that fits another of the cases' folders better, such as big/1.out for secret/1, is none of them.
func answersTo(level string, folders, names []string) (found []string) {
	level = strings.ToLower(level)
	best, depth := 0, 0
	for _, name := range names {
		stem := strings.ToLower(name)
		if ext := path.Ext(stem); slices.Contains([]string{".out", ".ans", ".txt"}, ext) {
			stem = strings.TrimSuffix(stem, ext)
		}
		parts := strings.Split(stem, "/")
		same := sameEnd(parts, level)
		fitsBetter := func(folder string) bool { return sameEnd(parts, strings.ToLower(folder)+"/"+path.Base(level)) > same }
		partly := same <= strings.Count(level, "/")
		if same == 0 || partly && (slices.Contains(parts, "sample") || slices.Contains(parts, "secret") || slices.ContainsFunc(folders, fitsBetter)) {
			continue
		}
		if same > best || same == best && len(parts) < depth {
			found, best, depth = nil, same, len(parts)
		}
		if same == best && len(parts) == depth {
			found = append(found, name)
		}
	}
	return found
}

// sameEnd counts the last parts of a path that are those of a case's name.
func sameEnd(parts []string, level string) (same int) {
	wanted := strings.Split(level, "/")
	for same < min(len(parts), len(wanted)) && parts[len(parts)-1-same] == wanted[len(wanted)-1-same] {
		same++
	}
	return same
}

// caseFolders lists the folders that hold cases.
func (p *problemPackage) caseFolders() (folders []string) {
	for _, l := range slices.Concat(p.Samples, p.Secrets) {
		folders = append(folders, path.Dir(l.Name))
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}
