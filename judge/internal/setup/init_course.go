package setup

import (
	"archive/zip"
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/store"
)

//go:embed course
var exampleCourse embed.FS

// sampleStudents says how each hand-in of the example differs from the model solution.
var sampleStudents = []struct {
	folder string
	edits  *strings.Replacer
}{
	{"Student 1_101_assignsubmission_file", strings.NewReplacer()},
	{"Student 2_102_assignsubmission_file", strings.NewReplacer("  delete[] awaited;\n", "", "for (char", "for(char")},
	{"Student 3_103_assignsubmission_file", strings.NewReplacer("fits && depth == 0", "fits")},
}

// InitCourse writes a worked example of a course into a folder: a task with a Makefile
// project, three checks, a roster, and what Moodle would give out. It overwrites nothing.
func InitCourse(dir string) error {
	var tree, project store.Tree
	err := fs.WalkDir(exampleCourse, "course", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := exampleCourse.ReadFile(name)
		file := store.File{Path: strings.TrimPrefix(name, "course/"), Data: bytes.Replace(data, []byte("uuid: UUID"), []byte("uuid: "+newUUID()), 1)}
		base := path.Base(name)
		if base == "Makefile" || base == "brackets.h" || base == "brackets_test.cpp" || base == "CPPLINT.cfg" {
			tree = append(tree, store.File{Path: "course/" + base, Data: data})
		}
		if path.Dir(file.Path) == "project" {
			project = append(project, store.File{Path: base, Data: data})
		} else if base != "CPPLINT.cfg" {
			tree = append(tree, file)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, file := range project {
		starter := file.Data
		if file.Path == "brackets.cpp" {
			starter = []byte("#include \"./brackets.h\"\n\nbool balanced(const std::string& line) { return line.size() % 2 == 0; }\n")
		}
		tree = append(tree,
			store.File{Path: "submissions/brackets/model/" + file.Path, Data: file.Data},
			store.File{Path: "brackets/attachments/starters/cpp/" + file.Path, Data: starter})
	}
	download, err := sampleDownload(project)
	if err == nil {
		err = writeNew(dir, append(tree, store.File{Path: "hand-ins.zip", Data: download}))
	}
	if err != nil {
		return err
	}
	// Results are often published through git, and lists of people must not go with them.
	return errors.Join(disk.WriteGoMod(filepath.Join(dir, "submissions")), ignore(filepath.Join(dir, ".gitignore"), "/brackets/", "/*.csv", "/*.zip"))
}

func sampleDownload(project store.Tree) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, student := range sampleStudents {
		for _, file := range project {
			w, err := archive.Create(student.folder + "/" + file.Path)
			if err == nil {
				_, err = student.edits.WriteString(w, string(file.Data))
			}
			if err != nil {
				return nil, err
			}
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
