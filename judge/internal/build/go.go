package build

import (
	"cmp"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// goOffline keeps the go command from the network. The last setting keeps it
// from leaving a telemetry process behind.
var goOffline = []string{"GOTOOLCHAIN=local", "GOPROXY=off", "GOFLAGS=-buildvcs=false", "GO_TELEMETRY_CHILD=2"}

// goTools are what builds Go. cc is empty where there is no C compiler.
type goTools struct {
	goTool, cc Tool
	flags      []string
}

func (j *job) findGo() (goTools, error) {
	row := j.req.Policy.language("go")
	goTool, err := j.find(row.tool)
	if err != nil {
		return goTools{}, err
	}
	cc, _ := j.find(j.req.Policy.language("c").tool) // Go does without
	// Debug information takes a third of a cold build, and stack traces do not need it.
	return goTools{goTool, cc, append([]string{"-trimpath", "-pgo=off", "-gcflags=all=-dwarf=false", "-ldflags=-w"}, row.flags...)}, nil
}

// goBuild is the command that builds a package of the module in a folder of the tree.
func (j *job) goBuild(g goTools, cgo bool, module, output string, args ...string) (sandbox.Spec, error) {
	up := ""
	if module != "." {
		up = strings.Repeat("../", strings.Count(module, "/")+1)
	}
	command := slices.Concat([]string{g.goTool.Path, "build", "-C", "./" + module, "-o", up + output}, g.flags, args)
	spec := j.spec(command, g.goTool, g.cc)
	spec.Env = slices.Concat(spec.Env, goOffline, []string{"GOROOT=" + filepath.Dir(filepath.Dir(g.goTool.Path)), "GOWORK=off", "GOENV=off", "CGO_ENABLED=0"})
	if cgo && g.cc.Path != "" {
		spec.Env = append(spec.Env[:len(spec.Env)-1], "CGO_ENABLED=1", `CC="`+g.cc.Path+`"`)
	}
	if !onlyGo(j.tree) {
		return spec, nil
	}
	spec.Env, spec.Write = append(spec.Env, "GOCACHE="+j.goCache), []string{j.goCache}
	return spec, os.MkdirAll(j.goCache, 0o755)
}

func (j *job) buildGo(p plan) error {
	g, err := j.findGo()
	if err != nil {
		return err
	}
	module, name, err := j.goModule(g, p)
	if err != nil {
		return err
	}
	host := ""
	if p.kind == KindPlugin {
		var obstacle string
		if host, obstacle, err = j.pluginHost(g); err != nil {
			return err
		} else if obstacle != "" {
			j.result.Notes = append(j.result.Notes, "built with a driver, not as a plugin: "+obstacle)
		}
	}
	folder := strings.TrimPrefix(path.Dir(p.start.Path)+"/", module+"/")
	if j.iface.SourceRules != nil {
		j.result.Findings, j.result.Unchecked = j.iface.SourceRules.Go(j.goPackages(p, module, name), path.Join(name, folder), p.driven()), j.own
	}
	packageName, output, args := "main", binary("entry"), []string{"./" + folder}
	switch {
	case host != "":
		output, args = "./"+reservedPath("entry.so"), []string{"-buildmode=plugin", "./" + folder}
	case p.driven():
		packageName, args = "entry", []string{"./" + source.Reserved}
		err = j.linkGoDriver(p, module, name, path.Join(name, folder))
	}
	if err = cmp.Or(err, j.renameGoPackage(p, packageName)); err != nil {
		return err
	}
	if host == "" {
		if err := j.warmGo(g); err != nil {
			return err
		}
	}
	spec, err := j.goBuild(g, host != "" || !onlyGo(j.tree), module, output, args...)
	if err == nil {
		err = j.compile("go build", spec)
	}
	if err != nil {
		return err
	}
	return j.addGo(g, p.function, host, output)
}

// addGo enters a program, or a plugin with its host.
func (j *job) addGo(g goTools, function Function, host, built string) error {
	command := []string{built}
	if host != "" {
		command = []string{binary("host"), built}
		if err := j.linkShared(host, command[0]); err != nil {
			return err
		}
	}
	spec := j.nativeSpec(command, g.cc)
	if j.req.Memory > 0 { // without it, garbage may double the heap
		spec.Env = append(spec.Env, fmt.Sprintf("GOMEMLIMIT=%d", j.req.Memory/8*7))
	}
	if j.result.Kind != KindProgram {
		if err := j.checkFunction(spec, function); err != nil {
			return err
		}
	}
	j.add(Program{Toolchain: g.goTool.Version, Spec: spec})
	return nil
}

var (
	moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)
	goLine     = regexp.MustCompile(`(?m)^go\s+(\S+)`)
)

