package sandbox

import (
	"os"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// heartbeatEvery is the pause between the judge's signs of life during a run.
const heartbeatEvery = 50 * time.Millisecond

// sharedTimes is memory that the judge and one supervisor both map, so that each
// sees the other stand still. All are nanoseconds, of the monotonic clock or since the run's start.
type sharedTimes struct {
	// The judge writes when it last ran, and for how long it has been delayed.
	heartbeat, judgeDelay atomic.Int64
	// The supervisor writes when it last sampled the run, and for how long that has been stalled.
	sampled, stalled atomic.Int64
}

func newSharedTimesFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("times", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "times")
	if err := file.Truncate(int64(unsafe.Sizeof(sharedTimes{}))); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

func mapSharedTimes(fd int) (*sharedTimes, error) {
	address, err := unix.MmapPtr(fd, 0, nil, unsafe.Sizeof(sharedTimes{}), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return (*sharedTimes)(address), err
}

func (t *sharedTimes) unmap() error { return unix.MunmapPtr(unsafe.Pointer(t), unsafe.Sizeof(*t)) }

// beat tells the supervisor that the judge lives, and how much it was delayed since the last beat.
func (r *supervisedRun) beat() {
	waited := judgeWaits.total()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return
	}
	shared, now := r.conn.shared, monotonic()
	delay := significant(now - time.Duration(shared.heartbeat.Load()) - heartbeatEvery)
	if r.judgeWaited != 0 {
		delay = max(delay, waited-r.judgeWaited)
	}
	r.judgeWaited = waited
	shared.judgeDelay.Add(int64(delay))
	shared.heartbeat.Store(int64(now)) // last, so that a pause never seems over before it is counted
	r.heartbeat.Reset(heartbeatEvery)
}

// judgeWaits is one for the process, since all runs depend on the same threads.
var judgeWaits waitCounter

// A waitCounter adds up how long this process has waited for a CPU.
type waitCounter struct {
	mu      sync.Mutex
	at, sum time.Duration
	threads map[int]time.Duration
}

// total grows by the longest wait of any thread since the last look.
func (c *waitCounter) total() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := monotonic(); now-c.at > heartbeatEvery/2 {
		var longest time.Duration
		threads := map[int]time.Duration{}
		for _, thread := range threadsOf(os.Getpid()) {
			_, threads[thread] = schedulerTimes(os.Getpid(), thread)
			longest = max(longest, threads[thread]-c.threads[thread])
		}
		c.at, c.sum, c.threads = now, c.sum+longest, threads
	}
	return c.sum
}
