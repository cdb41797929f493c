package similarity

import (
	"path"
	"strings"
)

// A language holds what the scanner must know about a family of sources.
type language struct {
	// id indexes tables with a row for each language.
	id      int
	comment string
	// keywords are the words that a copy cannot rename.
	keywords map[string]bool
	// imports are the words that open a statement which only names a library.
	imports map[string]bool
}

const languageCount = 5

// C and C++ are one language here, since a C entry can be handed in as C++.
var (
	cLanguage = &language{id: 0, comment: "//", imports: wordSet("using"), keywords: wordSet(`
		auto bool break case catch char class continue default delete do double else enum false float for goto
		if int long namespace new nullptr operator return short sizeof struct switch template this throw true try
		typedef typename union unsigned virtual void while`)}
	goLanguage = &language{id: 1, comment: "//", imports: wordSet("import package"), keywords: wordSet(`
		append bool break byte case chan continue default defer else error false float64 for func go goto if int
		int64 interface len make map nil range return select string struct switch true type var`)}
	javaLanguage = &language{id: 2, comment: "//", imports: wordSet("import package"), keywords: wordSet(`
		boolean break byte case catch char class continue default do double else enum extends false finally float
		for if implements instanceof int interface long new null record return short switch this throw throws true
		try void while`)}
	pythonLanguage = &language{id: 3, comment: "#", imports: wordSet("import from"), keywords: wordSet(`
		False None True and as assert break class continue def del elif else except finally for from global if in is
		lambda len nonlocal not or pass print raise range return self try while with yield`)}
	rustLanguage = &language{id: 4, comment: "//", imports: wordSet("use"), keywords: wordSet(`
		Err None Ok Some as bool break continue else enum f64 false fn for i32 i64 if impl in let loop match move
		return self struct trait true type u32 u64 u8 usize where while`)}
)

// optional holds the tokens that can be added or taken away without changing what a program does.
var optional = wordSet("{ } ; const final inline mut private protected pub public static")

var byExtension = map[string]*language{
	".c": cLanguage, ".cc": cLanguage, ".cpp": cLanguage, ".cxx": cLanguage, ".c++": cLanguage,
	".h": cLanguage, ".hh": cLanguage, ".hpp": cLanguage, ".hxx": cLanguage, ".inl": cLanguage, ".tpp": cLanguage,
	".go": goLanguage, ".java": javaLanguage, ".py": pythonLanguage, ".py3": pythonLanguage, ".rs": rustLanguage,
}

// language returns nil for a file that is no source.
func (f File) language() *language {
	if line, _, _ := strings.Cut(f.Text, "\n"); strings.HasPrefix(line, "#!") && strings.Contains(line, "python") {
		return pythonLanguage
	}
	return byExtension[strings.ToLower(path.Ext(f.Path))]
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
