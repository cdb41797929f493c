//go:build amd64 || arm64

package sandbox

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// tool returns the path of a program, behind all links.
func tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("needs %s: it is not installed", name)
	}
	return resolve(path)
}

// atEachLevel runs a test under Full and under Landlock.
func atEachLevel(t *testing.T, test func(*testing.T, *Sandbox)) {
	for _, level := range []Isolation{Full, Landlock} {
		t.Run(string(level), func(t *testing.T) { test(t, openAt(t, level)) })
	}
}

func openAt(t testing.TB, level Isolation) *Sandbox {
	t.Helper()
	baseView, err := newBaseView(nil)
	must(err)
	p := newPool(level, baseView)
	t.Cleanup(func() { _ = p.close() })
	if err := p.probe(); err != nil {
		t.Skipf("needs the level %s: %v", level, err)
	}
	return &Sandbox{runner: p, support: support{level: level}}
}

// javaHabits and pythonHabits do what honest entries do, and what a filter could break.
const javaHabits = `import java.nio.file.*;
public class Main { public static void main(String[] x) throws Exception {
	Files.writeString(Path.of("answer"), "42");
	var deep = new Thread(null, () -> {}, "deep", 1 << 28);
	deep.start();
	deep.join();
	System.out.println(Files.readAllLines(Path.of("answer")).get(0));
} }`

const pythonHabits = `import asyncio, getpass, mmap, multiprocessing, resource, shutil, subprocess, threading
resource.setrlimit(resource.RLIMIT_STACK, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
subprocess.run("ulimit -s unlimited && touch note", shell=True, check=True)
shutil.copy2("note", "copy")
getpass.getuser()
mmap.mmap(-1, 1 << 20)
asyncio.run(asyncio.sleep(0))
forking = multiprocessing.get_context("fork")
ours, theirs = forking.Pipe()
forking.Process(target=theirs.send, args=[42]).start()
multiprocessing.Array("i", 1000)[999] = 1
for method in multiprocessing.get_all_start_methods():
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(abs, [1, -2]) == [1, 2]
    with multiprocessing.get_context(method).Manager() as manager:
        assert list(manager.list([1])) == [1]
threading.stack_size(1 << 29)
threading.Thread(target=print, args=[ours.recv()]).start()
`

