//go:build amd64 || arm64

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// hostVariable names the host that a child of the tests turns into.
const hostVariable = "PODIUM_TEST_HOST"

// A host is a kind of machine, made by a filter on one child process.
type host struct {
	rules []rule
	level Isolation
	// listens says that the host has taken the seccomp listener.
	listens bool
	// tests selects what runs there; nothing selects all.
	tests string
}

var noNamespaces = when(unix.SYS_CLONE, refuse, masked(0, unix.CLONE_NEWUSER, unix.CLONE_NEWUSER))

const withoutListener = "TestLevelOfHost|TestCallsAreRefused|TestSupervisorSurvives|TestSocketsReach|TestSharedMappings|TestBuildCannotChange"

var hosts = map[string]host{
	"open":                   {level: Full},
	"no-namespaces":          {rules: noNamespaces, level: Landlock},
	"docker":                 {rules: slices.Concat(noNamespaces, each(refuse, unix.SYS_PIDFD_GETFD)), level: Landlock, tests: "TestLevelOfHost|TestSocketsReach"},
	"no-mounts":              {rules: each(refuse, unix.SYS_MOUNT), level: Landlock, tests: "TestLevelOfHost|TestOtherFilesAreUnseen"},
	"listener":               {rules: each(allow, unix.SYS_GETPID), listens: true, level: Full, tests: withoutListener},
	"no-namespaces-listener": {rules: noNamespaces, listens: true, level: Landlock, tests: withoutListener},
	"nothing": {
		rules: slices.Concat(noNamespaces, each(absent, unix.SYS_LANDLOCK_CREATE_RULESET)), level: None,
		tests: "TestLevelOfHost|Limit|TestNothingOutlives|TestWorkingFolder|TestBuildWrites",
	},
}

func init() {
	if h := hosts[os.Getenv(hostVariable)]; h.rules != nil && !slices.Contains(os.Args, "-act") {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		must(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		flags := uintptr(unix.SECCOMP_FILTER_FLAG_TSYNC)
		if h.listens {
			flags |= unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
		}
		_, err := installFilter(h.rules, flags)
		must(err)
	}
}

// TestOtherHosts repeats the tests on each kind of host, and under root as an ordinary user too.
func TestOtherHosts(t *testing.T) {
	shared, err := os.MkdirTemp("", "podium-hosts-") //nolint:usetesting // another user must reach it
	must(err)
	t.Cleanup(func() { must(os.RemoveAll(shared)) })
	must(os.Chmod(shared, 0o755))
	binary, err := os.ReadFile(self())
	must(err)
	must(os.WriteFile(filepath.Join(shared, "tests"), binary, 0o755))

	users := map[string]*syscall.Credential{"same-user": nil}
	if runUser() != 0 {
		users["ordinary-user"] = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	for user, credential := range users {
		for name, h := range hosts {
			if name == "open" && credential == nil {
				continue // that is this process
			}
			t.Run(user+"/"+name, func(t *testing.T) {
				t.Parallel()
				child := exec.Command(filepath.Join(shared, "tests"), "-test.v", "-test.run="+h.tests, "-test.skip=TestOtherHosts|TestTenThousand|TestTool|TestFullDisk|Stall|Starve|Ulimit|OtherLoad|LeftOut|Fuzz")
				child.Dir, child.Env = shared, []string{hostVariable + "=" + name}
				child.SysProcAttr = &syscall.SysProcAttr{Credential: credential}
				output, err := child.CombinedOutput()
				if err != nil || !strings.Contains(string(output), ": TestLevelOfHost") {
					t.Fatalf("%v\n%s", err, output)
				}
				if strings.Contains(string(output), "--- SKIP") {
					t.Skipf("needs user namespaces and Landlock:\n%s", output)
				}
			})
		}
	}
}

func TestLevelOfHost(t *testing.T) {
	s, want := open(t), Full
	h, ok := hosts[os.Getenv(hostVariable)]
	if ok {
		want = h.level
	}
	// The machine is asked by other means what it offers.
	if want == Full && exec.Command("unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "true").Run() != nil && s.Isolation() != Full {
		t.Skip("needs user namespaces: " + s.advice)
	}
	if want == Landlock && landlockABI() == 0 {
		t.Skip("needs Landlock: " + s.advice)
	}
	warnings := strings.Join(s.Warnings(), "\n")
	wantWarning := map[Isolation]string{Landlock: "falls back to landlock: namespaces cannot be set up", None: "there is no sandbox"}[want]
	if s.Isolation() != want || !strings.Contains(warnings, wantWarning) || (warnings == "") != (want == Full && !h.listens) ||
		strings.Contains(warnings, listenerTaken) != h.listens || (s.Require(Full) == nil) != (want == Full) {
		t.Errorf("got the level %s with %q, want %s", s.Isolation(), warnings, want)
	}
}
