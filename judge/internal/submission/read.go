package submission

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/source"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// Read returns the files of a folder, an archive or a single file, as [Unwrap] leaves them.
func Read(path string) (store.Tree, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, text.Errorf(path, 0, "no such file or folder; check the path")
	}
	tree, isArchive, err := store.Unpack(path)
	if !isArchive && err == nil {
		tree, err = store.ReadTree(path)
		if fault, ok := errors.AsType[*text.Error](err); ok && fault.File != filepath.Base(path) {
			fault.File = filepath.Join(path, fault.File)
		}
	}
	if err != nil && !errors.As(err, new(*text.Error)) {
		err = text.Errorf(path, 0, "cannot be read: %v", err)
	}
	if err == nil && len(tree) == 0 {
		err = text.Errorf(path, 0, "there is no file in it")
	}
	if err != nil {
		return nil, err
	}
	if tree, err = Unwrap(tree); err != nil {
		return nil, text.Errorf(path, 0, "%v", err)
	}
	return tree, nil
}

// maxNesting bounds how many archives may lie within each other.
const maxNesting = 4

// documentExtensions are those of files that people hand in beside their program.
var documentExtensions = strings.Fields(`.pdf .doc .docx .odt .rtf .pages .md .rst .txt .tex .bib .html .htm .eml .url .log
	.png .jpg .jpeg .gif .svg .heic .webp .bmp .mp4 .mov .ppt .pptx .odp .xls .xlsx .ods .numbers .csv`)

// isDocument also takes a text without an ending, such as AUTHORS.
func isDocument(file store.File) bool {
	if ext := strings.ToLower(path.Ext(file.Path)); ext != "" {
		return slices.Contains(documentExtensions, ext)
	}
	return source.FormOf(file.Data[:min(len(file.Data), source.HeadSize)]) == source.Data && !(&source.File{Path: file.Path}).IsMakefile()
}

// Unwrap takes a hand-in out of the folders and archives that it is wrapped in. An
// archive is opened if nothing but documents and an entry.yaml lie beside it.
// Beside sources it stays as it is, since it may be the program's data.
func Unwrap(tree store.Tree) (store.Tree, error) { return UnwrapWithin(tree, store.MaxTreeSize) }

// UnwrapWithin is [Unwrap] for a hand-in that may unpack to limit bytes.
func UnwrapWithin(tree store.Tree, limit int64) (store.Tree, error) {
	for range maxNesting {
		tree = tree.Unwrapped()
		var archives, beside store.Tree
		for _, file := range tree {
			switch {
			case packed.MatchString(file.Path):
				archives = append(archives, file)
			case describes(file.Path) && ownCommands.Match(file.Data):
				return tree, nil
			case describes(file.Path) || disk.Ignored(path.Base(file.Path)) || isDocument(file):
				beside = append(beside, file)
			default:
				return tree, nil
			}
		}
		switch {
		case len(archives) == 0:
			return tree, nil
		case len(archives) > 1:
			return nil, fmt.Errorf("it holds the archives %s and %s, and no source beside them; hand in the one that has the program", text.Quote(archives[0].Path), text.Quote(archives[1].Path))
		}
		var err error
		if tree, err = unpackBeside(archives[0], beside, limit); err != nil {
			return nil, fmt.Errorf("%s: %w", text.Quote(archives[0].Path), err)
		}
	}
	return tree.Unwrapped(), nil
}

// ownCommands matches an entry.yaml whose commands may open an archive themselves.
var ownCommands = regexp.MustCompile(`(?mi)^\s*(build|run)\s*:`)

// unpackBeside returns an archive's files with the others. One whose name is taken moves into a folder.
func unpackBeside(archive store.File, others store.Tree, limit int64) (store.Tree, error) {
	for _, file := range others {
		limit -= int64(len(file.Data))
	}
	content := io.NewSectionReader(bytes.NewReader(archive.Data), 0, int64(len(archive.Data)))
	tree, isArchive, err := store.UnpackFrom(archive.Path, content, limit)
	if err != nil || !isArchive || len(tree) == 0 {
		return nil, cmp.Or(err, errors.New("there is no file in it"))
	}
	tree = tree.Unwrapped()
	taken := map[string]bool{}
	for _, file := range tree {
		top, _, _ := strings.Cut(file.Path, "/")
		taken[disk.Fold(top)] = true
	}
	for _, file := range others {
		if top, _, _ := strings.Cut(file.Path, "/"); taken[disk.Fold(top)] {
			file.Path = path.Join("beside-"+path.Base(archive.Path)+".d", file.Path)
		}
		tree = append(tree, file)
	}
	return tree, nil
}