// goModule returns the folder and the name of the entry's module, which it makes if there is none.
func (j *job) goModule(g goTools, p plan) (folder, name string, err error) {
	for _, file := range p.sources {
		if err := j.tree.Rename(file, file.Stem()+".go"); err != nil {
			return "", "", err
		}
	}
	if err := j.tree.Remove(func(f *source.File) bool { return strings.HasSuffix(f.Path, "_test.go") }); err != nil {
		return "", "", err
	}
	current := "go " + strings.TrimPrefix(version.Lang(g.goTool.Version), "go")
	for folder = path.Dir(p.start.Path); ; folder = path.Dir(folder) {
		if file := j.tree.Find(path.Join(folder, "go.mod")); file != nil {
			named := moduleLine.FindStringSubmatch(file.Text)
			if named == nil {
				return "", "", faultf("%s has no line `module NAME`", file.Path)
			}
			// `go mod init` writes the entrant's release, which the code seldom needs. The driver needs 1.21.
			switch stated := goLine.FindStringSubmatch(file.Text); {
			case stated == nil:
				err = j.tree.Rewrite(file, file.Text+"\ngo 1.21\n")
			case version.Compare("go"+stated[1], g.goTool.Version) > 0:
				err = j.tree.Rewrite(file, goLine.ReplaceAllString(file.Text, current))
			case version.Compare("go"+stated[1], "go1.21") < 0 && p.driven():
				err = j.tree.Rewrite(file, goLine.ReplaceAllString(file.Text, "go 1.21"))
			}
			if named[1] == "main" && p.driven() && err == nil {
				return folder, "entry", j.renameMainModule(file, p.sources)
			}
			return folder, named[1], err
		}
		if folder == "." {
			return folder, "entry", j.tree.Write("go.mod", "module entry\n\n"+current+"\n")
		}
	}
}

// renameMainModule fixes `go mod init main`: a package of that path can be neither imported nor a plugin.
func (j *job) renameMainModule(module *source.File, sources []*source.File) error {
	err := j.tree.Rewrite(module, moduleLine.ReplaceAllStringFunc(module.Text, func(line string) string { return strings.TrimSuffix(line, "main") + "entry" }))
	for _, file := range sources {
		parsed, _ := parseGo(file)
		if parsed == nil {
			continue
		}
		for _, spec := range slices.Backward(parsed.Imports) {
			if at := int(spec.Path.Pos() - parsed.FileStart); strings.HasPrefix(spec.Path.Value, `"main/`) {
				err = cmp.Or(err, j.tree.Rewrite(file, file.Text[:at]+`"entry`+file.Text[at+len(`"main`):]))
			}
		}
	}
	return err
}

// renameGoPackage gives the entry's package the name that its kind needs, and
// passes over any further main beside it.
func (j *job) renameGoPackage(p plan, name string) error {
	beside := func(file *source.File) bool { return path.Dir(file.Path) == path.Dir(p.start.Path) }
	for _, file := range source.Filter(p.sources, beside) {
		parsed, _ := parseGo(file)
		if parsed == nil || !parsed.Name.Pos().IsValid() {
			continue
		}
		start, end := int(parsed.Name.Pos()-parsed.FileStart), int(parsed.Name.End()-parsed.FileStart)
		text := file.Text[:start] + name + file.Text[min(end, len(file.Text)):]
		if isUnusedMain(p, file) {
			text = "package " + name + "\n"
		}
		if err := j.tree.Rewrite(file, text); err != nil {
			return err
		}
	}
	return nil
}

// isUnusedMain says that a file is a test program, which cannot share the entry's package.
func isUnusedMain(p plan, file *source.File) bool {
	if file == p.start || !slices.Contains(p.mains, file) {
		return false
	}
	home, _ := parseGo(p.start)
	parsed, _ := parseGo(file)
	return slices.Contains(p.mains, p.start) || parsed.Name.Name != home.Name.Name
}

// linkGoDriver writes the main package that calls the entry without a plugin.
func (j *job) linkGoDriver(p plan, module, name, entry string) error {
	folder, prefix := path.Join(module, source.Reserved), path.Join(name, source.Reserved)
	if err := j.unpackGoHost(folder, prefix, fmt.Sprintf("entry %q", entry), "entry."+p.function.Name); err != nil {
		return err
	}
	// Importing the host makes it divert the output before any package of the entry starts.
	for _, file := range p.sources {
		parsed, whole := parseGo(file)
		if parsed == nil || !whole || strings.Contains("/"+file.Path, "/vendor/") {
			continue
		}
		end := int(parsed.Name.End() - parsed.FileStart)
		if err := j.tree.Rewrite(file, fmt.Sprintf("%s; import _ %q%s", file.Text[:end], prefix+"/host", file.Text[end:])); err != nil {
			return err
		}
	}
	return os.Remove(j.tree.Abs(path.Join(folder, "host/plugin.go")))
}
