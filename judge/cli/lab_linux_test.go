package cli

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/cluster/natstest"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// mazeText is in every maze of a [hamsterEvent].
const mazeText = "+---+---+"

// A lab is a server, and the flags that lead to it.
type lab struct {
	*natstest.Server
	t     testing.TB
	flags []string
}

func newLab(t testing.TB) lab {
	server := natstest.Start(t)
	return lab{server, t, []string{"--queue", server.URL()}}
}

// A member is a podium that runs in the background.
type member struct {
	*exec.Cmd
	t testing.TB
	// log has its standard error, and cache is its own.
	log, cache string
	out        bytes.Buffer
	ended      chan struct{}
}

func launch(t testing.TB, command *exec.Cmd, cache string) *member {
	t.Helper()
	m := &member{Cmd: command, t: t, log: filepath.Join(t.TempDir(), "log"), cache: cache, ended: make(chan struct{})}
	log, err := os.Create(m.log)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	m.Stdout, m.Stderr, m.Env = &m.out, log, append(m.Environ(), "PODIUM_CACHE="+cache, "PODIUM_LOCKS="+t.TempDir()) // a machine of its own
	if err := m.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = m.Wait() // the tests read its ProcessState
		close(m.ended)
	}()
	t.Cleanup(func() {
		if m.stop(os.Kill); t.Failed() {
			t.Logf("%s said:\n%s", m.Args[1:], m.said())
		}
	})
	return m
}

func (l lab) workerCommand(name string, args ...string) *exec.Cmd {
	return podium(l.t.TempDir(), slices.Concat([]string{"worker", "--name", name, "--jobs", "1"}, l.flags, args)...)
}

func (l lab) worker(name string, args ...string) *member {
	return launch(l.t, l.workerCommand(name, args...), l.t.TempDir())
}

// organizer has no toolchain on its path.
func (l lab) organizer(dir string, args ...string) *member {
	command := podium(dir, slices.Concat([]string{"run", "--format", "json"}, l.flags, args)...)
	command.Env = append(command.Environ(), "PATH=")
	return launch(l.t, command, l.t.TempDir())
}

// judgeHere is an organizer without a queue.
func judgeHere(t testing.TB, dir string, args ...string) *member {
	return launch(t, podium(dir, append([]string{"run", "--format", "json"}, args...)...), t.TempDir())
}

func (m *member) said() string {
	data, _ := os.ReadFile(m.log) // an empty text fails the test that asks
	return string(data)
}

func (m *member) awaitWords(words string) {
	m.t.Helper()
	eventually(m.t, fmt.Sprintf("the words %q", words), func() bool { return strings.Contains(m.said(), words) })
}

func (m *member) stop(signal os.Signal) {
	_ = m.Process.Signal(signal) // it may have ended
	<-m.ended
}

func (m *member) over() bool {
	select {
	case <-m.ended:
		return true
	default:
		return false
	}
}

// status waits for the end.
func (m *member) status() int {
	m.t.Helper()
	eventually(m.t, "the end of podium "+m.Args[1], m.over)
	return m.ProcessState.ExitCode()
}

// judged waits for an organizer's results.
func (m *member) judged(status int) results.Round {
	m.t.Helper()
	if got := m.status(); got != status {
		m.t.Fatalf("exit status %d, want %d", got, status)
	}
	round, err := results.Read(&m.out)
	if err != nil {
		m.t.Fatal(err)
	}
	return round
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// runsOf maps "CONTEST ENTRY LEVEL" to each run.
func runsOf(round results.Round) map[string]results.Run {
	runs := map[string]results.Run{}
	for _, contest := range round.Contests {
		for _, standing := range contest.Standings {
			for _, run := range standing.Runs {
				runs[contest.Name+" "+standing.Entry+" "+run.Level] = run
			}
		}
	}
	return runs
}

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for path, content := range files {
		if err := (store.Tree{{Path: path, Data: []byte(content)}}).Write(dir); err != nil {
			t.Fatal(err)
		}
	}
}

const patientHamsters = "hamster: {public: [], hidden: mazes, limits: {step: 5m, total: 5m}}"

// patientEvent is a [hamsterEvent] whose entries may take their time.
func patientEvent(t testing.TB, entries, mazes int, prelude string) (dir string) {
	dir = hamsterEvent(t, entries, mazes, prelude)
	writeFiles(t, dir, map[string]string{"contests.yaml": "sandbox: none\ncontests:\n  " + patientHamsters + "\n"})
	return dir
}

// A gate holds an entry up for as long as the test likes. It is the length of a
// sleep that no other process has.
type gate string

func newGate() gate { return gate(fmt.Sprintf("200.%d", rand.Int64())) }

func (g gate) command() string { return "sleep " + string(g) }

// held lists the processes that wait at the gate.
func (g gate) held() (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); string(line) == "sleep\x00"+string(g)+"\x00" {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (g gate) await(t testing.TB, entries int) (pids []int) {
	t.Helper()
	eventually(t, fmt.Sprint(entries, " entries at the gate"), func() bool {
		pids = g.held()
		return len(pids) == entries
	})
	return pids
}

// release lets entries that wait at a gate go on.
func release(pids ...int) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may be gone with its worker
	}
}
