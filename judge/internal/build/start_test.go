package build_test

import (
	"runtime"
	"testing"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
)

// printsSeven is a program for a task that takes only programs and defines ONLINE_JUDGE.
func printsSeven(name, needs, language string, entry files) example {
	return example{name: name, needs: needs, files: entry, iface: &build.Interface{OnlineJudge: true}, is: language + " program", prints: "7\n"}
}

func TestWhatStartsACProgram(t *testing.T) {
	t.Parallel()
	const stdio = "#include <stdio.h>\n"
	ownTypes := printsSeven("own Visual C++ types", "g++ clang++", "cpp", files{"a.cpp": stdio + `
typedef unsigned long long wide, __int64;
using __int32 = long long;
#if 0
typedef long __int16;
#endif
typedef void (*unused)(__int8, int);
static_assert((__int64)-1 > 0 && sizeof(__int32) == 8 && sizeof(unsigned __int32) == 4 && sizeof(__int16) == 2 && sizeof(__int8) == 1, "");
int main() { puts("7"); }`})
	ownTypes.policy.Compilers = []build.Compiler{{Command: "g++"}, {Command: "clang++"}}
	try(t, []example{
		ownTypes,
		printsSeven("own __int64 in C", "gcc", "c", files{"a.c": stdio + `typedef long long ll, __int64; int main() { __int64 x = 7; printf("%lld\n", x); }`}),
		printsSeven("void main in namespaces and classes", "g++", "cpp", files{"a.cpp": stdio + `
namespace A { void main(); }
void A :: main() { return; }
struct S { void main() { return; } };
namespace B { void main() { puts("7"); } }
int main() { A::main(); S().main(); B::main(); }`}),
		printsSeven("another file's main is in a namespace", "g++", "cpp", files{
			"app.cpp":   stdio + `namespace app { int main() { puts("7"); return 0; } }`,
			"start.cpp": "namespace app { int main(); }\nint main() { return app::main(); }",
		}),
		printsSeven("void main returns in C", "gcc", "c", files{"a.c": stdio + `void main(void); void main(void) { puts("7"); return; } void f(void) { return; }`}),
		printsSeven("void main returns in C++", "g++", "cpp", files{"a.cpp": stdio + `#define int long long
void say() { puts("7"); return; }
#ifdef _WIN32
void main(signed, char**) {
#else
void main() {
#endif
	struct L { void f() { return; } };
	auto a = [&](int x) mutable -> void { if (x) { return; } };
	void (*b[])() = {[] { return; }};
	a(1); b[0]();
	for (int i = 0; i < 1; i++) { if (!b[i]) { return; } }
	return say();
}
void after() { return; }`}),
		printsSeven("K&R", "gcc", "c", files{
			"a.c": stdio + "void main(argc, argv) int argc; char **argv; { say(); return; }",
			"b.c": stdio + "int main();\nint say() { return puts(\"7\"); }",
		}),
		printsSeven("main from a macro", "gcc", "c", files{"a.c": stdio + "#define START(name) int name(void)\nSTART(main) { puts(\"7\"); }"}),
		printsSeven("modules with test mains under #if", "gcc", "c", files{
			"app.c":  stdio + "int seven(void);\nint main(void) { printf(\"%d\\n\", seven()); }",
			"list.c": "int seven(void) { return 7; }\n#ifdef TEST\nint main(void) { return 1; }\n#endif\n",
			"tool.c": "#ifndef LIBRARY\nint main(void) { return 1; }\n#endif\n",
		}),
		printsSeven("main from a macro in a header", "gcc", "c", files{
			"a.c": stdio + "#include \"b.h\"\nSTART { puts(\"7\"); }", "b.h": "#define JOIN(a, b) a##b\n#define START int JOIN(ma, in)(void)\n", "b.c": "int b;",
		}),
		printsSeven("own header in angle brackets", "gcc", "c", files{"src/a.c": "#include <say.h>\nint main(void) { puts(\"7\"); }", "lib/say.h": stdio}),
		{name: "defined twice", needs: "gcc", files: files{"a.c": "int n = 1; int main(void) {}", "b.c": "int n = 2;"}, fails: "^gcc: multiple definition of .n'\n"},
		{name: "missing brace", needs: "gcc", files: files{"a.c": "void f(void) {\nint main() { return 0; }\n"}, fails: `a\.c:\d+:\d+: error`},
	})
}

