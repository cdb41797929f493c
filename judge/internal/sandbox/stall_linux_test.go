//go:build amd64 || arm64

package sandbox

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"
)

func init() {
	acts["work"] = func(args []string) {
		for used := (unix.Rusage{}); time.Duration(used.Utime.Nano()+used.Stime.Nano()) < time.Duration(number(args[0]))*time.Millisecond; {
			must(unix.Getrusage(unix.RUSAGE_SELF, &used))
		}
		fmt.Println("done")
	}
	acts["stop-self"] = func([]string) { must(unix.Kill(os.Getpid(), unix.SIGSTOP)) }
	acts["crowd-self"] = func([]string) {
		runtime.GOMAXPROCS(16)
		signal.Ignore(unix.SIGCHLD)
		for range 15 {
			go acts["spin"](nil)
		}
		acts["spin"](nil)
	}
	// judge-dialogue waits for a line of its own input before it lets its entry end.
	acts["judge-dialogue"] = func([]string) {
		s, err := Open(Options{})
		must(err)
		spec := act("echo")
		spec.Limits.Wall = time.Second
		p, err := s.Start(context.Background(), spec)
		must(err)
		fmt.Println("started")
		must(errorOf(bufio.NewReader(os.Stdin).ReadString('\n')))
		stalled := p.Stalled()
		p.CloseInput()
		usage, err := p.Wait()
		fmt.Println(stalled > time.Second, usage.Exit, usage.Exceeded, err)
	}
}

func TestOtherLoadIsLeftOutOfTheWallLimit(t *testing.T) {
	s, load, spec := open(t), act("children", "3", "spin"), act("work", "150")
	load.Pin, spec.Pin, spec.Limits.Wall = true, true, 280*time.Millisecond
	for range 3 {
		other := start(t, s, load)
		defer finish(t, other)
		defer other.Stop()
	}
	if output, usage := judge(t, s, spec); output != "done\n" && !usage.Starved || usage.Stalled < 50*time.Millisecond {
		t.Errorf("got %q, %+v", output, usage)
	}
}

func TestRunWithoutProspectOfItsTimeIsStarved(t *testing.T) {
	s, load, spec := open(t), act("spin"), act("spin")
	impatient := &Sandbox{runner: newPool(s.Isolation(), s.runner.(*pool).baseView)}
	impatient.runner.(*pool).config.StarvedAfter = 300 * time.Millisecond
	t.Cleanup(func() { must(impatient.Close()) })
	load.Pin, spec.Pin, spec.Limits.Wall = true, true, 500*time.Millisecond
	for range 9 {
		other := start(t, s, load)
		defer finish(t, other)
		defer other.Stop()
	}
	if _, usage := judge(t, impatient, spec); !usage.Starved || usage.Exceeded != WallLimit {
		t.Errorf("got %+v", usage)
	}
}

func TestStoppedJudgeIsLeftOutOfTheWallLimit(t *testing.T) {
	t.Parallel()
	child := actCommand("judge-dialogue")
	input, err := child.StdinPipe()
	must(err)
	output, err := child.StdoutPipe()
	must(err)
	must(child.Start())
	awaitLine(t, output)
	must(child.Process.Signal(unix.SIGSTOP))
	time.Sleep(2 * time.Second)
	must(child.Process.Signal(unix.SIGCONT))
	must(errorOf(io.WriteString(input, "\n")))
	if said, _ := io.ReadAll(output); strings.Join(strings.Fields(string(said)), " ") != "true 0 <nil>" {
		t.Errorf("got %q", said)
	}
	must(child.Wait())
}

func TestProgramCannotOutlastTheWallLimitByItself(t *testing.T) {
	s := open(t)
	for _, name := range []string{"stop-self", "crowd-self"} {
		spec := act(name)
		spec.Pin, spec.Limits.Wall = true, 200*time.Millisecond
		// What the machine stalled it, which this test cannot know, is time without a CPU.
		if _, usage := judge(t, s, spec); usage.Exceeded != WallLimit || usage.Starved || usage.CPU > 2*spec.Limits.Wall {
			t.Errorf("%s: got %+v", name, usage)
		}
	}
}

// A schedule plays the kernel for a stallMeter, a millisecond at a time.
type schedule struct {
	meter   stallMeter
	threads map[int]threadState
	// waiting is what the kernel has not yet booked.
	waiting  map[int]time.Duration
	now, cpu time.Duration
	turn     int
}

