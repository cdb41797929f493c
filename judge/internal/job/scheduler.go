package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/podium/podium/judge/internal/disk"
)

// The scheduler lets the jobs of all Podium processes on a machine take turns. It
// consists of lock files, so it needs no daemon, and a killed process holds nothing:
//
//   - "machine" is held shared by jobs that run side by side, and exclusively by one that runs alone;
//   - "slot-N" is held by one shared job, which bounds their number;
//   - "next" is held by whoever is waiting for those, so that nobody overtakes it.

// slotRetry is the pause between two looks for a free slot.
const slotRetry = 2 * time.Millisecond

// waiting lets one goroutine of this process at a time ask for the lock "next".
var waiting = make(chan struct{}, 1)

// held counts the reservations of this process.
var held atomic.Int64

// longWait is how long other processes may hold this one up before the user is told.
const longWait = 10 * time.Second

// lockDir is the same for every user and every event, unless PODIUM_LOCKS names another.
func lockDir() string {
	top := "/tmp"
	if runtime.GOOS == "windows" {
		top = os.TempDir()
	}
	return cmp.Or(os.Getenv("PODIUM_LOCKS"), filepath.Join(top, "podium-locks"))
}

// Reserve waits until the machine has room for work of a mode, where slots is the
// most shared jobs that may run at once. Work that holds a reservation must not ask for another.
func Reserve(ctx context.Context, mode Mode, slots int) (release func(), err error) {
	select {
	case waiting <- struct{}{}:
		defer func() { <-waiting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if notify, ok := ctx.Value(waitNoticeKey{}).(func()); ok && held.Load() == 0 {
		defer time.AfterFunc(longWait, notify).Stop()
	}
	unlock, err := reserve(ctx, lockDir(), mode, slots)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the judges on this machine take turns through %s, which cannot be used; set PODIUM_LOCKS to another folder: %w", lockDir(), err))
	}
	held.Add(1)
	return func() { unlock(); held.Add(-1) }, nil
}

type waitNoticeKey struct{}

// WithWaitNotice returns a context under which [Reserve] calls notify when other
// processes have kept it waiting for long, as one that is stopped would for ever.
func WithWaitNotice(ctx context.Context, notify func()) context.Context {
	return context.WithValue(ctx, waitNoticeKey{}, notify)
}

func reserve(ctx context.Context, dir string, mode Mode, slots int) (release func(), err error) {
	next, machine := filepath.Join(dir, "next"), filepath.Join(dir, "machine")
	if err := makeForAll(dir, next, machine); err != nil {
		return nil, err
	}
	unlockNext, err := disk.Lock(ctx, next)
	if err != nil {
		return nil, err
	}
	defer unlockNext()
	if mode != Shared {
		return disk.Lock(ctx, machine)
	}
	unlockMachine, err := disk.LockShared(ctx, machine)
	if err != nil {
		return nil, err
	}
	unlockSlot, err := lockSlot(ctx, dir, slots)
	if err != nil {
		unlockMachine()
		return nil, err
	}
	return func() { unlockSlot(); unlockMachine() }, nil
}

func lockSlot(ctx context.Context, dir string, slots int) (unlock func(), err error) {
	for ; ctx.Err() == nil; time.Sleep(slotRetry) {
		for slot := range max(slots, 1) {
			path := filepath.Join(dir, fmt.Sprint("slot-", slot))
			if err := makeForAll(dir, path); err != nil {
				return nil, err
			}
			if unlock, err := disk.TryLock(path); !errors.Is(err, disk.ErrLocked) {
				return unlock, err
			}
		}
	}
	return nil, ctx.Err()
}

// makeForAll makes the folder and those lock files that are missing, so that every user can lock them.
func makeForAll(dir string, files ...string) error {
	for _, path := range files {
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		err := os.MkdirAll(filepath.Dir(dir), 0o755)
		if err == nil && os.Mkdir(dir, 0o700) == nil {
			err = os.Chmod(dir, 0o777|fs.ModeSticky)
		}
		if err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
		if err == nil {
			err = errors.Join(file.Chmod(0o644), file.Close())
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}
