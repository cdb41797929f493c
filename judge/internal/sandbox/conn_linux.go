package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// A supervisorConn is the judge's connection to one supervisor.
type supervisorConn struct {
	cmd     *exec.Cmd
	channel *channel
	// stderr is its standard error, which is empty unless it crashed.
	stderr log
	shared *sharedTimes
	// view is the one that it has set up.
	view *view
}

func startSupervisor(c config) (*supervisorConn, error) {
	times, err := newSharedTimesFile()
	if err != nil {
		return nil, fmt.Errorf("make shared memory: %w", err)
	}
	defer func() { _ = times.Close() }()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("make a socket: %w", err)
	}
	theirs := os.NewFile(uintptr(ends[1]), "judge")
	defer func() { _ = theirs.Close() }()
	p := &supervisorConn{}
	blockErr := unix.SetNonblock(ends[0], true)
	if p.channel, err = newChannel(ends[0]); err != nil || blockErr != nil {
		return nil, errors.Join(err, blockErr, p.channel.file.Close())
	}
	p.cmd = &exec.Cmd{
		// This path holds even when the binary has been replaced or removed.
		Path: "/proc/self/exe", Args: []string{supervisorName}, Dir: "/",
		// The runtime must send no signals, since confined threads may not.
		Env:        []string{"GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1"},
		ExtraFiles: []*os.File{theirs, times}, Stderr: &p.stderr,
		SysProcAttr: supervisorAttributes(c),
	}
	if err := p.cmd.Start(); err != nil {
		_ = p.channel.file.Close()
		return nil, fmt.Errorf("start a supervisor: %w", cause(err))
	}
	if p.shared, err = mapSharedTimes(int(times.Fd())); err != nil {
		return nil, errors.Join(err, p.channel.file.Close(), p.cmd.Wait())
	}
	if err := p.channel.send(request{Config: &c}); err != nil {
		return nil, p.lost(err)
	}
	return p, nil
}

func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

// supervisorAttributes gives a supervisor a session of its own, so that it has no
// terminal and survives a kill of the judge's process group to clean up.
func supervisorAttributes(c config) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setsid: true}
	if c.Isolation != Full {
		return attributes
	}
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
	if c.User != 0 {
		attributes.UidMappings, attributes.GidMappings = knownIDs("uid_map"), knownIDs("gid_map")
		attributes.GidMappingsEnableSetgroups = true
		return attributes
	}
	// Only root keeps its capabilities through an exec, and the programs must not.
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}}
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_PTRACE, unix.CAP_DAC_OVERRIDE}
	return attributes
}

// close ends the supervisor and waits for it.
func (p *supervisorConn) close() error {
	return errors.Join(p.channel.file.Close(), p.cmd.Wait(), p.shared.unmap())
}

// lost closes a supervisor that no longer answers, and says what is known of why.
func (p *supervisorConn) lost(err error) error {
	if ending := p.close(); ending != nil {
		err = ending
	}
	words, _, _ := bytes.Cut(p.stderr.bytes(), []byte("\n"))
	return fmt.Errorf("the supervisor of the run was lost: %w %s", err, words)
}