func TestTheScanHidesNoCompilerError(t *testing.T) {
	t.Parallel()
	const broken, inC = "int main( {\n", `^g(cc|\+\+): a\.c(pp)?:1:\d+: error`
	programs := &build.Interface{}
	try(t, []example{
		{name: "main", needs: "g++", files: files{"a.cpp": broken}, fails: inC},
		{name: "main beside a module", needs: "gcc", iface: programs, files: files{"a.c": broken, "b.c": "int b;"}, fails: inC},
		{name: "main beside a script in Python", needs: "gcc", files: files{"a.c": broken, "plot.py": "print(7)"}, fails: inC},
		{name: "main beside an old program", needs: "gcc", files: files{"a.c": broken, "old": "#!/bin/sh\necho 7\n"}, fails: inC},
		{name: "main that run names", needs: "gcc", settings: build.Settings{Run: "./a"}, files: files{"a.c": broken}, fails: inC},
		{name: "open comment", needs: "gcc", iface: programs, files: files{"a.c": "/* " + cProgram}, fails: inC},
		{
			name: "function", needs: "g++", policy: build.Policy{Kinds: []build.Kind{build.KindFunction}},
			files: files{"a.cpp": "int numMovesToSolve(const Level& level { return 1; }\n"}, fails: inC,
		},
		{name: "Java's main", needs: "javac", files: files{"A.java": "class A { public static void main(String[] x { } }", "B.java": "class B {}"}, fails: `^javac: A\.java:1: error`},
		{name: "Java's class", needs: "javac", iface: programs, files: files{"A.java": "klass A { }", "B.java": "class B {}"}, fails: `^javac: A\.java:1: error`},
		{name: "Java's function", needs: "javac", files: files{"A.java": "class A { static int numMovesToSolve(char[][] l { } }"}, fails: `^javac: A\.java:1: error`},
		{name: "Rust", needs: "rustc gcc", files: files{"a.rs": "fn main( {\n}\n"}, fails: `^rustc: a\.rs:\d+:\d+: error`},
		{name: "Python", needs: "python3", files: files{"a.py": "def num_moves_to_solve level:\n    return 1\n"}, fails: `^python: a\.py:1: SyntaxError`},

		{name: "no main in C", needs: "gcc", iface: programs, files: files{"a.c": "int mian(void) { return 0; }"}, fails: "^the sources have no main"},
		{name: "no main in Rust", needs: "rustc gcc", iface: programs, files: files{"a.rs": "fn mian() {}"}, fails: "^the sources have no main"},
		{name: "no function in C", needs: "gcc", files: files{"a.c": "int solve(const Level l) { return 0; }\n"}, fails: "^the sources define neither"},
		{name: "no function in Rust", needs: "rustc gcc", files: files{"a.rs": "fn solve() {}\n"}, fails: "^the sources define neither"},
		{name: "no function in Java", needs: "javac", files: files{"A.java": "class A {}"}, fails: "^the sources define neither"},
	})
}

func TestOwnVisualTypeBreaksNoRule(t *testing.T) {
	t.Parallel()
	entry := files{"a.cpp": "typedef long long ll, __int64;\n" + cppFunction}
	if result := newRig(t, "g++").build(entry, build.Request{}, sokoslide.Interface); len(result.Programs) == 0 || len(result.Findings) > 0 {
		t.Errorf("%+v", result)
	}
}

func TestWhatStartsAJavaProgram(t *testing.T) {
	t.Parallel()
	try(t, []example{
		printsSeven("other methods called main", "javac", "java", files{
			"a.java": `class A { static void main(int x) {} } class B { static void main() {} } class C { void main(String[] x) {} }
class D { static public void main(final String... x) { System.out.println(7); } }`,
			"Main.java": "class Main { static int main(String[] x) { return 0; } }",
			"Part.java": "class Part { static void main() {} }",
		}),
		printsSeven("the public class comes first", "javac", "java", files{"a.java": `class A { public static void main(String[] x) {} }
public class B { public static void main(String x[]) { System.out.println(7); } }`}),
	})
}

func TestOwnBuildsDefineOnlineJudge(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the compilers' wrappers are shell scripts")
	}
	const judged = "#ifdef ONLINE_JUDGE\n" + cProgram + "#endif\n"
	with := func(settings build.Settings, e example) example {
		e.settings = settings
		return e
	}
	try(t, []example{
		printsSeven("Makefile", "gcc make", "c", files{"a.c": judged, "Makefile": "a: a.c\n\t$(CC) -o a a.c\n"}),
		printsSeven("Makefile that names its compiler", "clang++ make", "cpp", files{
			"a.cpp": judged, "Makefile": "a: a.o\n\tclang++ -Werror -o a a.o\na.o:\n\tclang++ -c a.cpp\n",
		}),
		printsSeven("Makefile with a compiler's path", "/usr/bin/gcc make", "c", files{"a.c": judged, "Makefile": "include tools.mk\na: a.c\n", "tools.mk": "CC=/usr/bin/gcc\n"}),
		printsSeven("Makefile with a path from another machine", "gcc make", "c", files{
			"a.c": judged, "Makefile": "B = /absent\na: a.c\n\t@/opt/absent/bin/gcc -c a.c\n\t$(B)/bin/gcc -o a a.o\n",
		}),
		with(build.Settings{Build: "make CC=/usr/bin/gcc a"}, printsSeven("path in an argument", "/usr/bin/gcc make", "c", files{"a.c": judged})),
		with(build.Settings{Build: "sh make.sh"}, printsSeven("path in a script", "/usr/bin/gcc", "c", files{"a.c": judged, "make.sh": `CC="/usr/bin/gcc"; [ -x /usr/bin/gcc ] && "$CC" -o a a.c`})),
		with(build.Settings{Build: "gcc -o a a.c"}, printsSeven("command", "gcc", "c", files{"a.c": judged})),
		with(build.Settings{Build: "rustc a.rs"}, printsSeven("rustc", "rustc gcc", "rust", files{"a.rs": `fn main() { if cfg!(ONLINE_JUDGE) { println!("7") } }`})),
		with(build.Settings{Run: "java -Xss8m A"}, printsSeven("tuned JVM", "javac", "java", files{
			"A.java": `class A { public static void main(String[] x) { System.out.println(6 + Integer.getInteger("ONLINE_JUDGE")); } }`,
		})),
	})
}
