//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func limited(spec Spec, memory int64) Spec {
	spec.Limits.Memory = memory
	return spec
}

func building(t *testing.T, args ...string) Spec {
	spec := act(args...)
	spec.Dir, spec.InPlace = t.TempDir(), true
	return spec
}

func TestDeepFoldersHideNothingAndAreRemoved(t *testing.T) {
	temp, build := t.TempDir(), building(t, "burrow")
	t.Setenv("TMPDIR", temp)
	s := open(t)
	if _, usage := judge(t, s, limited(build, 80*mib)); usage.Exceeded != MemoryLimit {
		t.Errorf("the build: got %+v", usage)
	}
	expect(t, s, act("burrow"))
	if left, _ := os.ReadDir(temp); len(left) != 0 {
		t.Errorf("it left %v", left)
	}
}

func TestMemoryLimit(t *testing.T) {
	s := open(t)
	for _, spec := range []Spec{
		act("hog", "2000", "stay"), act("hog", "90"), act("children", "4", "hog", "30", "stay"),
		act("fill", "kept"), act("fill", "removed"), act("pairs"), building(t, "fill", "kept"), building(t, "fill", "removed"),
	} {
		if _, usage := judge(t, s, limited(spec, 80*mib)); usage.Exceeded != MemoryLimit || usage.Memory > 1500*mib {
			t.Errorf("%q: got %+v", spec.Command[2:], usage)
		}
	}
}

func TestSharedPagesCountOnce(t *testing.T) {
	expect(t, open(t), limited(act("share"), 200*mib))
}

func TestHugeStaticDataIsAMemoryLimit(t *testing.T) {
	s := open(t)
	scripted := emptyProgram(t, 1<<45)
	scripted.Command = []string{"sh", "-c", "./empty; exit $?"}
	for _, spec := range []Spec{emptyProgram(t, 2<<30), emptyProgram(t, 1<<45), scripted} {
		if _, usage := judge(t, s, spec); usage.Exceeded != MemoryLimit {
			t.Errorf("%q: got %+v", spec.Command, usage)
		}
	}
	expect(t, s, emptyProgram(t, 512*mib))
}

func TestMemoryFigureIsItsOwn(t *testing.T) {
	ballast := touched(100)
	s := open(t)
	if usage := expect(t, s, act("hog", "40")); usage.Memory < 40*mib || usage.Memory > 95*mib {
		t.Errorf("40 MiB are measured as %d", usage.Memory)
	}
	if usage := expect(t, s, emptyProgram(t, 0)); usage.Memory <= 0 || usage.Memory > mib {
		t.Errorf("an empty program is measured as %d", usage.Memory)
	}
	runtime.KeepAlive(ballast)
}

func TestCPULimitCountsTheTree(t *testing.T) {
	s := open(t)
	for _, spec := range []Spec{act("spin"), act("children", "2", "spin"), act("unbooked")} {
		spec.Limits.CPU = 150 * time.Millisecond
		if _, usage := judge(t, s, spec); usage.Exceeded != CPULimit || usage.CPU < spec.Limits.CPU {
			t.Errorf("%q: got %+v", spec.Command[2:], usage)
		}
	}
}

func TestWaitingForTheCPUIsMeasured(t *testing.T) {
	s, spec := open(t), act("spin")
	spec.Pin, spec.Limits.CPU = true, 100*time.Millisecond
	first, second := start(t, s, spec), start(t, s, spec)
	_, one := finish(t, first)
	_, other := finish(t, second)
	if one.Waited+other.Waited < 20*time.Millisecond || one.Waited > one.Wall {
		t.Errorf("on one CPU they waited %v and %v", one.Waited, other.Waited)
	}
}

func TestProcessesAndDescriptorsAreCapped(t *testing.T) {
	s := guarded(t)
	spec := act("forks")
	output, usage := judge(t, s, spec)
	if usage.Exceeded != ProcessLimit {
		if made := number(strings.TrimSpace(output)); made < 100 || made > spec.maxTasks() {
			t.Errorf("it made %d processes", made)
		}
	}
	expect(t, s, act("descriptors"), "true")
}

func TestRaisingTheStackSucceedsAndChangesNothing(t *testing.T) {
	spec := act("stack")
	spec.Limits.Stack = 2 * mib
	expect(t, guarded(t), spec, fmt.Sprint(2*mib))
}

func TestPinHoldsOneCPU(t *testing.T) {
	s, pinned := guarded(t), act("cpus")
	pinned.Pin = true
	first, _ := judge(t, s, pinned)
	free, _ := judge(t, s, act("cpus"))
	again, _ := judge(t, s, pinned)
	if !strings.HasPrefix(first, "1 ") || again != first || !strings.HasPrefix(free, fmt.Sprint(runtime.NumCPU(), " ")) {
		t.Errorf("pinned %q, free %q, pinned again %q", first, free, again)
	}
}

