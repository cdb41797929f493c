package disk

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked says that somebody else holds a lock.
var ErrLocked = errors.New("locked")

// lockRetry is the pause between attempts on a lock that is held.
const lockRetry = 2 * time.Millisecond

// Lock waits until no other process or goroutine holds the lock file at path, and
// takes it. The lock ends with unlock, or with the process.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	return lockWith(path, func(l *flock.Flock) (bool, error) { return l.TryLockContext(ctx, lockRetry) })
}

// LockShared is like [Lock], but others may hold the same shared lock.
func LockShared(ctx context.Context, path string) (unlock func(), err error) {
	return lockWith(path, func(l *flock.Flock) (bool, error) { return l.TryRLockContext(ctx, lockRetry) })
}

// TryLock is like [Lock], but returns [ErrLocked] rather than wait.
func TryLock(path string) (unlock func(), err error) {
	return lockWith(path, (*flock.Flock).TryLock)
}

func lockWith(path string, take func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	// Another user's file in a folder such as /tmp opens only without O_CREATE.
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	taken, err := take(lock)
	if errors.Is(err, os.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			lock = flock.New(path)
			taken, err = take(lock)
		}
	}
	if err == nil && !taken {
		err = ErrLocked
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil // the lock goes with the descriptor in any case
}
