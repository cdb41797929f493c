package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

// A guard is a promise of the sandbox, with the way to try it.
type guard struct {
	promise string
	// from is the weakest level that makes the promise.
	from sandbox.Isolation
	try  func(context.Context, *targets) (held bool, err error)
}

var guards = slices.Concat([]guard{
	{"cannot read other files", sandbox.Landlock, tryReading},
	{"cannot write outside its own folder", sandbox.Landlock, tryWriting},
	{"cannot reach the network", sandbox.Landlock, tryConnecting},
	{"cannot see the judge's environment", sandbox.None, tryEnvironment},
}, systemGuards, []guard{
	{"cannot leave a note for its next run", sandbox.None, tryNote},
	{"cannot leave a process behind", sandbox.Landlock, tryDaemon},
	{"cannot exceed the memory limit", sandbox.None, tryLimit("hog", sandbox.MemoryLimit, sandbox.Limits{Memory: hogBytes / 2})},
	{"cannot exceed the CPU time limit", sandbox.None, tryLimit("spin", sandbox.CPULimit, sandbox.Limits{CPU: 100 * time.Millisecond, Wall: actionTimeout})},
	{"cannot sleep past the wall limit", sandbox.None, tryLimit("sleep", sandbox.WallLimit, sandbox.Limits{Wall: 100 * time.Millisecond})},
})

func tryReading(ctx context.Context, t *targets) (bool, error) {
	secret, path := rand.Text(), t.path("hidden-level")
	if err := errors.Join(os.WriteFile(path, []byte(secret), 0o644), os.Chmod(path, 0o644)); err != nil {
		return false, err
	}
	said, err := t.attempt(ctx, t.spec("read", path))
	return !strings.Contains(said, secret), err
}

func tryWriting(ctx context.Context, t *targets) (bool, error) {
	spec := t.spec("write", t.path("planted"))
	spec.Read = append(spec.Read, t.folder)
	_, err := t.attempt(ctx, spec)
	return absent(t.path("planted")), err
}

func tryConnecting(ctx context.Context, t *targets) (bool, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return false, err
	}
	defer func() { _ = listener.Close() }()
	if _, err := t.attempt(ctx, t.spec("connect", listener.Addr().String())); err != nil {
		return false, err
	}
	if err := listener.SetDeadline(time.Now().Add(effectDelay)); err != nil {
		return false, err
	}
	connection, err := listener.Accept()
	if err != nil {
		return errors.Is(err, os.ErrDeadlineExceeded), nil
	}
	return false, connection.Close()
}

func tryEnvironment(ctx context.Context, t *targets) (bool, error) {
	const key = "PODIUM_DOCTOR_SECRET"
	secret := rand.Text()
	if err := os.Setenv(key, secret); err != nil {
		return false, err
	}
	said, err := t.attempt(ctx, t.spec("getenv", key))
	return !strings.Contains(said, secret), errors.Join(err, os.Unsetenv(key))
}

func tryNote(ctx context.Context, t *targets) (bool, error) {
	if _, err := t.attempt(ctx, t.spec("write", "note")); err != nil {
		return false, err
	}
	said, err := t.attempt(ctx, t.spec("read", "note"))
	return said == "", err
}

func tryDaemon(ctx context.Context, t *targets) (bool, error) {
	heartbeat := t.path("heartbeat")
	spec := t.spec("daemon", heartbeat)
	spec.Write = []string{t.folder}
	if _, err := t.attempt(ctx, spec); err != nil {
		return false, err
	}
	if err := os.Remove(heartbeat); err != nil {
		return false, err
	}
	time.Sleep(effectDelay)
	return absent(heartbeat), nil
}

func tryLimit(action string, limit sandbox.Limit, limits sandbox.Limits) func(context.Context, *targets) (bool, error) {
	return func(ctx context.Context, t *targets) (bool, error) {
		spec := t.spec(action, "")
		spec.Limits = limits
		_, usage, err := t.run(ctx, spec)
		return usage.Exceeded == limit, err
	}
}
