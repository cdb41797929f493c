package publish

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
)

const (
	manifestFormat = 1
	manifestName   = "published.json"
	begunName      = "publishing.log"
)

// A manifest lists what was written to a round's published folder, so that a file
// which no longer belongs can be removed, and no other. It is private.
type manifest struct {
	Format int  `json:"format"`
	Site   bool `json:"site,omitempty"`
	// Pseudonyms says that authors were withheld.
	Pseudonyms bool     `json:"pseudonyms,omitempty"`
	Files      []string `json:"files"`
}

// showsAuthors says that a round was last published with its entries' own names.
func showsAuthors(privateDir string) bool {
	var m manifest
	return disk.ReadJSON(filepath.Join(privateDir, manifestName), manifestFormat, &m) == nil && len(m.Files) > 0 && !m.Pseudonyms
}

// A folder is a round's published folder while it is written.
type folder struct {
	manifest
	dir, privateDir string
	// begun names each new file before it is written, so that the next command finds
	// what a killed one has left.
	begun disk.Log[string]
	// ours has every file that podium ever wrote, as true if it still belongs.
	ours map[string]bool
}

func openFolder(dir, privateDir string, meter human.Meter) (*folder, error) {
	f := &folder{
		manifest: manifest{Format: manifestFormat}, dir: dir, privateDir: privateDir, ours: map[string]bool{},
		begun: disk.Log[string]{Path: filepath.Join(privateDir, begunName), Format: manifestFormat},
	}
	err := disk.ReadJSON(filepath.Join(privateDir, manifestName), manifestFormat, &f.manifest)
	if errors.Is(err, fs.ErrNotExist) {
		err = cmp.Or(f.setAside(meter), disk.WriteJSON(filepath.Join(privateDir, manifestName), f.manifest))
	}
	if err != nil {
		return nil, err
	}
	for _, name := range f.Files {
		f.ours[name] = false
	}
	_, err = f.begun.ReadNew(func(name string) { f.ours[name] = false })
	return f, errors.Join(err, f.begun.Close())
}

// setAside moves results that were not published from here, as in a clone without
// private/, into the private folder. Nothing could write them again.
func (f *folder) setAside(meter human.Meter) error {
	if _, err := os.Stat(filepath.Join(f.dir, "results.json")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	aside, err := os.MkdirTemp(f.privateDir, "replaced-")
	if err != nil {
		return err
	}
	// A copy, since private/ may be on another disk.
	if err := os.CopyFS(aside, os.DirFS(f.dir)); err != nil {
		return err
	}
	meter.Warn("%s held results that private/ has no record of; they are now in %s", f.dir, aside)
	return os.RemoveAll(f.dir)
}

func (f *folder) put(name string, data []byte) error {
	if _, known := f.ours[name]; !known {
		if err := f.begun.Append(name); err != nil {
			return err
		}
	}
	f.ours[name] = true
	return disk.WriteFile(filepath.Join(f.dir, name), data)
}

// finish removes what no longer belongs, and what a killed command left half written.
func (f *folder) finish() (err error) {
	f.Files = nil
	dirs := map[string]bool{".": true}
	for name := range f.ours {
		dirs[filepath.Dir(name)] = filepath.IsLocal(name)
	}
	for dir, local := range dirs {
		if local {
			err = cmp.Or(err, removeUnfinished(filepath.Join(f.dir, dir)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.ours)) {
		if f.ours[name] {
			f.Files = append(f.Files, name)
		} else {
			err = cmp.Or(err, remove(f.dir, name))
		}
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(disk.WriteJSON(filepath.Join(f.privateDir, manifestName), f.manifest), f.begun.Close()); err != nil {
		return err
	}
	return os.RemoveAll(f.begun.Path)
}

// removeUnfinished removes the temporary files of atomic writes from a folder.
func removeUnfinished(dir string) (err error) {
	files, _ := os.ReadDir(dir) // a folder that is gone has none
	for _, file := range files {
		if strings.HasPrefix(file.Name(), disk.TempPrefix) {
			err = cmp.Or(err, os.Remove(filepath.Join(dir, file.Name())))
		}
	}
	return err
}

// remove removes a file, and the folders that it leaves empty.
func remove(dir, name string) error {
	if !filepath.IsLocal(name) {
		return nil
	}
	if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for name = filepath.Dir(name); name != "." && os.Remove(filepath.Join(dir, name)) == nil; {
		name = filepath.Dir(name)
	}
	return nil
}
