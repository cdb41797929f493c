package build

import (
	"bytes"
	"debug/elf"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// runnable says that a file is meant to be started or loaded as it is.
func (j *job) runnable(file *source.File) bool {
	if slices.Contains([]string{".o", ".obj", ".a", ".dll", ".dylib"}, file.Ext()) {
		return false
	}
	return file.Form != source.Data || file.Ext() == ".jar" || file.Ext() == ".sh"
}

func (j *job) usePrebuilt(files []*source.File) error {
	j.own = true
	files = source.Prefer(files, func(f *source.File) bool { return !f.Form.Binary() || f.Form == source.Native() })
	files = source.Prefer(files, func(f *source.File) bool { return (f.Ext() == ".so") == (j.req.Settings.Kind == KindPlugin) })
	file, err := choose(files, "run", "could be the program")
	if err != nil {
		return err
	}
	j.usage.add(file)
	kind, language := KindProgram, "executable"
	switch {
	case file.Ext() == ".so":
		kind, language = KindPlugin, "go"
	case file.Ext() == ".jar":
		language = "java"
	case !file.Form.Binary():
		language = "script"
	}
	if err := j.checkPolicy(kind, language); err != nil {
		return err
	}
	if said := j.req.Settings.Kind; said != "" && said != kind {
		return faultf("entry.yaml says `kind: %s`, but %s is a %s", said, file.Path, kind)
	}
	if kind == KindPlugin {
		return j.usePlugin(file)
	}
	return j.useFile(file)
}

func (j *job) useFile(file *source.File) error {
	argv, tools, err := j.startOf(file.Path)
	if err == nil {
		j.addCommand(argv, tools)
	}
	return err
}

// startOf returns the command that starts a file of the tree. Scripts are handed
// to their interpreter, whose place on the entrant's machine means nothing here.
func (j *job) startOf(name string) ([]string, []Tool, error) {
	head := j.head(name)
	file := &source.File{Path: name, Form: source.FormOf(head)}
	interpreter := interpreterOf(head)
	switch {
	case file.Form.Binary():
		return []string{"./" + name}, nil, j.checkBinary(file)
	case head == nil: // a link to a toolchain, as in a virtual environment
		return []string{"./" + name}, j.toolsOf("python3"), nil
	case interpreter == nil:
		interpreter = map[string][]string{".jar": {"java", "-jar"}, ".py": {"python3"}, ".sh": {"sh"}}[file.Ext()]
	}
	if interpreter == nil {
		return nil, nil, faultf("%s cannot be executed: it is not a binary, and has no #! line", name)
	}
	tool, err := j.findProgram(interpreter[0], "")
	tools := []Tool{tool}
	if isShell(interpreter[0]) {
		tools = append(tools, j.toolsOf(name)...)
	}
	return slices.Concat([]string{tool.Path}, interpreter[1:], []string{"./" + name}), tools, err
}

// interpreterOf returns the command in a #! line, without a leading env.
func interpreterOf(head []byte) []string {
	command := source.Shebang(head)
	if len(command) > 1 && path.Base(command[0]) == "env" {
		if at := slices.IndexFunc(command[1:], func(word string) bool { return word[0] != '-' && !strings.Contains(word, "=") }); at >= 0 {
			return command[1+at:]
		}
	}
	return command
}

// machines has no 32-bit processor beside a 64-bit one, since the sandbox refuses its calls.
var machines = map[string]elf.Machine{
	"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64, "386": elf.EM_386, "arm": elf.EM_ARM, "riscv64": elf.EM_RISCV,
}

// checkBinary reports a binary that this machine cannot start, and makes any other executable.
func (j *job) checkBinary(file *source.File) error {
	const advice = "hand in the sources instead"
	if file.Form != source.Native() {
		return faultf("%s was built for %s, and the judge runs on %s; %s", file.Path, file.Form, source.Native(), advice)
	}
	opened := j.open(file.Path)
	if opened == nil {
		return faultf("%s cannot be read", file.Path)
	}
	defer closeQuietly(opened)
	if file.Form != source.Linux {
		return nil
	}
	program, err := elf.NewFile(opened)
	if err != nil || program.Type != elf.ET_EXEC && program.Type != elf.ET_DYN {
		return faultf("%s is damaged, or is not a linked program; %s", file.Path, advice)
	}
	if native, known := machines[runtime.GOARCH]; known && program.Machine != native {
		return faultf("%s was built for another processor (%v) than the judge's (%s); %s", file.Path, program.Machine, runtime.GOARCH, advice)
	}
	if loader := loaderOf(program); loader != "" && (!exists(loader) || !inSystemFolder(loader) && !j.built) {
		return faultf("%s needs a system loader that the judge's machine lacks; link it statically, or %s", file.Path, advice)
	}
	if info, err := opened.Stat(); err != nil || info.Mode().Perm()&0o555 == 0o555 {
		return err
	}
	return opened.Chmod(0o755)
}

// loaderOf returns the path of the program that links another at its start, if it needs one.
func loaderOf(program *elf.File) string {
	for _, segment := range program.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(io.LimitReader(segment.Open(), source.HeadSize))
			return string(bytes.TrimRight(name, "\x00"))
		}
	}
	return ""
}
