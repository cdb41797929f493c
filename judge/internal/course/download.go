package course

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// A download is the work of a whole class: a platform's zip, or a folder.
type download struct {
	path string
	// zip is nil for a folder.
	zip   *zip.ReadCloser
	items []item
	// hasClones says that a folder at its top is under git.
	hasClones bool

	platform Platform
	handIns  []*handIn
	// strays are the files that belong to nobody.
	strays []string
}

// An item is a file of a download, or a folder, whose name then ends in a slash.
type item struct {
	// name has slashes, and the Unicode form in which it is stored.
	name   string
	member *zip.File
}

func openDownload(name string) (*download, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, text.Errorf(name, 0, "no such file or folder; name the zip that the platform gave you, or a folder with one for each student")
	}
	d := &download{path: name}
	if info.IsDir() {
		d.listFolder()
	} else if err := d.listZip(); err != nil {
		return nil, text.Errorf(name, 0, "this is not a zip, or it is damaged (%v); download it again", err)
	}
	d.split()
	return d, nil
}

func (d *download) close() {
	if d.zip != nil {
		_ = d.zip.Close() // it was only read
	}
}

// cloneInZip allows for one folder that holds everything.
var cloneInZip = regexp.MustCompile(`^([^/]+/){1,2}\.git/`)

func (d *download) listZip() (err error) {
	if d.zip, err = zip.OpenReader(d.path); err != nil && !errors.Is(err, zip.ErrInsecurePath) { // that is one hand-in's fault
		return err
	}
	for _, member := range d.zip.File {
		name := strings.TrimPrefix(strings.TrimLeft(strings.ReplaceAll(store.MemberName(member), `\`, "/"), "/"), "./")
		d.hasClones = d.hasClones || cloneInZip.MatchString(name)
		if name != "" && !slices.ContainsFunc(strings.Split(name, "/"), store.PassedOver) {
			d.items = append(d.items, item{norm.NFC.String(name), member})
		}
	}
	return nil
}

// listFolder goes only as deep as a platform's layout does. What cannot be read is
// reported with the hand-in that it belongs to.
func (d *download) listFolder() {
	const deepest = 5
	_ = fs.WalkDir(os.DirFS(d.path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		d.hasClones = d.hasClones || entry.Name() == ".git" && strings.Count(name, "/") == 1
		if !store.PassedOver(entry.Name()) {
			d.items = append(d.items, item{name: name + map[bool]string{true: "/"}[entry.IsDir()]})
		}
		if entry.IsDir() && (store.PassedOver(entry.Name()) || strings.Count(name, "/") == deepest) {
			return fs.SkipDir
		}
		return nil
	})
}

// read returns the files of a part, under the names that they have in the hand-in.
func (d *download) read(p *part) (tree store.Tree, err error) {
	if d.zip != nil {
		var members []*zip.File
		var names []string
		for _, item := range p.items {
			members, names = append(members, item.member), append(names, strings.TrimPrefix(strings.TrimPrefix(item.name, p.path), "/"))
			if !p.isDir {
				names[len(names)-1] = p.as
			}
		}
		tree, err = store.UnpackMembers(members, names)
	} else if info, statErr := os.Lstat(d.abs(p)); statErr == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, errors.New("it is a link; put a copy there") // it could lead to the hidden levels
	} else {
		tree, err = store.ReadTree(d.abs(p))
	}
	for i := range tree {
		if tree[i].Path = norm.NFC.String(path.Join(p.as, tree[i].Path)); !p.isDir {
			tree[i].Path = norm.NFC.String(p.as)
		}
		if !fs.ValidPath(tree[i].Path) || tree[i].Path == "." {
			return nil, errors.New("a file in it has no proper name")
		}
	}
	return tree, err
}

func (d *download) abs(p *part) string { return filepath.Join(d.path, filepath.FromSlash(p.path)) }

// RefuseClass returns an error if a zip or folder that is to be one entry is the
// download of a learning platform, with the work of several students.
func RefuseClass(name, contest string) error {
	d, err := openDownload(name)
	if err != nil {
		return nil // then it is no download
	}
	defer d.close()
	labels := map[string]bool{}
	for _, h := range d.handIns {
		if d.platform == Canvas { // the files of one entry may be called case_1_2_in.txt
			labels[h.label] = true
		} else {
			labels[h.label+h.number] = true
		}
	}
	if d.platform == Plain || len(labels) < 2 || d.platform != Moodle && slices.ContainsFunc(d.strays, isCode) {
		return nil
	}
	return text.Errorf(name, 0, "this is a download from %s with %d hand-ins, and not one entry; take them in with `%s`",
		d.platform, len(d.handIns), human.ShellCommand("podium", "import", contest, name))
}
