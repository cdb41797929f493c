package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"
)

// A pool gives one supervisor to each run, and keeps it for the next.
type pool struct {
	config   config
	baseView baseView

	mu     sync.Mutex
	idle   []*supervisorConn
	closed bool
	// replaced lists the views that were given up last.
	replaced []viewRequest
}

// spareViews is the number of idle supervisors up to which a view that comes back gets a new one.
const spareViews = 3

func newPool(level Isolation, s baseView) *pool {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		temp = "/tmp"
	}
	p := &pool{baseView: s, config: config{Isolation: level, User: runUser(), LandlockABI: landlockABI(), TempDir: resolve(temp), CPUs: runtime.GOMAXPROCS(0), StarvedAfter: starvedAfter}}
	p.config.MoveByCopy = level == Landlock && (p.config.LandlockABI == 1 || !movesBetweenFolders(temp))
	p.config.NoListener = level == Landlock && memoryIsClosed()
	return p
}

// maxCarried bounds the bytes of files that a supervisor may have carried and still
// be kept. A grown supervisor would blur the memory figures of small programs.
const maxCarried = 1 << 20

func (p *pool) start(spec Spec, child streams) (tree, error) {
	wanted := p.config.viewRequestOf(spec)
	conn, err := p.take(wanted, spec.Pin)
	if err != nil {
		return nil, err
	}
	j := job{Spec: spec}
	if !conn.view.serves(wanted) {
		if j.View, err = p.baseView.view(wanted, p.config); err != nil {
			p.put(conn)
			return nil, err
		}
		conn.view = j.View
	}
	r := &supervisedRun{pool: p, conn: conn, carried: totalSize(spec.Files)}
	conn.shared.heartbeat.Store(int64(monotonic()))
	conn.shared.judgeDelay.Store(0)
	if err := conn.channel.send(request{Job: &j}, int(child.in.Fd()), int(child.out.Fd()), int(child.err.Fd())); err != nil {
		return nil, conn.lost(err)
	}
	var launch reply
	if err := conn.channel.receive(&launch); err != nil {
		return nil, conn.lost(err)
	}
	if err := launch.err(); err != nil {
		r.release(launch)
		return nil, err
	}
	r.start = time.Now().Add(launch.Started - monotonic())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heartbeat = time.AfterFunc(heartbeatEvery, r.beat)
	return r, nil
}

// take prefers a supervisor that has the wanted view set up, and else the one that was idle longest.
func (p *pool) take(wanted viewRequest, pinned bool) (*supervisorConn, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, errors.New("it is closed")
	}
	at := slices.IndexFunc(p.idle, func(conn *supervisorConn) bool { return conn.view != nil && conn.view.viewRequest.equal(wanted) })
	// An entry and its validator take turns, and each is worth a supervisor. Timed
	// entries get none of their own, since one supervisor is the same for all.
	recurs := !pinned && len(p.idle) < spareViews && slices.ContainsFunc(p.replaced, wanted.equal)
	if len(p.idle) == 0 || at < 0 && recurs {
		p.mu.Unlock()
		return startSupervisor(p.config)
	}
	defer p.mu.Unlock()
	conn := p.idle[max(at, 0)]
	if at < 0 && conn.view != nil {
		p.replaced = append(p.replaced[max(len(p.replaced)-spareViews, 0):], conn.view.viewRequest)
	}
	p.idle = slices.DeleteFunc(p.idle, func(other *supervisorConn) bool { return other == conn })
	return conn, nil
}

func (p *pool) put(conn *supervisorConn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		_ = conn.close() // its run is over, and was reported
		return
	}
	p.idle = append(p.idle, conn)
}

func (p *pool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var failed error
	for _, conn := range p.idle {
		failed = errors.Join(failed, conn.close())
	}
	p.idle, p.closed = nil, true
	return failed
}

// A supervisedRun is a tree that a supervisor watches.
type supervisedRun struct {
	pool    *pool
	conn    *supervisorConn
	start   time.Time
	carried int

	// mu keeps a late call from reaching the supervisor's next job.
	mu             sync.Mutex
	stopped, ended bool
	heartbeat      *time.Timer
	// judgeWaited is the count of judgeWaits at the last beat.
	judgeWaited time.Duration
	// ranFor is the elapsed time of the ended run, less its stall.
	ranFor time.Duration
}

func (r *supervisedRun) started() time.Time { return r.start }

func (r *supervisedRun) stalled() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return time.Since(r.start) - r.ranFor
	}
	// After a pause of both, the judge may wake before the supervisor has seen it.
	unseen := unsampled(time.Duration(r.conn.shared.sampled.Load()))
	return time.Duration(r.conn.shared.stalled.Load()) + unseen
}

func (r *supervisedRun) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stopped && !r.ended {
		r.stopped = true
		_ = r.conn.channel.send(request{}) // wait learns of a lost supervisor
	}
}

func (r *supervisedRun) wait() (Usage, error) {
	var end reply
	err := r.conn.channel.receive(&end)
	r.mu.Lock()
	r.ended, r.ranFor = true, end.Usage.Wall-end.Usage.Stalled
	r.heartbeat.Stop()
	r.mu.Unlock()
	if err != nil {
		return Usage{}, r.conn.lost(err)
	}
	r.release(end)
	return end.Usage, end.err()
}

// release keeps the supervisor only if it is as good as new.
func (r *supervisedRun) release(last reply) {
	if last.Failure != "" || last.Spent || r.carried+totalSize(last.Usage.Files) > maxCarried {
		_ = r.conn.close() // the reply says what went wrong
		return
	}
	r.pool.put(r.conn)
}

func totalSize(files map[string][]byte) (size int) {
	for _, data := range files {
		size += len(data)
	}
	return size
}
