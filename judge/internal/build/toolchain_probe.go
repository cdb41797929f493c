package build

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A compilerFamily says how a tool is asked for its home and its version.
type compilerFamily string

// The families of tools.
const (
	// familyOther is a program that an entrant may have named, and so is never run here.
	familyOther  compilerFamily = ""
	familyGo     compilerFamily = "go"
	familyC      compilerFamily = "c"
	familyJava   compilerFamily = "java"
	familyPython compilerFamily = "python"
	familyRust   compilerFamily = "rust"
)

func probe(ctx context.Context, found string, family compilerFamily) (Tool, error) {
	switch family {
	case familyGo:
		return probeGo(ctx, found)
	case familyC:
		return probeC(ctx, found)
	case familyJava:
		return probeJava(ctx, found)
	case familyPython:
		return probePython(ctx, found)
	case familyRust:
		return probeRust(ctx, found)
	}
	path := followLinks(behindShim(ctx, found))
	return Tool{Path: path, Version: nameOf(found), Read: withLibraries(path)}, nil
}

// ask runs a tool and returns the groups of a pattern in what it prints.
func ask(ctx context.Context, pattern string, command ...string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	// Shims obey files in the working folder, which may be an entrant's.
	cmd.Dir = filepath.VolumeName(command[0]) + string(filepath.Separator)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	printed := strings.ReplaceAll(string(output), "\r\n", "\n")
	first, _, _ := strings.Cut(strings.TrimSpace(printed), "\n")
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, first)
	}
	groups := regexp.MustCompile(pattern).FindStringSubmatch(printed)
	if groups == nil {
		return nil, fmt.Errorf("it answered %q", first)
	}
	return groups[1:], nil
}

func probeGo(ctx context.Context, found string) (Tool, error) {
	said, err := ask(ctx, `(?m)^(.+)\n.*?(go\d\S+).*$`, found, "env", "GOROOT", "GOVERSION")
	if err != nil {
		return Tool{}, err
	}
	return Tool{Path: filepath.Join(said[0], "bin", executableName("go")), Version: said[1], Read: installFolders(said[0])}, nil
}

func probeC(ctx context.Context, found string) (Tool, error) {
	said, err := ask(ctx, `(?m)^(?:.*clang version |.*\) |[^(\n]*?)(\d+\.\d+[.\d]*)`, found, "--version")
	if err != nil {
		return Tool{}, err
	}
	path := followLinks(behindShim(ctx, found))
	read := append(withLibraries(path), installFolders(filepath.Dir(filepath.Dir(path)))...)
	tool := Tool{Path: path, Version: nameOf(found) + " " + said[0], Read: read}
	if !fromDistribution(path) {
		tool.addCompilerParts(ctx)
	}
	return tool, nil
}

func probeJava(ctx context.Context, found string) (Tool, error) {
	name, flag := "java", "-XshowSettings:properties"
	if strings.Contains(nameOf(found), "javac") {
		name, flag = "javac", "-J"+flag
	}
	said, err := ask(ctx, `(?s)java\.home = ([^\n]+).*java\.version = (\S+)`, found, flag, "-version")
	if err != nil {
		return Tool{}, err
	}
	home := strings.TrimSuffix(said[0], string(filepath.Separator)+"jre")
	// Distributions link a JDK's settings from here.
	settings, _ := filepath.Glob("/etc/java*")
	return Tool{Path: inHome(home, name), Version: "java " + said[1], Read: append(installFolders(home), settings...)}, nil
}

func probePython(ctx context.Context, found string) (Tool, error) {
	const script = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sys.implementation.name, sys.version.split()[0], sep='\\n')"
	said, err := ask(ctx, `(.+)\n(.+)\n(.+)\nc?(\w+)\n(3\.\S+)\n`, found, "-I", "-X", "utf8", "-c", script)
	if err != nil {
		return Tool{}, err
	}
	path := said[0]
	if said[1] == said[2] { // a virtual environment is found only by the link's own place
		path = followLinks(path)
	}
	return Tool{Path: path, Version: said[3] + " " + said[4], Read: append(withLibraries(path), installFolders(said[1], said[2])...)}, nil
}

func probeRust(ctx context.Context, found string) (Tool, error) {
	root, err := ask(ctx, `(.+)\n$`, found, "--print", "sysroot")
	if err != nil {
		return Tool{}, err
	}
	path := inHome(root[0], "rustc")
	said, err := ask(ctx, `(?s)(rustc \S+).*host: (\S+)`, path, "-vV")
	if err != nil {
		return Tool{}, err
	}
	return Tool{Path: path, Version: said[0], Target: said[1], Read: installFolders(root[0])}, nil
}

func inShims(path string) bool { return filepath.Base(filepath.Dir(path)) == "shims" }

// behindShim asks a version manager such as rbenv, asdf or mise which program its shim starts.
func behindShim(ctx context.Context, found string) string {
	if !inShims(found) {
		return found
	}
	root := filepath.Dir(filepath.Dir(found))
	name := strings.TrimPrefix(filepath.Base(root), ".")
	for _, manager := range []string{filepath.Join(root, "bin", name), name, followLinks(found)} {
		if nameOf(manager) != name { // only mise's shims are links to the manager
			continue
		}
		if said, err := ask(ctx, `(.+)\n$`, manager, "which", filepath.Base(found)); err == nil && exists(said[0]) {
			return said[0]
		}
	}
	return found
}

// addCompilerParts adds the assembler and the linker that a compiler would take from the judge's
// PATH, and its C++ library, which may be newer than the one that the system's loader finds.
func (t *Tool) addCompilerParts(ctx context.Context) {
	for _, name := range []string{"as", "ld"} {
		said, err := ask(ctx, `(.+)\n$`, t.Path, "-print-prog-name="+name)
		if err != nil {
			continue
		}
		if part, err := exec.LookPath(said[0]); err == nil && filepath.IsAbs(part) && !fromDistribution(part) {
			t.Read = slices.Concat(t.Read, withLibraries(part), dependenciesOf(part))
			t.search("PATH", filepath.Dir(part))
		}
	}
	if said, err := ask(ctx, `^(/.+)\n$`, t.Path, "-print-file-name=libstdc++.so"); err == nil {
		if library, err := filepath.EvalSymlinks(said[0]); err == nil && !fromDistribution(library) {
			t.addSearchFolder(libraryPath, filepath.Dir(library))
		}
	}
}

func inHome(home, name string) string {
	return followLinks(filepath.Join(home, "bin", executableName(name)))
}

// executableName is the name of a program's file on this system.
func executableName(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func nameOf(path string) string {
	return strings.TrimSuffix(filepath.Base(path), ".exe")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
