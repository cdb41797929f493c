package build

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// useCommand makes a command line the entry's program.
func (j *job) useCommand(command, install string) error {
	argv, tools, err := j.resolve(command, install)
	if err != nil {
		return err
	}
	if err := j.checkScriptArgument(words(command)); err != nil {
		return err
	}
	j.addCommand(argv, tools)
	return nil
}

func (j *job) addCommand(argv []string, tools []Tool) {
	program := Program{Spec: j.spec(argv, tools...), runtime: tools}
	if at := slices.IndexFunc(tools, func(t Tool) bool { return t.Path == argv[0] || len(t.Read) > 0 }); at >= 0 {
		program.Toolchain = tools[at].Version
		// The JVM refuses to start if the entry's own tuning contradicts ours.
		tuned := slices.ContainsFunc(argv, func(word string) bool { return strings.HasPrefix(word, "-X") })
		if strings.TrimSuffix(filepath.Base(argv[0]), ".exe") == "java" {
			flags := j.javaFlags()
			if tuned {
				flags = j.define("-D" + onlineJudge + "=1")
			}
			program.Spec.Command = slices.Insert(argv, 1, flags...)
		}
	}
	if j.built {
		program.Spec = j.nativeSpec(program.Spec.Command, slices.Concat(tools, j.calledTools, j.nativeTools())...)
	} else {
		program.Spec.Env = append(program.Spec.Env, noLeakCheck)
	}
	j.add(program)
}

// nativeTools returns the compilers whose libraries a program may need that the entry's own build made.
func (j *job) nativeTools() (tools []Tool) {
	for _, language := range []string{"cpp", "c"} {
		if tool, err := j.find(j.req.Policy.language(language).tool); err == nil {
			tools = append(tools, tool)
		}
	}
	return tools
}

// checkScriptArgument reports `run: python3 gone.py`, which would crash on every level.
func (j *job) checkScriptArgument(run []string) error {
	if len(run) < 2 || j.inTree(run[0]) {
		return nil
	}
	for _, word := range run[1:] {
		if strings.HasPrefix(word, "-") {
			continue
		}
		isCode := slices.Contains(append(j.req.Policy.extensions(), ".jar", ".sh"), path.Ext(word))
		if isCode && !shellSyntax.MatchString(word) && !strings.Contains(word, " ") && !j.inTree(word) {
			return faultf("`run` names %s, which is not among the entry's files", word)
		}
		break
	}
	return nil
}

var (
	shellSyntax = regexp.MustCompile("[|&;<>()$`*?\n]|^\\s*(\\w+=|(cd|exec|exit|export|set|ulimit|\\.|:)\\s)")
	// commandWord finds the programs that a shell line may start.
	commandWord = regexp.MustCompile("(?m)(?:^|[|&;(`])\\s*(?:(?:exec|then|do|else|env|\\w+=\\S*)\\s+)*([\\w./+-]+)")
)

// resolve turns a command line into arguments, and finds the tools that it needs.
func (j *job) resolve(command, install string) ([]string, []Tool, error) {
	argv := words(command)
	switch {
	case len(argv) == 0:
		return nil, nil, fault("entry.yaml has an empty command")
	case !shellSyntax.MatchString(strings.TrimSpace(command)):
		return j.resolveWords(argv, install)
	case runtime.GOOS == "windows":
		return []string{"cmd", "/c", command}, j.toolsOf(command), nil
	}
	return []string{"/bin/sh", "-c", command}, j.toolsOf(command), nil
}

func (j *job) resolveWords(argv []string, install string) ([]string, []Tool, error) {
	name := argv[0]
	for _, candidate := range []string{name, executableName(name)} {
		if j.inTree(candidate) {
			start, tools, err := j.startOf(path.Clean(candidate))
			return append(start, argv[1:]...), tools, err
		}
	}
	if strings.Contains(name, "/") && !path.IsAbs(name) {
		return nil, nil, faultf("the command names %s, which is neither among the entry's files nor made by its build", name)
	}
	tool, err := j.findProgram(name, install)
	if err != nil {
		return nil, nil, err
	}
	tools := []Tool{tool}
	if isShell(name) {
		for _, argument := range argv[1:] {
			tools = append(tools, j.toolsOf(argument)...)
		}
	}
	return append([]string{tool.Path}, argv[1:]...), tools, nil
}

func isShell(name string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "env"}, path.Base(name))
}

// toolsOf returns the installed tools that a shell
// line calls, itself or through the entry's scripts.
func (j *job) toolsOf(line string) []Tool {
	const most = 200
	var tools []Tool
	seen := map[string]bool{}
	for pending := []string{line}; len(pending) > 0; pending = pending[1:] {
		for _, match := range commandWord.FindAllStringSubmatch(pending[0], -1) {
			name := path.Clean(match[1])
			if seen[name] || len(seen) == most {
				continue
			}
			seen[name] = true
			if file := j.tree.Find(name); file != nil {
				if interpreter := interpreterOf([]byte(file.Text)); len(interpreter) > 0 && !isShell(interpreter[0]) {
					pending = append(pending, interpreter[0])
				} else {
					pending = append(pending, file.Text)
				}
			} else if tool, err := j.findProgram(name, ""); err == nil {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// findProgram finds a program that an entry names. Outside the system's folders
// only the name counts, so that no entry chooses what it is shown.
func (j *job) findProgram(name, install string) (Tool, error) {
	if _, err := os.Stat(name); err != nil || !path.IsAbs(name) || !inSystemFolder(name) {
		name = path.Base(name)
	}
	wanted := requirement{toolQuery{Commands: []string{name}}, cmp.Or(install, "install it, so that it is found in the judge's PATH")}
	for _, language := range builtIn() {
		if language.tool.Family == familyPython && slices.Contains(language.tool.Commands, name) {
			wanted = j.req.Policy.language(language.name).tool
		} else if slices.Contains(language.tool.Commands, name) || language.name == "java" && name == "java" {
			wanted.Family, wanted.install = language.tool.Family, language.tool.install
		}
	}
	if name == "cargo" { // rustup's shim needs the home folder; the real one is beside the compiler
		if rust, err := j.find(j.req.Policy.language("rust").tool); err == nil {
			rust.Path = filepath.Join(filepath.Dir(rust.Path), executableName(name))
			return rust, nil
		}
	}
	return j.find(wanted)
}

// inTree says whether the tree has a file or a link of this name.
func (j *job) inTree(name string) bool {
	root, err := os.OpenRoot(j.tree.Dir)
	if err != nil {
		return false
	}
	defer closeQuietly(root)
	info, err := root.Lstat(name)
	return err == nil && !info.IsDir()
}

// open opens a regular file of the tree, by no link that leads outside. It returns nil for all else.
func (j *job) open(name string) *os.File {
	root, err := os.OpenRoot(j.tree.Dir)
	if err != nil {
		return nil
	}
	defer closeQuietly(root)
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, _ := root.Open(name)
	return file
}

func (j *job) head(name string) []byte {
	file := j.open(name)
	if file == nil {
		return nil
	}
	defer closeQuietly(file)
	head, _ := io.ReadAll(io.LimitReader(file, source.HeadSize))
	return head
}

// closeQuietly is for what was only read, and so has nothing to lose.
func closeQuietly(c io.Closer) { _ = c.Close() }
