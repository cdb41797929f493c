package build

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// settingsFile is read by the judge. No run sees it, so that a new name or author changes no program.
const settingsFile = "entry.yaml"

// A usage collects the entry's files that a build used. It starts from those
// that a command was given, and follows what they include, import and open.
type usage struct {
	// files are the entry's as they were handed in, by their paths.
	files map[string]*source.File
	// byName lists them under their names in lower case, and byFolder under their folders.
	byName, byFolder map[string][]*source.File
	used             map[string]bool
}

func newUsage(tree *source.Tree) *usage {
	u := &usage{map[string]*source.File{}, map[string][]*source.File{}, map[string][]*source.File{}, map[string]bool{}}
	for _, file := range tree.Files {
		original := *file
		name, folder := strings.ToLower(path.Base(file.Path)), path.Dir(file.Path)
		u.files[file.Path] = &original
		u.byName[name], u.byFolder[folder] = append(u.byName[name], &original), append(u.byFolder[folder], &original)
	}
	u.add(u.files[settingsFile])
	return u
}

func (u *usage) paths() []string { return slices.Sorted(maps.Keys(u.used)) }

// add notes files with all that they refer to. One that the task added or a build made is only followed.
func (u *usage) add(files ...*source.File) {
	for _, file := range files {
		switch {
		case file == nil || u.used[file.Origin]:
		case u.files[file.Origin] == nil:
			u.follow(file)
		default:
			u.used[file.Origin] = true
			u.follow(u.files[file.Origin])
		}
	}
}

var (
	pathWord   = regexp.MustCompile(`[\pL\w./+-]+`)
	quotedPath = regexp.MustCompile(`["'\x60]([\pL\w./+ -]+)["'\x60]`)
	rustModule = regexp.MustCompile(`\bmod\s+(\w+)\s*;`)
	goEmbed    = regexp.MustCompile(`(?m)^[ \t]*//go:embed[ \t]+(.+)`)
	// personalFile matches what a Makefile or a source may name, but no program needs.
	personalFile = regexp.MustCompile(`(?i)(^|/)(\.[^/]+(/.*)?|(readme|authors?|team|report)(\.txt)?|[^/]*\.(env|pem|key|pdf|docx?|odt|rtf|pages|md|tex|pptx?|xlsx?|zip|tgz|gz))$`)
)

// addCommand notes the files that a command line, a script or a Makefile in a folder names.
func (u *usage) addCommand(folder, command string) {
	for _, word := range append(pathWord.FindAllString(command, -1), words(command)...) {
		u.addData(u.files[path.Join(folder, word)], u.files[path.Clean(word)])
		if name := strings.ReplaceAll(word, ".", "/") + ".py"; strings.Contains(command, "-m "+word) {
			u.add(u.files[name], u.files[strings.TrimSuffix(name, ".py")+"/__main__.py"])
		}
	}
}

func (u *usage) addData(files ...*source.File) {
	u.add(source.Filter(files, func(f *source.File) bool { return f != nil && !personalFile.MatchString(f.Path) })...)
}

func (u *usage) follow(file *source.File) {
	folder := path.Dir(file.Path)
	for _, match := range quotedPath.FindAllStringSubmatch(file.Text, -1) {
		u.addData(u.files[path.Join(folder, match[1])], u.files[path.Clean(match[1])])
	}
	switch ext := file.Ext(); {
	case ext == ".go":
		u.followGo(file)
	case ext == ".py" || ext == ".py3":
		u.followPython(file)
	case ext == ".rs":
		for _, match := range rustModule.FindAllStringSubmatch(file.Code(), -1) {
			for _, home := range []string{folder, path.Join(folder, file.Stem())} {
				u.add(u.files[path.Join(home, match[1]+".rs")], u.files[path.Join(home, match[1], "mod.rs")])
			}
		}
	case file.Form == source.Script || file.IsMakefile() || ext == ".sh" || ext == ".mk":
		u.addCommand(folder, file.Text)
	default:
		for _, match := range includeLine.FindAllStringSubmatch(file.Text, -1) {
			name := strings.ReplaceAll(match[1], `\`, "/")
			u.add(findHeader(u.byName[strings.ToLower(path.Base(name))], file, name))
		}
	}
}

func (u *usage) followPython(file *source.File) {
	for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
		u.add(u.files[folder+"/__init__.py"])
	}
	for _, line := range pythonImport.FindAllString(file.Code(), -1) {
		for _, module := range strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" \t\r\n.,();\\", r) }) {
			u.add(slices.Concat(u.byName[module+".py"], u.byName[module+".py3"])...)
			u.add(source.Filter(u.byName["__init__.py"], func(f *source.File) bool { return strings.EqualFold(path.Base(path.Dir(f.Path)), module) })...)
		}
	}
}

func (u *usage) followGo(file *source.File) {
	folder := path.Dir(file.Path)
	u.addGoPackage(folder)
	for up := folder; ; up = path.Dir(up) {
		u.add(u.files[path.Join(up, "go.mod")], u.files[path.Join(up, "go.sum")], u.files[path.Join(up, "vendor/modules.txt")])
		if up == "." {
			break
		}
	}
	for _, match := range goEmbed.FindAllStringSubmatch(file.Text, -1) {
		for _, pattern := range words(strings.ReplaceAll(match[1], "`", `"`)) {
			for name, data := range u.files {
				for up := name; up != "."; up = path.Dir(up) {
					if matched, _ := path.Match(path.Join(folder, strings.TrimPrefix(pattern, "all:")), up); matched {
						u.addData(data)
					}
				}
			}
		}
	}
	parsed, _ := parseGo(file)
	for i := 0; parsed != nil && i < len(parsed.Imports); i++ {
		imported, _ := strconv.Unquote(parsed.Imports[i].Path.Value)
		for _, module := range u.byName["go.mod"] {
			u.addGoPackage(path.Join(path.Dir(module.Path), "vendor", imported))
			if named := moduleLine.FindStringSubmatch(module.Text); named != nil && strings.HasPrefix(imported+"/", named[1]+"/") {
				u.addGoPackage(path.Join(path.Dir(module.Path), imported[len(named[1]):]))
			}
		}
		if inside, ok := strings.CutPrefix(imported, "entry/"); ok {
			u.addGoPackage(inside)
		}
	}
}

func (u *usage) addGoPackage(folder string) {
	for _, file := range u.byFolder[folder] {
		if ext := file.Ext(); !strings.HasSuffix(file.Stem(), "_test") && (ext == ".go" || ext == ".c" || ext == ".h" || slices.Contains(machineCode, ext)) {
			u.add(file)
		}
	}
}

// projectFiles control the tools that an entry's own build may call.
var projectFiles = []string{"cmakelists.txt", "cargo.toml", "cargo.lock", "pom.xml", "build.gradle", "build.xml", "meson.build"}

// addOwnBuild notes what an entry's own build may have compiled, which no command line
// tells: its language's sources, or in an unknown language all files like those that it names.
func (u *usage) addOwnBuild(p plan) {
	u.add(p.sources...)
	extensions := map[string]bool{".c": p.language.name == "cpp"}
	for name := range u.used {
		if ext := u.files[name].Ext(); p.language.name == "" && !slices.Contains([]string{"", ".yaml", ".txt"}, ext) {
			extensions[ext] = true
		}
	}
	for name, file := range u.files {
		if extensions[file.Ext()] || slices.Contains(projectFiles, strings.ToLower(path.Base(name))) {
			u.addData(file)
		}
	}
}