func TestToolchainsWorkUnder256MiB(t *testing.T) {
	t.Run("java", func(t *testing.T) {
		java := filepath.Join(tool(t, "javac"), "../java")
		atEachLevel(t, func(t *testing.T, s *Sandbox) {
			spec := Spec{
				Command: []string{java, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-Xlog:disable", "Main.java"},
				Read:    []string{filepath.Join(java, "../..")}, Files: map[string][]byte{"Main.java": []byte(javaHabits)},
			}
			expect(t, s, limited(spec, 256*mib), "42")
		})
	})
	t.Run("python", func(t *testing.T) {
		spec := limited(pythonSpec(t)(pythonHabits), 256*mib)
		atEachLevel(t, func(t *testing.T, s *Sandbox) { expect(t, s, spec, "42") })
		t.Run("no-listener", func(t *testing.T) {
			expect(t, openChanged(t, Full, func(c *config) { c.NoListener = true }), spec, "42")
		})
	})
}

// pythonSpec returns the way to run a piece of Python.
func pythonSpec(t *testing.T) func(code string) Spec {
	t.Helper()
	where, err := exec.Command(tool(t, "python3"), "-c", "import sys; print(sys.executable, sys.base_prefix, sep='\\n')").Output()
	must(err)
	paths := strings.Split(strings.TrimSpace(string(where)), "\n")
	return func(code string) Spec { return Spec{Command: []string{resolve(paths[0]), "-c", code}, Read: paths[1:]} }
}

func TestToolBuildsCannotIncludeSecrets(t *testing.T) {
	compiler := tool(t, "gcc")
	atEachLevel(t, func(t *testing.T, s *Sandbox) {
		secret := filepath.Join(t.TempDir(), "answers")
		must(os.WriteFile(secret, []byte("int answer = 42;"), 0o644))
		for header, wantExit := range map[string]int{"stdio.h": 0, secret: 1} {
			source := "#include <" + header + ">\nint main(void) { return 0; }\n"
			spec := Spec{Command: []string{compiler, "main.c"}, Dir: t.TempDir(), InPlace: true, Files: map[string][]byte{"main.c": []byte(source)}}
			if _, usage := judge(t, s, spec); usage.Exit != wantExit {
				t.Errorf("%s: exit %d: %s", header, usage.Exit, usage.Log)
			}
		}
	})
}

func TestToolSanitizersRun(t *testing.T) {
	const source = "#include <stdio.h>\n#include <stdlib.h>\n" +
		"int main(int n, char **v) { for (int i = 1; i < n; i++) printf(\"%p\", malloc(9)); puts(\"42\"); }"
	for _, sanitizers := range []string{"address,undefined", "thread"} {
		dir := t.TempDir()
		compile := exec.Command(tool(t, "gcc"), "-fsanitize="+sanitizers, "-x", "c", "-o", dir+"/main", "-")
		compile.Stdin = strings.NewReader(source)
		if compile.Run() != nil || exec.Command(dir+"/main").Run() != nil {
			t.Skip("needs gcc with working sanitizers: " + sanitizers)
		}
		atEachLevel(t, func(t *testing.T, s *Sandbox) {
			spec := limited(Spec{Command: []string{"./main"}, Dir: dir}, 256*mib)
			expect(t, s, spec, "42")
			if s.Isolation() == Full && sanitizers != "thread" {
				spec.Command = append(spec.Command, "leak", "leak", "leak")
				if _, usage := judge(t, s, spec); !strings.Contains(string(usage.Log), "detected memory leaks") {
					t.Errorf("a leak is not found: %s", usage.Log)
				}
			}
		})
	}
}

// BenchmarkStart runs an empty static C program by each means in turn, so that
// noise meets all alike, and reports medians. A judged run has its limits, a new
// scratch folder, its input and output, and its usage.
func BenchmarkStart(b *testing.B) {
	bwrap, dir := tool(b, "bwrap"), b.TempDir()
	compile := exec.Command(tool(b, "gcc"), "-O2", "-static", "-x", "c", "-o", dir+"/empty", "-")
	compile.Stdin = strings.NewReader("int main(void) { return 0; }")
	must(compile.Run())
	spec := Spec{Command: []string{"./empty"}, Dir: dir, Limits: Limits{CPU: time.Second, Wall: actTimeout, Memory: 256 * mib, Stack: 2 * mib}}
	judged := func(s *Sandbox, spec Spec) func() {
		return func() {
			if _, usage := judge(b, s, spec); usage.Exit != 0 {
				b.Fatalf("%+v", usage)
			}
		}
	}
	means := map[string]func(){
		"bare": func() { must(exec.Command(dir + "/empty").Run()) },
		"bwrap": func() {
			must(exec.Command(bwrap, "--unshare-all", "--ro-bind", "/usr", "/usr", "--ro-bind", dir, "/entry",
				"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "/entry/empty").Run())
		},
		"full":     judged(openAt(b, Full), spec),
		"landlock": judged(openAt(b, Landlock), spec),
	}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, run := range means {
			for range 20 { // in a row, so that what a run leaves the kernel to do falls on its own kind
				began := time.Now()
				run()
				times[name] = append(times[name], time.Since(began))
			}
		}
	}
	median := map[string]float64{}
	for name, all := range times {
		slices.Sort(all)
		median[name] = all[len(all)/2].Seconds() * 1000
		b.ReportMetric(median[name], name+"-ms")
	}
	b.ReportMetric(median["full"]/median["bare"], "full/bare")
	b.ReportMetric(median["full"]/median["bwrap"], "full/bwrap")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkRoundTrip sends a line to cat and reads it back, in the sandbox and over bare blocking pipes.
func BenchmarkRoundTrip(b *testing.B) {
	cat := tool(b, "cat")
	p := start(b, open(b), Spec{Command: []string{cat}})
	defer finish(b, p)
	var in, out [2]int
	must(unix.Pipe2(in[:], unix.O_CLOEXEC))
	must(unix.Pipe2(out[:], unix.O_CLOEXEC))
	file := func(fd int) *os.File { return os.NewFile(uintptr(fd), "pipe") }
	bare, to, from := exec.Command(cat), file(in[1]), file(out[0])
	bare.Stdin, bare.Stdout = file(in[0]), file(out[1])
	must(bare.Start())
	defer func() { _, _ = to.Close(), bare.Wait() }()

	const trips = 1000
	line := []byte("step\n")
	timed := func(send func([]byte), from io.Reader) time.Duration {
		began := time.Now()
		for range trips {
			send(line)
			must(errorOf(io.ReadFull(from, line)))
		}
		return time.Since(began)
	}
	var judged, plain time.Duration
	for b.Loop() {
		judged += timed(p.Send, p)
		plain += timed(func(line []byte) { must(errorOf(to.Write(line))) }, from)
	}
	b.ReportMetric(float64(judged)/float64(b.N*trips), "ns/op")
	b.ReportMetric(float64(plain)/float64(judged), "of-bare-rate")
}
