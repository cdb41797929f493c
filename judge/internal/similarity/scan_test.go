package similarity

import (
	"io"
	"slices"
	"testing"
)

func TestEachLanguageIsReadWithoutWhatACopyCanChange(t *testing.T) {
	for _, test := range []struct{ path, original, copy, other string }{
		{
			"a.c", `int f(int n) { if (n > 1'000) { return g("a", 'b'); } return n; }`,
			"#include <x.h>\r\n/* it's \" */ static int\tgröße(const int k) {\r\n if (k > 1'000) return h(\"// \\\"\", '\"'); // \"\n return k; }",
			`int f(int n) { if (n > 1'000) { return g("a", 'b'); } return -n; }`,
		},
		{"a.CPP", `auto s = "x"; return s + 1;`, "using namespace std; auto t = R\"z(\n)\" /*)z\"; return t + 1;", `auto s = "x"; return s - 1;`},
		{"a.go", "package a\nfunc f() string { return \"\" + g() }", "package b\nimport (\n\"os\"\n)\nfunc h() string {\nreturn `\\\n//\\` + k()\n}", "func f() int { return \"\" + g() }"},
		{"A.java", `class A { int f() { return g("a") + 1; } }`, "import a.*; public final class B { private int h() { return k(\"\"\"\n\"//\"\"\") + 1; } }", `class A { int f() { return g("a") + 2; } }`},
		{"a.py", "def f(n):\n  yield from n // 2", "from a import (b,\n c)\ndef g(k): # it's\n    '''Say \"\n more'''\n    yield from k // 2", "def f(n):\n  yield from n // 3"},
		{"script", "#!/usr/bin/python3\nprint(a + b)", "#!/usr/bin/env python\nprint(x + y)", "#!/usr/bin/python3\nprint(a + a)"},
		{"a.rs", `fn f<'a>(s: &'a str) { g('x', "y") }`, "use a::{b,\nc};\npub fn h<'b>(t: &'b str) { k('é', r#\"\n\"// \"#); }", `fn f<'a>(s: &'a str) { g(1, "y") }`},
	} {
		keys := func(text string) []runKey { return runKeys([]File{{test.path, text}}) }
		if want := keys(test.original); len(want) == 0 || !slices.Equal(want, keys(test.copy)) || slices.Equal(want, keys(test.other)) {
			t.Errorf("%s: %d runs in the original, %d in its copy, %d in another program", test.path, len(want), len(keys(test.copy)), len(keys(test.other)))
		}
	}
}

func FuzzAnyTextIsTheSameAsItself(f *testing.F) {
	for _, seed := range []string{"", "'", `"\`, "/*", "R\"(", "r#", "#", "1.", "import (", "`", "'\xff", "a = b + c * (d - e) / f[g]\n'''"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.c", "a.go", "a.java", "a.py", "a.rs"} {
			files := []File{{path, text}}
			index := NewIndex([]*Entry{{Name: "a", Files: files}, {Name: "b", Files: files}}, nil)
			pairs := index.Pairs(0)
			if len(runKeys(files)) > 0 && (len(pairs) != 1 || pairs[0].Score != 1) {
				t.Errorf("%s: got %v", path, pairs)
			}
			if err := index.WriteReport(io.Discard, "c", pairs); err != nil {
				t.Error(err)
			}
		}
	})
}