func TestSlots(t *testing.T) {
	if all, one := Slots(1), Slots(1<<60); all != runtime.GOMAXPROCS(0) || one != 1 {
		t.Errorf("got %d and %d", all, one)
	}
}

// marked counts the processes with a mark in their command line.
func marked(mark string) (count int) {
	for _, pid := range listNumbers("/proc") {
		if bytes.Contains(readProc(fmt.Sprintf("/proc/%d/cmdline", pid)), []byte(mark)) {
			count++
		}
	}
	return count
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(actTimeout / 3); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never true: " + what)
		}
	}
}

func TestNothingOutlivesARun(t *testing.T) {
	mark := t.TempDir()
	expect(t, open(t), act("daemon", mark), "forked")
	if left := marked(mark); left != 0 {
		t.Errorf("%d processes are left", left)
	}
}

func TestNothingOutlivesAKilledJudge(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	victim := actCommand("judge", "daemon", temp, "stay")
	output, err := victim.StdoutPipe()
	must(err)
	victim.Stderr = os.Stderr
	must(victim.Start())
	awaitLine(t, output)
	eventually(t, "judge, entry and daemon run", func() bool { return marked(temp) == 3 })
	tree := descendants(victim.Process.Pid)
	must(victim.Process.Kill())
	_ = victim.Wait()
	eventually(t, "no process or file is left", func() bool {
		left, _ := os.ReadDir(temp)
		for _, pid := range tree {
			if p, _ := readSnapshot(pid); p.resident > 0 {
				return false
			}
		}
		return len(left) == 0
	})
}

func TestLostSupervisorIsTheSandboxsFailure(t *testing.T) {
	s := open(t)
	must(s.runner.(*pool).idle[0].cmd.Process.Kill())
	if _, err := s.Start(t.Context(), act("say")); err == nil || !strings.Contains(err.Error(), "was lost") {
		t.Errorf("got %v", err)
	}
	expect(t, s, act("say", "next"), "next")
}

func TestProgramsThatTakeTurnsKeepTheirViews(t *testing.T) {
	s, specs := open(t), []Spec{emptyProgram(t, 0), emptyProgram(t, 0)}
	for _, pin := range []bool{true, false} {
		for i := range 6 {
			specs[i%2].Pin = pin
			expect(t, s, specs[i%2])
		}
		if idle := len(s.runner.(*pool).idle); (idle == 1) != pin || idle > 2 {
			t.Errorf("pinned %v: there are %d supervisors", pin, idle)
		}
	}
}

func TestTenThousandRunsLeakNothing(t *testing.T) { leakNothing(t, 10_000) }

func TestRunsLeakNothing(t *testing.T) { leakNothing(t, 200) }

func leakNothing(t *testing.T, runs int) {
	specs, temp := []Spec{emptyProgram(t, 0), emptyProgram(t, 0)}, t.TempDir()
	t.Setenv("TMPDIR", temp)
	s := open(t)
	must(s.Close())
	before := stock(temp)
	s.runner = newPool(s.Isolation(), s.runner.(*pool).baseView)
	expect(t, s, specs[0])
	supervisor := s.runner.(*pool).idle[0].cmd.Process.Pid
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			for i := 0; i < runs/2 && !t.Failed(); i++ {
				expect(t, s, specs[i/20%2])
			}
		})
	}
	group.Wait()
	// At landlock each run has a thread of its own, which needs a CPU to end.
	eventually(t, "the supervisor's spent threads have ended", func() bool { return len(threadsOf(supervisor)) <= 40 })
	status, descriptors := readProc(fmt.Sprintf("/proc/%d/status", supervisor)), listNumbers(fmt.Sprintf("/proc/%d/fd", supervisor))
	if len(descriptors) > 16 || field(status, "VmRSS") > 64<<10 {
		t.Errorf("the supervisor has grown, with %d descriptors:\n%s", len(descriptors), status)
	}
	for _, thread := range threadsOf(supervisor) {
		if mounts := readProc(fmt.Sprintf("/proc/%d/task/%d/mounts", supervisor, thread)); bytes.Count(mounts, []byte("scratch /tmp")) > 1 {
			t.Errorf("the supervisor has these mounts:\n%s", mounts)
		}
	}
	must(s.Close())
	if after := stock(temp); after != before {
		t.Errorf("before: %s; after: %s", before, after)
	}
}

func stock(temp string) string {
	files, _ := os.ReadDir(temp)
	return fmt.Sprintf("%d descriptors, %d processes, %d mounts, %d files", len(listNumbers("/proc/self/fd")),
		len(descendants(os.Getpid())), bytes.Count(readProc("/proc/self/mounts"), []byte("\n")), len(files))
}
