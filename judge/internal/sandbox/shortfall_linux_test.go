//go:build amd64 || arm64

package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// These acts are judges on a host that cannot give a run what its limits grant.
func init() {
	// judge-under sets a limit, soft alone or hard too, and runs the act that follows.
	acts["judge-under"] = func(args []string) {
		limit := unix.Rlimit{Cur: uint64(number(args[1])), Max: hardLimit(number(args[0]))}
		if args[2] == "hard" {
			limit.Max = limit.Cur
		}
		must(unix.Setrlimit(number(args[0]), &limit))
		s, err := Open(Options{})
		must(err)
		p, err := s.Start(context.Background(), limited(act(args[3:]...), 256*mib))
		must(err)
		must(errorOf(io.Copy(os.Stdout, p)))
		usage, err := p.Wait()
		fmt.Println(usage.Shortfall, usage.Exceeded, err)
	}
	acts["judge-build"] = func(args []string) {
		s, err := Open(Options{})
		must(err)
		p, err := s.Start(context.Background(), Spec{Command: args[1:], Dir: args[0], InPlace: true})
		must(err)
		usage, err := p.Wait()
		fmt.Println(usage.Shortfall, err)
	}
	acts["write-too-much"] = func([]string) { must(os.WriteFile("answer", make([]byte, 2*mib), 0o644)) }
	acts["is-lifted"] = func(args []string) {
		var limit unix.Rlimit
		must(unix.Getrlimit(number(args[0]), &limit))
		fmt.Println(limit.Cur == limit.Max)
	}
	acts["judge-on-small-disk"] = func([]string) {
		must(unix.Mount("small", os.TempDir(), "tmpfs", 0, "size=512k"))
		printFailure(act("write", "note"))
		printFailure(act("write-a-mebibyte"))
	}
	acts["write-a-mebibyte"] = func([]string) { _ = os.WriteFile("answer", filler[:], 0o644) }
}

func printFailure(spec Spec) {
	s := &Sandbox{runner: newPool(None, baseView{})}
	p, err := s.Start(context.Background(), spec)
	must(err)
	fmt.Println(errorOf(p.Wait()))
	must(s.Close())
}

func TestJudgesUlimitIsNotTheProgramsFault(t *testing.T) {
	const much = 1 << 47
	for _, c := range []struct {
		resource, value int
		kind, act, want string
	}{
		{unix.RLIMIT_AS, much, "soft", fmt.Sprint("is-lifted ", unix.RLIMIT_AS), "true\n"},
		{unix.RLIMIT_DATA, much, "soft", fmt.Sprint("is-lifted ", unix.RLIMIT_DATA), "true\n"},
		{unix.RLIMIT_CPU, 100, "soft", fmt.Sprint("is-lifted ", unix.RLIMIT_CPU), "true\n"},
		{unix.RLIMIT_STACK, 4 * mib, "hard", "signal-self SIGSEGV", "`ulimit -Hs`"},
		{unix.RLIMIT_STACK, 4 * mib, "hard", "exit 1", "words  <nil>"},
		{unix.RLIMIT_CPU, 1, "hard", "spin", "`ulimit -Ht`"},
		{unix.RLIMIT_FSIZE, mib, "hard", "signal-self SIGXFSZ", "`ulimit -Hf`"},
		{unix.RLIMIT_FSIZE, mib, "hard", "write-too-much", "`ulimit -Hf`"},
		{unix.RLIMIT_FSIZE, mib, "soft", "write-too-much", "  <nil>"},
		{unix.RLIMIT_NOFILE, 200, "hard", "exit 1", "`ulimit -Hn`"},
		{unix.RLIMIT_AS, much, "hard", "exit 1", "`ulimit -Hv`"},
		{unix.RLIMIT_DATA, much, "hard", "exit 1", "words  <nil>"},
	} {
		arguments := strings.Fields(fmt.Sprintln("judge-under", c.resource, c.value, c.kind, c.act))
		if output, err := actCommand(arguments...).CombinedOutput(); !strings.Contains(string(output), c.want) {
			t.Errorf("%+v: got %s, %v", c, output, err)
		}
	}
}

func TestFullDiskIsTheSandboxsFailure(t *testing.T) {
	openAt(t, Full) // the small disk is a mount in a user namespace
	child := actCommand("judge-on-small-disk")
	child.Env = []string{"TMPDIR=" + t.TempDir()}
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	if output, err := child.CombinedOutput(); !strings.HasPrefix(string(output), "<nil>\nsandbox: the disk of ") {
		t.Errorf("got %s, %v", output, err)
	}
}
