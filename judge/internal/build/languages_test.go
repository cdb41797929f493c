package build_test

import (
	"testing"
	"unicode/utf16"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/hashi"
)

const (
	cProgram    = "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n"
	cppFunction = "int numMovesToSolve(const Level& level) { return level[1][2]; }\n"
)

// asNotepad saves text as UTF-16 with a byte order mark.
func asNotepad(text string) string {
	saved := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(text)) {
		saved = append(saved, byte(unit), byte(unit>>8))
	}
	return string(saved)
}

func TestCAndCPlusPlus(t *testing.T) {
	t.Parallel()
	both := build.Policy{Compilers: []build.Compiler{{Command: "g++"}, {Command: "clang++"}}}
	try(t, []example{
		{name: "bare function", needs: "g++ clang++", policy: both, files: files{"a.cpp": cppFunction}, is: "cpp function", prints: driven},
		{
			name: "Visual C++ project", needs: "g++ clang++", policy: both, is: "cpp function", prints: driven, logs: "early\nlate\n",
			files: files{
				"Soko/SOLVER.CPP": asNotepad("#include \"StdAfx.h\"\r\n#include \"lib\\Cells.H\"\r\n// größer\r\ntypedef char Level[16][16];\r\n" +
					"int early = puts(\"early\");\r\nint numMovesToSolve(const Level &l) { puts(\"late\"); return (int)at(l[1], 2); }\r\n" +
					"int _tmain(int argc, _TCHAR* argv[]) { return 1; }\r\n"),
				"Soko/lib/cells.h":     "__forceinline unsigned __int64 at(const char* row, int x) { return x ? at(row + 1, x - 1) : *row; }\r\n\x1a",
				"Soko/stdafx.cpp":      "#include \"stdafx.h\"\r\n",
				"Soko/Debug/old.cpp":   "broken",
				"Soko/Debug/Soko.exe":  "MZ PE\x00\x00",
				"Soko/.vs/cache.cpp":   "broken",
				"Soko/SOLVER.CPP.bak":  "broken",
				"__MACOSX/._SOLVER.cc": "broken",
			},
		},
		{
			name: "test mains and a Makefile are passed over", needs: "g++", is: "cpp function", prints: driven,
			files: files{
				"solver.h": "static inline " + cppFunction, "Makefile": "all:\n\tfalse\n", "check.py": "print(1)\n",
				"main.cpp":       "#include \"solver.h\"\nint main() { Level l; if (numMovesToSolve(l)) { return 1; } }\n",
				"SolverTest.cpp": "#include <gtest/gtest.h>\n",
			},
		},
		{
			name: "a function in a comment or a class is none", needs: "g++", is: "cpp program", prints: "7\n",
			files: files{"-a.cpp": cProgram + "/* " + cppFunction + " */\nstruct S { int numMovesToSolve(int) { return 0; } };\n"},
		},
		{
			name: "kind overrules detection", needs: "g++", settings: build.Settings{Kind: build.KindProgram}, is: "cpp program", prints: "7\n",
			files: files{"a.cpp": "typedef char Level[16][16];\n" + cppFunction + cProgram},
		},
		{
			name: "old C++, with C and an included source", needs: "g++", is: "cpp program", prints: "7\n",
			files: files{
				"main.cpp": "#include <stdio.h>\n#include \"part.cpp\"\nvoid main() { printf(\"%d\\n\", seven()); }\n",
				"part.cpp": "extern \"C\" int six(void);\nint seven() throw(int) { return six() + 1; }\n",
				"six.c":    "int six(void) { int class = 6; return class; }\n",
			},
		},
		{
			name: "C function", needs: "gcc", is: "c function", prints: driven,
			files: files{"a.c": "__forceinline int x(void) { return 2; }\nint numMovesToSolve(const Level level) { return level[1][x()]; }\n"},
		},
		{
			name: "int is long long", needs: "g++", is: "cpp function", prints: driven,
			files: files{"a.cpp": "#define int long long\n" + cppFunction},
		},
		{
			name: "flags of a compiler", needs: "g++", is: "cpp function", prints: driven,
			policy: build.Policy{Compilers: []build.Compiler{{Name: "tuned", Command: "g++ -DROW=1", Flags: build.Flags{"-DCOLUMN=2 -O3"}}}},
			files:  files{"a.cpp": "int numMovesToSolve(const Level& level) { return level[ROW][COLUMN]; }\n"},
		},
		{
			name: "no solution", needs: "gcc", iface: &hashi.Interface, input: "0,0,1\n", is: "c function", prints: "ready\nunsolvable\n",
			files: files{"a.c": "int solveHashi(int n, const int i[][3], int b[][4]) { return n == 1 ? -1 : 0; }\n"},
		},
		{
			name: "its own __int64 for other compilers", needs: "g++", is: "cpp function", prints: driven,
			files: files{"a.cpp": "#ifndef _MSC_VER\ntypedef long long __int64;\n#endif\ntypedef unsigned __int64 wide;\nwide unused();\n" + cppFunction},
		},
		{
			name: "own sources in a folder called debug", needs: "g++", is: "cpp program", prints: "7\n",
			files: files{
				"a.cpp": "#include \"debug/log.h\"\nint main() { say(); }\n", "debug/log.h": "void say();\n",
				"debug/log.cpp": "#include <cstdio>\nvoid say() { puts(\"7\"); }\n", "build/old.cpp": "broken",
			},
		},
		{
			name: "a test main for each system", needs: "g++", is: "cpp function", prints: driven,
			files: files{"a.cpp": "#ifdef _WIN32\nint main(int, char**) {\n#else\nint main() {\n#endif\nreturn 0; }\n" + cppFunction},
		},
		{
			name: "literals keep their bytes", needs: "g++", is: "cpp program", prints: "\xe4 void main( typedef long __int64;\n#include \"a\\B.H\"\n)\" void main(\n",
			files: files{"a/b.h": "", "a.cpp": "#include <cstdio>\nvoid main() { puts(\"\xe4 void main( typedef long __int64;\" R\"x-(\n#include \"a\\B.H\"\n)\" void main()x-\"); }\n"},
		},
		{name: "function in a header alone", needs: "g++", is: "cpp function", prints: driven, files: files{"a.hpp": "#pragma once\ninline " + cppFunction}},
		{name: "program in a header alone", needs: "gcc", policy: build.Policy{Languages: []string{"c"}}, is: "c program", prints: "7\n", files: files{"a.h": cProgram}},
		{
			name: "C++23", needs: "g++ clang++", policy: both, is: "cpp program", prints: "7\n",
			files: files{"a.cpp": "#include <cstdio>\nstatic_assert(__cplusplus > 202002L, \"\");\nint main() { printf(\"%zu\\n\", 7uz); }\n"},
		},
		{
			name: "sanitizer", needs: "gcc", policy: build.Policy{Compilers: []build.Compiler{{Command: "gcc -fsanitize=address,undefined"}}},
			files: files{"a.c": cProgram}, is: "c program", prints: "7\n",
		},
		{name: "undefined function", needs: "gcc", files: files{"a.c": "int f(void);\nint main() { return f(); }"}, fails: `^gcc: [^\n/]*undefined reference to .f'\n`},
		{name: "compiler error", needs: "g++", files: files{"a.cpp": "int main() {\n  return x;\n}\n"}, fails: `a\.cpp:2:10: error: .*x`},
		{name: "two mains", files: files{"a.c": cProgram, "b.c": cProgram}, fails: "a.c and b.c both could start"},
	})
}

