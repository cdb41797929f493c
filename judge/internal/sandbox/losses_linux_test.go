//go:build amd64 || arm64

package sandbox

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func firstLandlock(c *config) { c.LandlockABI, c.MoveByCopy = 1, true }

// leastHost is WSL2 with the first Landlock, and a judge that is not root.
func leastHost(c *config) {
	firstLandlock(c)
	c.NoListener, c.User = true, 0
}

// openChanged opens a level as on another host.
func openChanged(t *testing.T, level Isolation, change func(*config)) *Sandbox {
	t.Helper()
	s := openAt(t, level)
	p := newPool(level, s.runner.(*pool).baseView)
	t.Cleanup(func() { must(p.close()) })
	change(&p.config)
	s.runner = p
	return s
}

func TestToolFailureForWhatTheHostLacksNamesIt(t *testing.T) {
	s, python := openChanged(t, Landlock, leastHost), pythonSpec(t)
	warnings := strings.Join(s.runner.(*pool).config.lossWarnings(), "\n")
	for _, code := range []string{
		"import multiprocessing; multiprocessing.Lock()",
		"import socket; socket.socket(socket.AF_UNIX).bind('socket')",
		"import os; os.kill(os.getpid(), 0)",
		"import os; os.makedirs('a/b'); os.rename('a/b', 'b')",
	} {
		_, usage := judge(t, s, python(code))
		_, lost, _ := strings.Cut(usage.Shortfall, "cannot ")
		lost, _, _ = strings.Cut(lost, ":")
		if !strings.HasPrefix(usage.Shortfall, listenerTaken) || !strings.Contains(warnings, lost) {
			t.Errorf("%s: got %q, with the log %s", code, usage.Shortfall, usage.Log)
		}
	}
	if _, usage := judge(t, s, python("1 / 0")); usage.Exit != 1 || usage.Shortfall != "" {
		t.Errorf("its own fault: got %+v", usage)
	}
}

func TestToolFailureForALongTemporaryFolderNamesIt(t *testing.T) {
	long := t.TempDir() + "/" + strings.Repeat("x", 80)
	must(os.Mkdir(long, 0o755))
	s := openChanged(t, Landlock, func(c *config) { c.TempDir = long })
	if _, usage := judge(t, s, pythonSpec(t)("import multiprocessing; multiprocessing.Manager()")); !strings.Contains(usage.Shortfall, "TMPDIR") {
		t.Errorf("got %q, with the log %s", usage.Shortfall, usage.Log)
	}
}

func TestToolSilentFailureForWhatTheHostLacksNamesIt(t *testing.T) {
	const source = "#include <fcntl.h>\n#include <semaphore.h>\nint main(void) { return !sem_open(\"/podium\", O_CREAT, 0600, 1); }"
	s, dir := openChanged(t, Landlock, leastHost), t.TempDir()
	expect(t, s, Spec{Command: []string{tool(t, "gcc"), "-pthread", "main.c"}, Dir: dir, InPlace: true, Files: map[string][]byte{"main.c": []byte(source)}})
	if _, usage := judge(t, s, Spec{Command: []string{"./a.out"}, Dir: dir}); !strings.Contains(usage.Shortfall, "semaphores") {
		t.Errorf("got %+v", usage)
	}
}

func TestToolOwnFaultIsNotTakenForWhatTheHostLacks(t *testing.T) {
	const source = "#include <stdio.h>\nint link[9];\nint main(void) { fputs(WORDS, stderr); return !link[0]; }"
	for words, host := range map[string]func(*config){"Invalid cross-device link": firstLandlock, "no answer": leastHost} {
		s, dir := openChanged(t, Landlock, host), t.TempDir()
		expect(t, s, Spec{Command: []string{tool(t, "gcc"), `-DWORDS="` + words + `"`, "main.c"}, Dir: dir, InPlace: true, Files: map[string][]byte{"main.c": []byte(source)}})
		if _, usage := judge(t, s, Spec{Command: []string{"./a.out"}, Dir: dir}); usage.Exit != 1 || usage.Shortfall != "" {
			t.Errorf("%s: got exit %d and %q", words, usage.Exit, usage.Shortfall)
		}
	}
}

func TestToolBuildUnderAHardUlimitNamesIt(t *testing.T) {
	dir := t.TempDir()
	must(os.WriteFile(dir+"/big.c", []byte("char big[4 << 20] = {1}; int main(void) { return 0; }"), 0o644))
	must(os.WriteFile(dir+"/wrong.c", []byte("wrong"), 0o644))
	for source, want := range map[string]bool{"big.c": true, "wrong.c": false} {
		output, err := exec.Command("sh", "-c", `ulimit -f 1024 && exec "$@"`, "sh", self(), "-act", "judge-build", dir, tool(t, "gcc"), source).CombinedOutput()
		if err != nil || strings.Contains(string(output), "`ulimit -Hf`") != want {
			t.Errorf("%s: got %s, %v", source, output, err)
		}
	}
}
