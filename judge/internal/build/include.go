package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// onlineJudge is the name by which contest templates tell a judge from their author's machine.
const onlineJudge = "ONLINE_JUDGE"

// define returns the flag that defines [onlineJudge], where the game wants that.
func (j *job) define(flag string) []string {
	if !j.iface.OnlineJudge {
		return nil
	}
	return []string{flag}
}

// include adds the task's files for the entry's language, over the entry's own.
func (j *job) include() error {
	if j.iface.Include == "" {
		return nil
	}
	language := j.detect().language.name
	for _, folder := range []string{language, "default"} {
		dir := filepath.Join(j.iface.IncludeDir, folder)
		if _, err := os.Stat(dir); folder == "" || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		added, err := source.Copy(dir, filepath.Join(filepath.Dir(j.tree.Dir), "include"), j.req.Policy.extensions())
		if err == nil {
			err = errors.Join(j.merge(added), removeAll(added.Dir))
		}
		if err != nil {
			return fmt.Errorf("adding the task's files to the entry: %w", err)
		}
		j.req.Settings.Language = language
		return j.copyFrom(j.tree.Dir)
	}
	return nil
}

// merge moves files into the job's tree. If one of them is a main file, the program starts there.
func (j *job) merge(added *source.Tree) error {
	for _, file := range added.Files {
		err := j.tree.Remove(func(own *source.File) bool {
			return strings.HasPrefix(file.Path+"/", own.Path+"/") || strings.HasPrefix(own.Path, file.Path+"/")
		})
		to := j.tree.Abs(file.Path)
		if err := errors.Join(err, removeAll(to), os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(added.Abs(file.Path), to)); err != nil {
			return err
		}
	}
	p := j.detect()
	_, mains := p.language.scanTree(added)
	if p.language.name == "python" { // any file can be run, so only its name tells
		mains = source.Filter(mains, func(f *source.File) bool { return strings.EqualFold(strings.Trim(f.Stem(), "_"), "main") })
	}
	if len(mains) > 0 {
		j.req.Settings.Main = mains[0].Path
	}
	return nil
}

func (l language) scanTree(tree *source.Tree) (definers, mains []*source.File) {
	if l.scan == nil {
		return nil, nil
	}
	return l.scan(tree, tree.Sources(l.extensions...), Function{})
}

// named returns the source that a task names as the start: by its path, or as a class.
func named(sources []*source.File, name string) *source.File {
	class := strings.TrimPrefix(path.Ext("."+name), ".")
	for _, fits := range []func(*source.File) bool{
		func(f *source.File) bool { return f.Path == name },
		func(f *source.File) bool { return path.Base(f.Path) == name || f.Stem() == class },
		func(f *source.File) bool { return strings.Contains(f.Code(), "class "+class) },
	} {
		if at := slices.IndexFunc(sources, fits); at >= 0 && name != "" {
			return sources[at]
		}
	}
	return nil
}
