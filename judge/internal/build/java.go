package build

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

const javaClasses = source.Reserved + "/classes"

var (
	javaPackage = regexp.MustCompile(`\bpackage\s+([\pL\w.]+)\s*;`)
	javaName    = regexp.MustCompile(`^[\pL_][\pL\w]*$`)
	javaTest    = regexp.MustCompile(`\bimport\s+(static\s+)?(org\.)?(junit|testng)\.`)
	javaType    = regexp.MustCompile(`((?:\b(?:public|abstract|final|static)\s+)*)\b(?:class|interface|enum|record)\s+([\pL\w$]+)\s*(?:<[^{]*?>\s*)?(?:extends\s+([\pL\w.$]+))?[^{;]*\{|[{}]`)
)

// A javaClass is a type that a source declares.
type javaClass struct {
	file *source.File
	// name is the one that the JVM knows, such as maze.Outer$Inner.
	name, simple, parent string
	modifiers            string
	// brace is the offset at which its body opens, or -1 for a compact source file.
	brace int
}

func classesOf(files ...*source.File) []javaClass {
	var classes []javaClass
	for _, file := range files {
		code, prefix := file.Code(), ""
		if match := javaPackage.FindStringSubmatch(code); match != nil {
			prefix = match[1] + "."
		}
		// A compact source file, whose main stands in no class, is itself the class.
		if slices.ContainsFunc(file.Definitions("main"), func(d source.Definition) bool { return len(d.Blocks) == 0 }) {
			name := file.Stem()
			if !javaName.MatchString(name) {
				name = "Main"
			}
			classes, prefix = append(classes, javaClass{file: file, name: name, simple: name, modifiers: "public", brace: -1}), name+"$"
		}
		prefixes := []string{prefix}
		for _, span := range javaType.FindAllStringSubmatchIndex(code, -1) {
			switch prefix := prefixes[len(prefixes)-1]; code[span[0]] {
			case '}':
				prefixes = prefixes[:max(len(prefixes)-1, 1)]
			case '{':
				prefixes = append(prefixes, prefix)
			default:
				class := javaClass{file: file, modifiers: code[span[2]:span[3]], simple: code[span[4]:span[5]], brace: span[1] - 1}
				if class.name = prefix + class.simple; span[6] >= 0 {
					class.parent = code[span[6]:span[7]]
				}
				classes, prefixes = append(classes, class), append(prefixes, class.name+"$")
			}
		}
	}
	return classes
}

