package build_test

import (
	"maps"
	"os"
	"testing"

	"github.com/podium/podium/judge/internal/build"
)

func TestAnEarlierBuildPlaysNoPart(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("/bin/true")
	if err != nil {
		t.Fatal(err)
	}
	const (
		broken  = "int main() { return x; }"
		blamed  = `a\.c:1:\d+: error: `
		foreign = "a.o: a.c /Library/Developer/stdio.h \\\n  /Users/student/gone.h\n"
		rules   = "solver: a.o\n\tcc -o $@ a.o\n"
	)
	old, run := string(data), build.Settings{Run: "./solver"}
	try(t, []example{
		{
			name: "dependency files", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{"a.c": cProgram, "a.d": foreign, ".depend": foreign, "Makefile": rules + "-include a.d\ninclude .depend\n"},
		},
		{
			name: "makedepend", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{"a.c": cProgram, "Makefile": rules + "# DO NOT DELETE\n\n" + foreign},
		},
		{
			name: "source in D, and a cache of CMake", settings: build.Settings{Build: "test ! -e CMakeCache.txt", Run: "cat a.d"}, is: " program", prints: "import a : b;\n",
			files: files{"a.d": "import a : b;\n", "CMakeCache.txt": "CMAKE_HOME_DIRECTORY:INTERNAL=/Users/student\n"},
		},
		{
			name: "make without -B", needs: "gcc make", settings: build.Settings{Build: "make", Run: "sh run.sh"}, fails: blamed,
			files: files{"a.c": broken, "a.o": old, "solver": old, "Makefile": rules, "run.sh": "./solver"},
		},
		{
			name: "script that goes on", needs: "gcc", settings: build.Settings{Build: "sh b.sh", Run: "./solver"}, fails: blamed,
			files: files{"a.c": broken, "solver": old, "b.sh": "gcc -o solver a.c\necho done\n"},
		},
		{
			name: "Makefile that does not make it", needs: "gcc make", settings: run, is: "c program", prints: "7\n",
			files: files{"a.c": cProgram, "solver": old, "Makefile": "style:\n\ttrue\n"},
		},
		{name: "run alone", needs: "gcc", settings: run, files: files{"a.c": broken, "solver": old}, fails: blamed},
		{
			name: "a tool of the build stays", needs: "gcc make", settings: run, is: "c program", prints: "7\n",
			files: files{"a.c": cProgram, "tool": old, "Makefile": "solver: a.c\n\t./tool\n\tcc -o $@ a.c\n"},
		},
	})
}

func TestMakefilesThatClean(t *testing.T) {
	t.Parallel()
	const clean = "clean:\n\trm solver\n"
	entry := func(makefile string) files { return files{"a.c": cProgram, "Makefile": makefile} }
	run := build.Settings{Run: "./solver"}
	try(t, []example{
		{name: "first", needs: "gcc make", settings: run, files: entry("P := solver\n" + clean + "$(P): a.c\n\tcc -o $@ a.c\n"), is: "c program", prints: "7\n"},
		{name: "before", needs: "gcc make", settings: run, files: entry("solver: clean\n\tcc -o $@ a.c\n" + clean), is: "c program", prints: "7\n"},
		{name: "alone", needs: "gcc make", files: entry(clean), is: "c program", prints: "7\n"},
		{name: "a program with such a name", needs: "gcc make", files: entry("cleaner:\n\tfalse\n"), fails: "the command for `cleaner` failed"},
		{name: "another failure", needs: "gcc make", files: entry("prepare:\n\tfalse\n" + clean), fails: "^make: Makefile:2: the command for `prepare` failed with exit status 1\n"},
	})
}

func TestVariablesThatSeveralFilesDefine(t *testing.T) {
	t.Parallel()
	entry := func(more files) files {
		all := files{
			"n.h": "int n; void set(void);", "b.c": "#include \"n.h\"\nvoid set(void) { n = 7; }",
			"a.c": "#include <stdio.h>\n#include \"n.h\"\nint main(void) { set(); printf(\"%d\\n\", n); }",
		}
		maps.Copy(all, more)
		return all
	}
	makefile := files{"Makefile": "CC = /usr/bin/gcc\na: a.o b.o\n"}
	try(t, []example{
		{name: "sources", needs: "gcc", files: entry(nil), is: "c program", prints: "7\n"},
		{name: "Makefile", needs: "gcc make", files: entry(makefile), is: "c program", prints: "7\n"},
		{name: "build", needs: "gcc make", settings: build.Settings{Build: "make"}, files: entry(makefile), is: "c program", prints: "7\n"},
		{
			name: "a build that runs only once", needs: "gcc", settings: build.Settings{Build: "mkdir bin && gcc -o bin/a a.c b.c"},
			files: entry(files{"n.h": "int n = 1; void set(void);"}), fails: "^[^\n]*multiple definition of `n'",
		},
		{name: "with two values", needs: "gcc", files: entry(files{"n.h": "int n = 1; void set(void);"}), fails: "multiple definition of `n'"},
	})
}
