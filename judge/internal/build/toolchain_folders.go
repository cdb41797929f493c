package build

import (
	"os"
	"path/filepath"
	"slices"
)

// InSystemFolder says whether a path lies among the programs and libraries that every
// sandbox shows.
func InSystemFolder(path string) bool {
	return slices.ContainsFunc([]string{"/usr", "/bin", "/sbin", "/lib", "/lib64"}, func(folder string) bool { return within(path, folder) })
}

func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// settle follows a program's links. It keeps the name where it can, since
// clang++ and its like act by the name that they are called by.
func settle(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	named := filepath.Join(filepath.Dir(target), filepath.Base(path))
	if same, err := filepath.EvalSymlinks(named); err == nil && same == target {
		return named
	}
	if direct, err := os.Readlink(path); err == nil && InSystemFolder(path) && InSystemFolder(target) && !filepath.IsAbs(direct) {
		return path
	}
	return target
}

// homes returns what may be shown of folders that tools call their home. Of a
// person's own folder that is only the part with libraries.
func homes(folders ...string) []string {
	var shown []string
	for _, folder := range slices.Compact(folders) {
		if target, err := filepath.EvalSymlinks(folder); err == nil && target != folder && !personal(target) {
			shown = append(shown, present(target)...)
		}
		if personal(folder) {
			shown = append(shown, libraries(folder)...)
		} else {
			shown = append(shown, present(folder)...)
		}
	}
	return shown
}

// beside returns a program, and the libraries that were installed with it.
func beside(path string) []string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	shown := present(slices.Compact([]string{path, target})...)
	if bin := filepath.Dir(target); filepath.Base(bin) == "bin" {
		shown = append(shown, libraries(filepath.Dir(bin))...)
	}
	return shown
}

func libraries(prefix string) []string {
	return present(filepath.Join(prefix, "lib"), filepath.Join(prefix, "lib64"), filepath.Join(prefix, "libexec"), filepath.Join(prefix, "include"))
}

func personal(folder string) bool {
	home, err := os.UserHomeDir()
	return folder == filepath.Dir(folder) || within(os.TempDir(), folder) ||
		err == nil && (within(home, folder) || folder == filepath.Join(home, ".local"))
}

func present(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return InSystemFolder(path) || !exists(path) })
}