func TestJava(t *testing.T) {
	t.Parallel()
	try(t, []example{
		{
			name: "function, renamed and with a comment in Windows-1252", needs: "javac", is: "java function", prints: driven, logs: "ä",
			files: files{
				"mailed.JAVA": "package a.b;\r\npublic class Fast<T> {\r\n static class Cell {}\r\n" +
					" int numMovesToSolve(char[][] l) throws Exception { System.out.println(\"\\u00e4\"); return l[1][2]; } // gr\xf6\xdfer\r\n" +
					" public static void main(String[] x) { System.exit(1); }\r\n}\r\n",
				"FastTest.java": "import org.junit.Test;\nclass FastTest {}\n", "bin/Fast.class": "stale",
			},
		},
		{
			name: "program with much garbage", needs: "javac", is: "java program", prints: "7\n",
			files: files{"src/Main.java": `class Part {}
class Start {
	public static void main(String... x) {
		byte[][] live = new byte[1200][];
		for (int i = 0; i < 12000; i++) live[i % live.length] = new byte[100_000];
		System.out.println(7);
	}
}`},
		},
		{
			name: "package called debug, an old copy and a test main", needs: "javac", is: "java function", prints: driven,
			files: files{
				"A.java":           "import debug.Cells;\nclass A { static int numMovesToSolve(char[][] l) { return Cells.at(l); } }",
				"debug/Cells.java": "package debug;\npublic class Cells { public static int at(char[][] l) { return l[1][2]; } public static void main(String[] x) {} }",
				"old/A.java":       "class A { static int numMovesToSolve(char[][] l) { return 0; } }",
				"Try.java":         "class Try { public static void main(String[] x) { new Simulator(new A()); } }",
			},
		},
		{
			name: "wrong parameter", needs: "javac", fails: "exactly `static int numMovesToSolve.*NoSuchMethod",
			files: files{"A.java": "class A { static int numMovesToSolve(String l) { return 0; } }"},
		},
		{
			name: "Maven's resources", needs: "javac", is: "java program", prints: "78\n",
			files: files{
				"src/test/java/a/Fixtures.java": "package a; import org.mockito.Mockito; class Fixtures {}",

				"pom.xml": "<project/>", "src/main/resources/n.txt": "7", "src/main/java/a/beside.txt": "8",
				"src/main/java/a/A.java": "package a; class A { public static void main(String[] x) throws Exception {" +
					`System.out.printf("%c%c%n", A.class.getResourceAsStream("/n.txt").read(), A.class.getResourceAsStream("beside.txt").read()); } }`,
			},
		},
		{
			name: "literal in Windows-1252", needs: "javac", fails: `^javac: A\.java:1: error: unmappable character`,
			files: files{"A.java": "class A { public static void main(String[] x) { System.out.println(\"\xe4\"); } }"},
		},
		{name: "compiler error", needs: "javac", files: files{"A.java": "class A { void main() { x; } }"}, fails: `A\.java:1: error`},
	})
}

