package build

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// A mainForm says how surely a method called main is meant to start the program.
type mainForm int

const (
	noMain mainForm = iota
	// bareMain has no parameter. It and instanceMain start a program only since Java 25.
	bareMain
	// instanceMain takes the arguments, but is not both public and static.
	instanceMain
	classicMain
)

var (
	javaAnnotation = regexp.MustCompile(`@[\w.]+(?:\s*\([^()]*\))?|\bfinal\b`)
	javaBareMain   = regexp.MustCompile(`^main\s*\(\s*\)`)
	javaArgsMain   = regexp.MustCompile(`^main\s*\(\s*(?:java\.lang\.)?String\s*(?:(?:\[\s*\]|\.\.\.)\s*[^\s,()\[\]]+|\s[^\s,()\[\]]+\s*\[\s*\])\s*\)`)
)

// holds says that a method is the class's own, and not that of a class inside it.
func (c javaClass) holds(d source.Definition) bool {
	return len(d.Blocks) == 0 && c.brace < 0 || len(d.Blocks) > 0 && d.Blocks[len(d.Blocks)-1] == c.brace
}

func formOf(code string, main source.Definition) mainForm {
	const longestHead = 400
	before := code[max(main.Offset-longestHead, 0):main.Offset]
	modifiers := strings.Fields(before[strings.LastIndexAny(before, "{};")+1:])
	head := javaAnnotation.ReplaceAllString(code[main.Offset:min(main.Offset+longestHead, len(code))], " ")
	switch {
	case !slices.Contains(modifiers, "void") || slices.Contains(modifiers, "private"):
		return noMain
	case javaBareMain.MatchString(head):
		return bareMain
	case !javaArgsMain.MatchString(head):
		return noMain
	case slices.Contains(modifiers, "public") && slices.Contains(modifiers, "static"):
		return classicMain
	}
	return instanceMain
}

// javaMainClass returns the class of a file that the JVM should start. Of equals it
// prefers the one that the file is named for, and then the first.
func javaMainClass(file *source.File) (best javaClass, form mainForm) {
	mains, name := file.Definitions("main"), strings.TrimSuffix(javaFileName(file), ".java")
	for _, class := range classesOf(file) {
		for _, main := range mains {
			if !class.holds(main) {
				continue
			}
			if f := formOf(file.Code(), main); f > form || f == form && class.simple == name {
				best, form = class, f
			}
		}
	}
	return best, form
}

// javaMains returns the files that could start a program. Beside a classic main that is
// no test, another form counts only in Main.java or in a compact source file.
func javaMains(sources []*source.File) []*source.File {
	hasClassic := slices.ContainsFunc(sources, func(f *source.File) bool {
		_, form := javaMainClass(f)
		return form == classicMain && !testName.MatchString(f.Path)
	})
	return source.Filter(sources, func(f *source.File) bool {
		class, form := javaMainClass(f)
		return form == classicMain || form != noMain && (!hasClassic || class.brace < 0 || f.Stem() == "Main")
	})
}
