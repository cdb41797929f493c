package build

import (
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// inSystemFolder says whether a path lies among the programs and libraries that every
// sandbox shows.
func inSystemFolder(path string) bool {
	return slices.ContainsFunc([]string{"/usr", "/bin", "/sbin", "/lib", "/lib64"}, func(folder string) bool { return within(path, folder) })
}

func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// followLinks follows a program's links. It keeps the name where it can, since
// clang++ and its like act by the name that they are called by.
func followLinks(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	named := filepath.Join(filepath.Dir(target), filepath.Base(path))
	if same, err := filepath.EvalSymlinks(named); err == nil && same == target {
		return named
	}
	if direct, err := os.Readlink(path); err == nil && inSystemFolder(path) && inSystemFolder(target) && !filepath.IsAbs(direct) {
		return path
	}
	return target
}

// installFolders returns what may be shown of folders that tools call their home. Of a
// person's own folder that is only the part with libraries.
func installFolders(folders ...string) []string {
	var shown []string
	for _, folder := range slices.Compact(folders) {
		if target, err := filepath.EvalSymlinks(folder); err == nil && target != folder && !personal(target) {
			shown = append(shown, existingOutsideSystem(target)...)
		}
		if personal(folder) {
			shown = append(shown, libraries(folder)...)
		} else {
			shown = append(shown, existingOutsideSystem(folder)...)
		}
	}
	return shown
}

// withLibraries returns a program, and the libraries that were installed with it.
func withLibraries(path string) []string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	shown := existingOutsideSystem(slices.Compact([]string{path, target})...)
	if bin := filepath.Dir(target); filepath.Base(bin) == "bin" {
		shown = append(shown, libraries(filepath.Dir(bin))...)
	}
	return shown
}

func libraries(prefix string) []string {
	return existingOutsideSystem(filepath.Join(prefix, "lib"), filepath.Join(prefix, "lib64"), filepath.Join(prefix, "libexec"), filepath.Join(prefix, "include"),
		filepath.Join(prefix, "pyvenv.cfg"))
}

// homes matches the usual places of all users' home folders.
var homes = regexp.MustCompile(`^/(root|(home|Users)(/[^/]+)?)$`)

// personal says that a folder, by whatever name, holds more than software: it is a home or an event.
func personal(folder string) bool {
	target := followLinks(folder)
	if target == filepath.Dir(target) || within(followLinks(os.TempDir()), target) || homes.MatchString(folder) || homes.MatchString(target) || ofEvent(target) {
		return true
	}
	home, err := os.UserHomeDir()
	return err == nil && (within(home, folder) || within(followLinks(home), target) || target == followLinks(filepath.Join(home, ".local")))
}

// ofEvent says that a folder is an event's, or lies among its entries and private files.
// The sandbox hides an event within a folder that it shows, but shows what it is asked for by name.
func ofEvent(folder string) bool {
	isEvent := func(dir string) bool { return exists(filepath.Join(dir, EventFile)) }
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := filepath.Base(dir); (name == "private" || name == "submissions") && isEvent(filepath.Dir(dir)) {
			return true
		}
	}
	return isEvent(folder)
}

// EventFile is the file that makes a folder an event.
const EventFile = "contests.yaml"

func existingOutsideSystem(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return inSystemFolder(path) || !exists(path) })
}

// libraryPath tells the system's loader where else to look.
const libraryPath = "LD_LIBRARY_PATH"