// javaOwners returns the classes that define a method or, for a name with dots,
// the last descendants of that class.
func javaOwners(sources []*source.File, name string) []javaClass {
	classes := classesOf(sources...)
	dot := strings.LastIndex(name, ".")
	if dot < 0 {
		return slices.DeleteFunc(classes, func(c javaClass) bool {
			return name == "" || !slices.ContainsFunc(c.file.Definitions(name), c.holds)
		})
	}
	subclasses := slices.DeleteFunc(slices.Clone(classes), func(c javaClass) bool {
		return c.parent != name && (c.parent != name[dot+1:] || !source.Mentions(c.file.Code(), name[:dot]))
	})
	extends := func(child, parent javaClass) bool {
		return child.parent == parent.simple || child.parent == parent.name
	}
	for i := 0; i < len(subclasses); i++ {
		for _, class := range classes {
			if extends(class, subclasses[i]) && !slices.Contains(subclasses, class) {
				subclasses = append(subclasses, class)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(subclasses), func(c javaClass) bool {
		return strings.Contains(c.modifiers, "abstract") || slices.ContainsFunc(subclasses, func(child javaClass) bool {
			return child != c && extends(child, c) && child.parent != name && !testName.MatchString(child.simple)
		})
	})
}

func withoutJavaTests(sources []*source.File) []*source.File {
	return source.Filter(sources, func(f *source.File) bool {
		return !javaTest.MatchString(f.Code()) && f.Stem() != "module-info" && !strings.Contains("/"+f.Path, "/src/test/java/")
	})
}

func scanJava(_ *source.Tree, sources []*source.File, function Function) (definers, mains []*source.File) {
	sources = withoutJavaTests(sources)
	for _, class := range javaOwners(sources, function.Name) {
		definers = append(definers, class.file)
	}
	return slices.Compact(definers), javaMains(sources)
}

// javacFlags turn annotation processors off, so that javac runs none of the entry's code.
var javacFlags = []string{"-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-J-Xmx1g", "-encoding", "UTF-8", "-proc:none"}

func (j *job) buildJava(p plan) error {
	javac, err := j.find(p.language.tool)
	if err != nil {
		return err
	}
	sources := source.Filter(withoutJavaTests(p.sources), func(f *source.File) bool { return !isUnusedJava(p, f) })
	var driver []string
	if p.driven() {
		if driver, err = j.unpackDriver("java"); err != nil {
			return err
		}
		// An entrant's IDE needs a copy of the game's classes, which ours replace.
		sources = source.Filter(sources, func(f *source.File) bool {
			return f == p.start || !slices.ContainsFunc(classesOf(f), func(c javaClass) bool {
				return slices.Contains(driver, reservedPath(strings.ReplaceAll(c.name, ".", "/")+".java"))
			})
		})
	}
	for _, file := range sources {
		if err := j.tree.Rename(file, javaFileName(file)); err != nil {
			return err
		}
	}
	classPath := []string{javaClasses}
	if j.req.Policy.allowsOwnBuild() {
		jars := source.Filter(j.tree.Files, func(f *source.File) bool { return f.Ext() == ".jar" })
		classPath = append(classPath, source.Args(jars)...)
		j.usage.add(jars...)
	}
	j.usage.add(sources...)
	const separator = string(filepath.ListSeparator)
	command := slices.Concat([]string{javac.Path}, javacFlags, []string{"-cp", strings.Join(classPath, separator), "-d", javaClasses}, p.language.flags, driver, source.Args(sources))
	if err := j.compile("javac", j.spec(command, javac)); err != nil {
		return err
	}
	start, err := javaStart(p, sources)
	if err != nil {
		return err
	}
	classPath = append(classPath, j.javaResources(p)...)
	java := filepath.Join(filepath.Dir(javac.Path), executableName("java"))
	spec := j.spec(slices.Concat([]string{java}, j.javaFlags(), []string{"-cp", strings.Join(classPath, separator)}, start), javac)
	if p.driven() {
		if err := j.checkFunction(spec, p.function); err != nil {
			return err
		}
	}
	j.add(Program{Toolchain: javac.Version, Spec: spec, runtime: []Tool{javac}})
	return nil
}

// javaStart returns the class that the JVM starts, with its arguments.
func javaStart(p plan, sources []*source.File) ([]string, error) {
	if p.driven() {
		owners := javaOwners(sources, p.function.Name)
		if len(owners) == 0 {
			return nil, faultf("no class has `%s`", p.function.Signature)
		}
		return []string{"podium.Driver", owners[max(slices.IndexFunc(owners, func(c javaClass) bool { return c.file == p.start }), 0)].name}, nil
	}
	for _, file := range slices.Concat([]*source.File{p.start}, javaMains(sources)) {
		if class, form := javaMainClass(file); form != noMain {
			return []string{class.name}, nil
		}
	}
	return nil, fault("the sources have no `public static void main(String[] args)`")
}

// javaResources returns the folders whose files a build tool or an IDE would copy beside
// the classes: those of Maven and Gradle, and the top of the sources' packages.
func (j *job) javaResources(p plan) []string {
	top := path.Dir(p.start.Path)
	if match := javaPackage.FindStringSubmatch(p.start.Code()); match != nil {
		top = path.Clean("./" + strings.TrimSuffix("/"+top, "/"+strings.ReplaceAll(match[1], ".", "/")))
	}
	resources := path.Join(top, "../resources")
	files := source.Filter(j.tree.Files, func(f *source.File) bool { return strings.HasPrefix(f.Path, resources+"/") })
	if len(files) == 0 {
		return []string{top}
	}
	j.usage.addData(files...)
	return []string{resources, top}
}

// readJavaCommand returns the simple name of the class that a java command starts,
// and the entry's folder in which it looks first.
func readJavaCommand(command []string) (class, folder string) {
	folder = "."
	for i := 1; i < len(command); i++ {
		switch word := command[i]; {
		case slices.Contains([]string{"-cp", "-classpath", "--class-path"}, word) && i+1 < len(command):
			i++
			folders := slices.DeleteFunc(filepath.SplitList(command[i]), func(part string) bool {
				return !filepath.IsLocal(part) || strings.Contains(part, source.Reserved) || strings.HasSuffix(part, ".jar") || strings.HasSuffix(part, "*")
			})
			folder = append(folders, folder)[0]
		case !strings.HasPrefix(word, "-"):
			return word[strings.LastIndex(word, ".")+1:], folder
		}
	}
	return "main", folder
}

// isUnusedJava says that a file is no part of the entry's program: an older copy of the
// file that it starts with, or, beside a function, a test program that no source uses.
func isUnusedJava(p plan, file *source.File) bool {
	if file == p.start {
		return false
	}
	classes, started := classesOf(file), classesOf(p.start)
	if len(classes) > 0 && len(started) > 0 && classes[0].name == started[0].name {
		return true
	}
	return p.driven() && slices.Contains(p.mains, file) && !slices.ContainsFunc(classes, func(c javaClass) bool {
		return slices.ContainsFunc(withoutJavaTests(p.sources), func(other *source.File) bool { return other != file && source.Mentions(other.Text, c.simple) })
	})
}

// javaFileName is the name that javac demands. An entry of one file bears the entrant's instead.
func javaFileName(file *source.File) string {
	var public string
	for _, class := range classesOf(file) {
		if strings.Contains(class.modifiers, "public") && !strings.Contains(class.name, "$") {
			public = cmp.Or(public, class.simple)
		}
	}
	return cmp.Or(public, file.Stem()) + ".java"
}

// javaFlags fit the JVM to the limits of a run.
func (j *job) javaFlags() []string {
	const smallestStack, largestThreadStack, largestStack = 1 << 20, 256 << 20, 1 << 30
	flags := []string{"-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr", "-Dfile.encoding=UTF-8", "-Djava.io.tmpdir=."}
	flags = append(flags, j.define("-D"+onlineJudge+"=1")...)
	if j.req.Stack > 0 {
		flags = append(flags, fmt.Sprintf("-Xss%dk", min(max(j.req.Stack, smallestStack), largestStack)>>10))
		// The JVM's own threads would each reserve as much as the main one, which a `ulimit -d` counts.
		if j.req.Stack > largestThreadStack {
			flags = append(flags, fmt.Sprint("-XX:ThreadStackSize=", largestThreadStack>>10))
		}
		// Before it uses its reserved stack pages, the JVM inspects every frame.
		// An endless recursion would then run out of time or memory first. Java 8 lacks the option.
		flags = append(flags, "-XX:+IgnoreUnrecognizedVMOptions", "-XX:StackReservedPages=0")
	}
	// This collector grows the heap only as far as live data needs. So its ceiling
	// may lie above the limit, and an entry that needs too much gets memory-limit
	// from the sandbox and no OutOfMemoryError.
	if mebibytes := max(j.req.Memory>>20, 32); j.req.Memory > 0 {
		flags = append(flags, fmt.Sprintf("-Xms%dm", mebibytes/4), fmt.Sprintf("-Xmn%dm", mebibytes/8), fmt.Sprintf("-Xmx%dm", mebibytes*4), "-XX:MinHeapFreeRatio=15")
	}
	return flags
}