// step has the first threads want a CPU, and gives those that are free to them in turn.
func (s *schedule) step(wanting, free int) {
	if s.threads == nil {
		s.threads, s.waiting = map[int]threadState{}, map[int]time.Duration{}
	}
	s.now, s.turn = s.now+time.Millisecond, s.turn+1
	for id := range max(wanting, len(s.threads)) {
		thread := s.threads[id]
		switch {
		case id >= wanting && thread.runnable:
			thread.sleeps, thread.waited, s.waiting[id] = thread.sleeps+1, thread.waited+s.waiting[id], 0
		case id >= wanting:
		case (id+s.turn)%wanting < free:
			thread.ran, thread.waited, s.waiting[id] = thread.ran+time.Millisecond, thread.waited+s.waiting[id], 0
			s.cpu += time.Millisecond
		default:
			s.waiting[id] += time.Millisecond
		}
		thread.runnable = id < wanting
		s.threads[id] = thread
	}
}

func (s *schedule) sample(cpus int) {
	s.meter.add(stallSample{at: s.now, cpu: s.cpu.Truncate(tick), threads: s.threads, cpus: cpus})
}

func TestOwnThreadsNeverStarveARun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s schedule
		cpus := rapid.IntRange(1, 8).Draw(t, "cpus")
		bursts := rapid.SliceOfN(rapid.IntRange(0, 24), 1, 30).Draw(t, "threads that want to run")
		for i := range 600 {
			if s.step(bursts[i%len(bursts)], cpus); i%10 == 9 {
				s.sample(cpus)
			}
		}
		// Waits that are booked late may be taken for a stall, but never more of them than the tree has run.
		if s.meter.total > s.cpu || s.meter.total > s.now/2 {
			t.Fatalf("stalled for %v of %v, with %v of CPU time", s.meter.total, s.now, s.cpu)
		}
	})
}

func TestStallIsTheTimeThatOthersTook(t *testing.T) {
	for _, c := range []struct{ threads, cpus, oneIn int }{{1, 1, 1}, {9, 2, 1}, {1, 1, 2}, {1, 4, 10}, {4, 4, 2}, {9, 2, 10}, {1, 1, 100}} {
		var s schedule
		for i := range 8000 {
			free := 0
			if i%c.oneIn == 0 {
				free = c.cpus
			}
			if s.step(c.threads, free); i%10 == 9 {
				s.sample(c.cpus)
			}
		}
		want := s.now - s.now/time.Duration(c.oneIn)
		if (s.meter.total-want).Abs() > s.now/100 || s.meter.starved(s.now, time.Second, starvedAfter) != (c.oneIn > 4) {
			t.Errorf("%+v: stalled for %v, want %v", c, s.meter.total, want)
		}
	}
}

func TestWaitsAmongShortLivedChildrenCountOnlyOnABusyMachine(t *testing.T) {
	for busy, want := range map[bool]time.Duration{false: 0, true: time.Second} {
		var m stallMeter
		for i := 1; i <= 100; i++ {
			now := time.Duration(i) * sampleEvery
			m.add(stallSample{at: now, cpus: 1, busy: busy, judgeDelay: now, threads: map[int]threadState{0: {waited: now, runnable: true}}, processes: map[int]bool{0: true, i: true}})
		}
		if m.total != want || m.doubted != time.Second-want {
			t.Errorf("busy %v: stalled for %v, and perhaps for %v", busy, m.total, m.doubted)
		}
	}
}

func TestChildrenThatCameAndWentAreNoOtherLoad(t *testing.T) {
	m := stallMeter{tasks: 1, lastPID: 2}
	if burst, others := m.othersRunnable(102, 102, 1), m.othersRunnable(9, 102, 1); burst != 0 || others != 7 {
		t.Errorf("got %d and %d", burst, others)
	}
}

// Three rivals on its CPU are too few for the machine's load to tell.
func TestOtherLoadDoesNotCountAgainstShortLivedChildren(t *testing.T) {
	s, load := open(t), act("spin")
	spec := Spec{Command: []string{"sh", "-c", "while :; do (:); done"}, Limits: Limits{Wall: 400 * time.Millisecond}}
	load.Pin, spec.Pin = true, true
	for range 3 {
		other := start(t, s, load)
		defer finish(t, other)
		defer other.Stop()
	}
	if _, usage := judge(t, s, spec); !usage.Starved && usage.CPU < spec.Limits.Wall/2 {
		t.Errorf("got %+v", usage)
	}
}

func TestEndDuringASupervisorsPauseIsAStall(t *testing.T) {
	s := open(t)
	supervisor := s.runner.(*pool).idle[0].cmd.Process
	p := start(t, s, act("echo"))
	p.Send([]byte("started\n"))
	awaitLine(t, p)
	must(supervisor.Signal(unix.SIGSTOP))
	p.CloseInput()
	time.Sleep(time.Second)
	must(supervisor.Signal(unix.SIGCONT))
	if _, usage := finish(t, p); usage.Stalled < time.Second/2 {
		t.Errorf("got %+v", usage)
	}
}