// searchVariables are what `module load` and `spack load` set for a toolchain.
var searchVariables = []string{libraryPath, "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}

// fromDistribution says that a file came with the system, whose tools need no variable.
func fromDistribution(path string) bool {
	return slices.ContainsFunc([]string{"/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/bin", "/lib", "/lib64"}, func(folder string) bool { return within(path, folder) })
}

// addDependencies adds what a tool from elsewhere than the distribution relies on: the
// other packages of its package manager, and the folders in the judge's search variables.
func (t *Tool) addDependencies() {
	parts := t.Search["PATH"]
	delete(t.Search, "PATH")
	if bin := filepath.Dir(t.Path); bin != "/usr/bin" {
		t.search("PATH", bin)
	}
	t.search("PATH", parts...)
	if fromDistribution(t.Path) {
		return
	}
	t.Read = append(t.Read, dependenciesOf(t.Path)...)
	for _, key := range searchVariables {
		for _, folder := range filepath.SplitList(os.Getenv(key)) {
			t.addSearchFolder(key, folder)
		}
	}
}

// addSearchFolder shows a folder and lists it in a variable, unless it is a person's own.
func (t *Tool) addSearchFolder(key, folder string) {
	if folder = filepath.Clean(folder); filepath.IsAbs(folder) && exists(folder) && !personal(folder) {
		t.Read = append(t.Read, existingOutsideSystem(folder)...)
		t.search(key, folder)
	}
}

func (t *Tool) search(key string, folders ...string) {
	for _, folder := range folders {
		if t.Search == nil {
			t.Search = map[string][]string{}
		}
		t.Search[key] = append(t.Search[key], folder)
	}
}

// dependenciesOf returns the folders of other packages that a program is linked against. Its own
// place does not tell them all: Spack copies programs into views, and chains several installations.
func dependenciesOf(program string) []string {
	program = followLinks(program)
	folders := packageFolders(program)
	for _, folder := range linkedFolders(program) {
		if filepath.IsAbs(folder) {
			folders = slices.Concat(folders, sharedLibraries(folder), packageFolders(followLinks(folder)))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

var (
	libraryFolder = regexp.MustCompile(`^lib(32|64)?$`)
	libraryFile   = regexp.MustCompile(`\.so(\.\d+)*$`)
)

// sharedLibraries returns what a loader needs of a folder. One that is not named for libraries may hold anything else too.
func sharedLibraries(folder string) (shown []string) {
	if libraryFolder.MatchString(filepath.Base(followLinks(folder))) && !personal(folder) {
		return existingOutsideSystem(folder)
	}
	entries, _ := os.ReadDir(folder) // a folder of the machine that built the program may be missing
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); libraryFile.MatchString(path) && !entry.IsDir() && !personal(path) {
			shown = append(shown, path)
		}
	}
	return existingOutsideSystem(shown...)
}

// linkedFolders returns where a program for Linux says that its loader and its libraries are.
func linkedFolders(program string) (folders []string) {
	file, err := elf.Open(program)
	if err != nil {
		return nil
	}
	defer closeQuietly(file)
	if loader := loaderOf(file); loader != "" {
		folders = append(folders, filepath.Dir(loader))
	}
	for _, tag := range []elf.DynTag{elf.DT_RPATH, elf.DT_RUNPATH} {
		lists, _ := file.DynString(tag) // a static program has none
		for _, folder := range filepath.SplitList(strings.Join(lists, ":")) {
			folders = append(folders, filepath.Clean(strings.ReplaceAll(folder, "$ORIGIN", filepath.Dir(program))))
		}
	}
	return folders
}

// packageFolders returns where Homebrew, Spack or conda keep their packages, if one of
// them installed a program. Its libraries and its loader may lie in any of those.
func packageFolders(program string) []string {
	inside := func(root string, names ...string) []string {
		for i, name := range names {
			names[i] = filepath.Join(root, name)
		}
		return existingOutsideSystem(names...)
	}
	for folder := filepath.Dir(program); !personal(folder); folder = filepath.Dir(folder) {
		switch {
		case filepath.Base(folder) == "Cellar":
			return inside(filepath.Dir(folder), "Cellar", "opt", "bin", "include", "lib", "libexec", "share", "etc/ld.so.cache", "etc/clang")
		case exists(filepath.Join(folder, ".spack-db")):
			return existingOutsideSystem(folder)
		case exists(filepath.Join(folder, "conda-meta")):
			return inside(folder, "bin", "include", "lib", "libexec", "share")
		}
	}
	return nil
}