func TestPython(t *testing.T) {
	t.Parallel()
	try(t, []example{
		{
			name: "function in a package", needs: "python3", is: "python function", prints: driven, logs: "ä\n",
			files: files{
				"p/__init__.py": "", "p/deep.py": "def down(n):\n    return n and down(n - 1)\n", "p/old.py": "print 'unused'\n",
				"p/solver.py": "# -*- coding: latin-1 -*-\r\nfrom .deep import down\r\nprint('\xe4')\r\n" +
					"def num_moves_to_solve(level):\r\n    return ord(level[1][2]) + down(5000)\r\nif __name__ == '__main__':\r\n    exit(1)\r\n",
			},
		},
		{
			name: "program", needs: "python3", is: "python program", prints: "7\n",
			files: files{"go.PY": asNotepad("import lib\nprint(lib.N)\n"), "lib.py": "N = 7\n", "test_go.py": "import go\n", "Makefile": "test:\n\tfalse\n"},
		},
		{
			name: "program with an entry point", needs: "python3", is: "python program", prints: "7\n",
			files: files{"__main__.py3": "print(7)\n", "unused.py": "if __name__ == \"__main__\":\n    print(8)\n"},
		},
		{
			name: "function that imports from the top", needs: "python3", is: "python function", prints: driven,
			files: files{"src/a.py": "from src.b import N\ndef num_moves_to_solve(level):\n    return N\n", "src/b.py": "N = 114\n"},
		},
		{
			name: "program that imports from the top", needs: "python3", is: "python program", prints: "7\n",
			files: files{"src/a.py": "from src.b import N\nprint(N)\n", "src/b.py": "N = 7\n"},
		},
		{
			name: "function under another name", needs: "python3", fails: "neither a main nor `def num_moves_to_solve",
			files: files{"a.py": "\"\"\"A solver.\"\"\"\nimport sys\n\nSIDE = 16\ndef numMovesToSolve(level):\n    return len(level)\n"},
		},
		{
			name: "function with processes", needs: "python3", is: "python function", prints: driven, logs: "in a child",
			files: files{"my-solver.py": "import multiprocessing\ndef code(c):\n    print('in a child', flush=True)\n    return ord(c)\n" +
				"def num_moves_to_solve(level):\n    found = set()\n    for method in multiprocessing.get_all_start_methods():\n" +
				"        with multiprocessing.get_context(method).Pool(1) as pool:\n            found.add(pool.apply(code, level[1][2]))\n    return sum(found)\n"},
		},
		{name: "syntax error", needs: "python3", files: files{"a.py": "import b\n", "b.py": "\ndef (\n"}, fails: `b\.py.*SyntaxError`},
	})
}

func TestRust(t *testing.T) {
	t.Parallel()
	try(t, []example{
		{
			name: "function in a module", needs: "rustc gcc", is: "rust function", prints: driven, logs: "thinking",
			files: files{
				"src/main.rs":   "#![allow(dead_code)]\nmod solver;\nfn main() { panic!() }\n",
				"src/solver.rs": "pub fn num_moves_to_solve<'a>(l: &'a [[u8; 16]; 16]) -> u8 { println!(\"thinking\"); l[1][2] }\n",
			},
		},
		{
			name: "function in a nested module", needs: "rustc gcc", is: "rust function", prints: driven,
			files: files{
				"src/main.rs": "mod search;\nfn main() {}\n", "src/search/mod.rs": "pub mod bfs;\nconst ROW: usize = 1;\n",
				"src/search/bfs.rs": "pub fn num_moves_to_solve(l: &[[u8; 16]; 16]) -> u8 { l[super::ROW][2] }\n",
			},
		},
		{
			name: "Cargo project", needs: "rustc gcc", is: "rust program", prints: "7\n",
			files: files{
				"Cargo.toml": "[package]\nname = \"my-solver\"\nedition = \"2018\"\n", "target/debug/build/x.rs": "fn main() {}",
				"src/main.rs": "fn main() { println!(\"{}\", my_solver::N); }\n", "src/lib.rs": "pub const N: i32 = 7;\n",
			},
		},
		{name: "compiler error", needs: "rustc gcc", files: files{"a b.rs": "fn main() { x }\n"}, fails: `cannot find value.*a b\.rs:1:13`},
	})
}
