//go:build amd64 || arm64

package sandbox

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// These acts are judges on a host that cannot give a run what its limits grant.
func init() {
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
