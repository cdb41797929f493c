// Package source makes the copy of an entry that is built, and reads it as far
// as detection needs. Entries arrive by mail from any editor and system, so the
// copy is normalized: sources get Unix line ends and lose their byte order mark,
// programs become executable, and what an IDE left behind stays out.
package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reserved is the folder in a copy that holds the judge's own files.
const Reserved = "_podium"

// HeadSize is enough to tell a file's form, and to hold a #! line.
const HeadSize = 4096

// A Tree is the build copy of an entry.
type Tree struct {
	Dir   string
	Files []*File

	// imported remembers, by the name of a folder for build output, whether a source imports from it.
	imported map[string]bool
}

// A File is one of the entry's own files.
type File struct {
	// Path is relative to the tree, with slashes.
	Path string
	// Origin is its path before any [Tree.Rename].
	Origin string
	Form   Form
	// Text is the content of a source or a script.
	Text string

	code string
}

// Ext is the ending in lower case. Only ".C", which means C++, keeps its case.
func (f *File) Ext() string {
	if ext := path.Ext(f.Path); ext != ".C" {
		return strings.ToLower(ext)
	}
	return ".C"
}

// Stem is the file's name without folder and ending.
func (f *File) Stem() string {
	return strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
}

// Arg is the path in a form that no command takes for a flag.
func (f *File) Arg() string {
	if strings.ContainsAny(f.Path[:1], "-@+") {
		return "./" + f.Path
	}
	return f.Path
}

// Copy copies the regular files of an entry. Those with one of the extensions
// are sources.
func Copy(from, to string, extensions []string) (*Tree, error) {
	tree := &Tree{Dir: to, imported: map[string]bool{}}
	if err := os.MkdirAll(to, 0o755); err != nil {
		return nil, err
	}
	err := filepath.WalkDir(from, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == from:
			return err
		case entry.IsDir() && leftover(entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || leftover(entry.Name()):
			return nil
		}
		relative, err := filepath.Rel(from, name)
		if err != nil {
			return err
		}
		return tree.add(name, &File{Path: filepath.ToSlash(relative)}, extensions)
	})
	return tree, err
}

var leftovers = regexp.MustCompile(`(?i)^(` + Reserved + `|\.(git|svn|hg|idea|vs|vscode|settings|gradle|venv|ds_store|_.*|#.*)|` +
	`__macosx|__pycache__|cmakefiles|cmake-build-.*|.*(~|\.(bak|orig|swp|pdb|ilk|pch|gch|ipch|ncb|sdf|suo)))$`)

func leftover(name string) bool { return leftovers.MatchString(name) }

func (t *Tree) add(from string, file *File, extensions []string) (err error) {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close()) }()
	content := bufio.NewReaderSize(in, HeadSize)
	head, err := content.Peek(HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	t.Files = append(t.Files, file)
	file.Origin, file.Form = file.Path, FormOf(head)
	if !file.Form.Binary() && (file.Form == Script || file.isBuildFile() || slices.Contains(extensions, file.Ext())) {
		data, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		// A script may carry an archive behind its text, which normalizing would ruin.
		if normal := normalize(data); file.Form != Script || !strings.Contains(normal, "\x00") {
			return t.Rewrite(file, normal)
		}
		content = bufio.NewReader(bytes.NewReader(data))
	}
	return t.write(file.Path, content, file.mode())
}

// IsMakefile says whether make would read the file by itself, case aside.
func (f *File) IsMakefile() bool {
	return slices.Contains([]string{"makefile", "gnumakefile"}, strings.ToLower(path.Base(f.Path)))
}

func (f *File) isBuildFile() bool {
	return f.IsMakefile() || slices.Contains([]string{".mk", ".sh", ".mod", ".toml"}, f.Ext())
}

func (f *File) mode() fs.FileMode {
	if f.Form == Script || f.Form.Binary() || f.Ext() == ".sh" {
		return 0o755
	}
	return 0o644
}

// coding is the line by which a Python source states its encoding.
var coding = regexp.MustCompile(`\A((?:#.*\n)?#.*?coding[:=][ \t]*)[-\w.]+`)

