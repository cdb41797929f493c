package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	nobody = 65534
	// firstRunUser begins a range of user ids, one for each process id, that no
	// distribution gives out.
	firstRunUser = 2_000_000_000
	runUsers     = 1 << 22
)

// runUser is the user that root's programs run as. It is 0 if the judge is not
// root, or is root of a container that lets it be no one else.
func runUser() int {
	const needed = 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID | 1<<unix.CAP_SETPCAP | 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_KILL
	held, err := capabilities()
	if os.Geteuid() != 0 || err != nil || held[0].Effective&needed != needed || bytes.HasPrefix(readProc("/proc/self/setgroups"), []byte("deny")) {
		return 0
	}
	known := func(first, last int) bool {
		covers := func(r syscall.SysProcIDMap) bool { return r.HostID <= first && last-r.HostID < r.Size }
		return slices.ContainsFunc(knownIDs("uid_map"), covers) && slices.ContainsFunc(knownIDs("gid_map"), covers)
	}
	switch {
	case known(firstRunUser, firstRunUser+runUsers):
		return firstRunUser
	case known(nobody, nobody):
		return nobody
	}
	return 0
}

// knownIDs maps each id that exists here to itself.
func knownIDs(file string) (ranges []syscall.SysProcIDMap) {
	for line := range slices.Chunk(numbers(readProc("/proc/self/"+file)), 3) {
		ranges = append(ranges, syscall.SysProcIDMap{ContainerID: int(line[0]), HostID: int(line[0]), Size: int(line[2])})
	}
	return ranges
}

type capabilitySets [2]unix.CapUserData

func capabilities() (sets capabilitySets, err error) {
	err = unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
	return sets, err
}

// apply gives the sets to the calling thread.
func (sets capabilitySets) apply() error {
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]); err != nil {
		return fmt.Errorf("set capabilities: %w", err)
	}
	return nil
}

// programCapabilities is the capabilities that programs keep.
func (w *supervisor) programCapabilities() uint32 {
	if w.view.Override {
		return 1 << unix.CAP_DAC_OVERRIDE
	}
	return 0
}

// dropPrivileges sees to it that the calling thread's programs have no capability but
// programCapabilities, and can gain none.
func (w *supervisor) dropPrivileges() error {
	sets, err := capabilities()
	if err != nil {
		return err
	}
	sets[0].Inheritable, sets[1].Inheritable = w.programCapabilities(), 0
	if w.User == 0 && w.Isolation != Full {
		sets = capabilitySets{}
	}
	if err := sets.apply(); err != nil {
		return err
	}
	if w.programCapabilities() != 0 {
		// Without this bit, the change of user and each call of access would drop the capability.
		const noSetuidFixup = 1 << 2
		if err := unix.Prctl(unix.PR_SET_SECUREBITS, noSetuidFixup, 0, 0, 0); err != nil {
			return fmt.Errorf("set secure bits: %w", err)
		}
		if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_RAISE, unix.CAP_DAC_OVERRIDE, 0, 0); err != nil {
			return fmt.Errorf("lend a capability: %w", err)
		}
	}
	return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
}

// lowerCapabilities puts the thread's own capabilities aside for a fork. The child
// looks up its program before the exec drops them, and could follow a link through
// /proc/1/root to the host's files.
func (r *run) lowerCapabilities() (undo func() error, err error) {
	held, err := capabilities()
	if err != nil {
		return nil, err
	}
	lowered := held
	lowered[0].Effective, lowered[1].Effective = r.programCapabilities(), 0
	if r.User != 0 {
		lowered[0].Effective |= 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID
	}
	return held.apply, lowered.apply()
}
