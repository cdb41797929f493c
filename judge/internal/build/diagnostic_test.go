package build

import (
	"testing"

	"github.com/podium/podium/judge/internal/source"
)

func TestTheQuotedLineNamesTheCause(t *testing.T) {
	const summary = "collect2: error: ld returned 1 exit status\n"
	for log, want := range map[string]string{
		"/usr/bin/ld: cannot find -lgmp: No such file or directory\n" + summary:                                      "cannot find -lgmp: No such file or directory",
		"/usr/bin/ld: /tmp/cc1.o: in function `main':\na.c:(.text+0x1): undefined reference to `f'\n" + summary:      "a.c:(.text+0x1): undefined reference to `f'",
		"/usr/bin/ld: /tmp/cc1.o:(.bss+0x0): multiple definition of `n'\n" + summary:                                 "multiple definition of `n'",
		"a.c:(.text+0x9): relocation truncated to fit: R_X86_64_PC32\n" + summary:                                    "the static data is too large to link (relocation truncated to fit: R_X86_64_PC32)",
		"/usr/bin/ld: a.o: in function `f':\n/usr/bin/ld: something new\n" + summary:                                 "/usr/bin/ld: something new",
		"a.c:1:1: warning: bad error: x\n    1 | puts(\"error: \");\n12345 | \"error: \"\na.c:2:3: error: no y\n":    "a.c:2:3: error: no y",
		"error: linking with `cc` failed: exit status: 1\n  = note: rust-lld: error: undefined symbol: f\n":          "rust-lld: error: undefined symbol: f",
		"warning: unused\n --> a.rs:1:1\nerror[E0425]: cannot find value\n --> a.rs:2:3\nerror: aborting due to 1\n": "a.rs:2:3: error[E0425]: cannot find value",
		"  File \"b.py\", line 2\n    def (\nSyntaxError: invalid syntax\n":                                          "b.py:2: SyntaxError: invalid syntax",
	} {
		if got := firstDiagnostic(log); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACompactJavaSourceIsItsOwnClass(t *testing.T) {
	for name, want := range map[string]string{"Sum.java": "Sum", "my-entry.java": "Main"} {
		file := &source.File{Path: name, Text: "public record Pair(int a) {}\nvoid main() { IO.println(1); }\n"}
		owners := javaOwners([]*source.File{file}, "main")
		if len(owners) != 1 || owners[0].name != want || javaFileName(file) != want+".java" {
			t.Errorf("%s: got %+v in %s", name, owners, javaFileName(file))
		}
	}
}