// normalize turns UTF-16 into UTF-8. Text without a byte order mark keeps its bytes,
// whatever its encoding, since they are what a literal in C or C++ stands for.
func normalize(data []byte) string {
	decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // what is malformed is replaced, and is no error
	if decoded != string(data) {
		decoded = coding.ReplaceAllString(decoded, "${1}utf-8")
	}
	const dosEnd = "\x1a"
	return strings.TrimRight(strings.ReplaceAll(decoded, "\r\n", "\n"), dosEnd)
}

// Inside returns the part of the tree that lies in a folder.
func (t *Tree) Inside(folder string) *Tree {
	part := &Tree{Dir: t.Abs(folder), imported: map[string]bool{}}
	for _, file := range t.Files {
		if rest, inside := strings.CutPrefix(file.Path, folder+"/"); inside {
			part.Files = append(part.Files, &File{Path: rest, Origin: file.Origin, Form: file.Form, Text: file.Text})
		}
	}
	return part
}

// Rewrite gives a file new text.
func (t *Tree) Rewrite(file *File, content string) error {
	file.Text, file.code = content, ""
	return t.write(file.Path, strings.NewReader(content), file.mode())
}

// Write adds a file of the judge's own, which is not listed in Files.
func (t *Tree) Write(name, content string) error {
	return t.write(name, strings.NewReader(content), 0o644)
}

func (t *Tree) write(name string, content io.Reader, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(t.Abs(name)), 0o755); err != nil {
		return err
	}
	out, err := os.OpenFile(t.Abs(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}

// Rename moves a file within its folder, unless that name is taken.
func (t *Tree) Rename(file *File, base string) error {
	name := path.Join(path.Dir(file.Path), base)
	if t.Find(name) != nil {
		return nil
	}
	old := file.Path
	file.Path = name
	return os.Rename(t.Abs(old), t.Abs(name))
}

// Remove deletes the files that are unwanted.
func (t *Tree) Remove(unwanted func(*File) bool) (err error) {
	t.Files = slices.DeleteFunc(t.Files, func(file *File) bool {
		if !unwanted(file) {
			return false
		}
		err = errors.Join(err, os.Remove(t.Abs(file.Path)))
		return true
	})
	return err
}

// Abs is the place on disk of a path in the tree.
func (t *Tree) Abs(name string) string {
	return filepath.Join(t.Dir, filepath.FromSlash(name))
}

// Find returns the file with this path, or nil.
func (t *Tree) Find(name string) *File {
	if at := slices.IndexFunc(t.Files, func(f *File) bool { return f.Path == name }); at >= 0 {
		return t.Files[at]
	}
	return nil
}

var outputFolder = regexp.MustCompile(`(?i)(^|/)(debug|release|x64|target|obj|out|build|dist|venv|node_modules|testdata|\.[^/]+)/`)

// Sources returns the files with one of the extensions. Those in folders for
// build output count only if there is no other.
func (t *Tree) Sources(extensions ...string) []*File {
	all := Filter(t.Files, func(f *File) bool { return !f.Form.Binary() && slices.Contains(extensions, f.Ext()) })
	return Prefer(all, func(f *File) bool { return !t.output(f) })
}

// output says that a file lies in a folder for build output. A package or a folder of
// headers may be called debug or out too, and then a source elsewhere imports from it.
func (t *Tree) output(file *File) bool {
	match := outputFolder.FindStringSubmatch(file.Path)
	if match == nil {
		return false
	}
	name := match[2]
	if _, known := t.imported[name]; !known {
		folder := regexp.QuoteMeta(name)
		line := regexp.MustCompile(`(?m)^[ \t]*(#[ \t]*include.*\b` + folder + `[/\\]|(import|from)[ \t].*\b` + folder + `\.)`)
		t.imported[name] = slices.ContainsFunc(t.Files, func(f *File) bool { return !outputFolder.MatchString(f.Path) && line.MatchString(f.Text) })
	}
	return !t.imported[name]
}

// Filter returns the files that are wanted.
func Filter(files []*File, wanted func(*File) bool) []*File {
	return slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return !wanted(f) })
}

// Prefer is [Filter], but returns all the files if none is wanted.
func Prefer(files []*File, wanted func(*File) bool) []*File {
	if some := Filter(files, wanted); len(some) > 0 {
		return some
	}
	return files
}

// Args returns [File.Arg] of each file.
func Args(files []*File) []string {
	var args []string
	for _, file := range files {
		args = append(args, file.Arg())
	}
	return args
}
