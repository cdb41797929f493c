package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// A pool lends one warden to each run, and keeps it for the next.
type pool struct {
	charter charter
	sight   sight

	mu     sync.Mutex
	idle   []*post
	closed bool
}

func newPool(level Isolation, s sight) *pool {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		temp = "/tmp"
	}
	return &pool{sight: s, charter: charter{Level: level, User: strangerID(), LandlockABI: landlockABI(), TempDir: resolve(temp)}}
}

// carriedMost bounds the bytes of files that a warden may have carried and still
// be kept. A grown warden would blur the memory figures of small programs.
const carriedMost = 1 << 20

func (p *pool) start(spec Spec, child streams) (tree, error) {
	wanted := requestOf(spec)
	post, err := p.take(wanted)
	if err != nil {
		return nil, err
	}
	j := job{Spec: spec}
	if !post.view.serves(wanted) {
		if j.View, err = p.sight.view(wanted, p.charter); err != nil {
			p.giveBack(post)
			return nil, err
		}
		post.view = j.View
	}
	r := &postedRun{pool: p, post: post, carried: totalSize(spec.Files)}
	if err := post.wire.send(order{Job: &j}, int(child.in.Fd()), int(child.out.Fd()), int(child.err.Fd())); err != nil {
		return nil, post.lost(err)
	}
	var launch report
	if err := post.wire.receive(&launch); err != nil {
		return nil, post.lost(err)
	}
	if err := launch.err(); err != nil {
		r.release(launch)
		return nil, err
	}
	r.start = time.Now().Add(launch.Started - monotonic())
	return r, nil
}

// take prefers a warden that has the wanted view set up.
func (p *pool) take(wanted request) (*post, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, errors.New("it is closed")
	}
	if len(p.idle) == 0 {
		p.mu.Unlock()
		return newPost(p.charter)
	}
	defer p.mu.Unlock()
	at := max(0, slices.IndexFunc(p.idle, func(post *post) bool { return post.view != nil && post.view.request.equal(wanted) }))
	post := p.idle[at]
	p.idle = slices.Delete(p.idle, at, at+1)
	return post, nil
}

func (p *pool) giveBack(post *post) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		_ = post.dismiss() // its run is over, and was reported
		return
	}
	p.idle = append(p.idle, post)
}

func (p *pool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var failed error
	for _, post := range p.idle {
		failed = errors.Join(failed, post.dismiss())
	}
	p.idle, p.closed = nil, true
	return failed
}

// A postedRun is a tree in the care of a warden.
type postedRun struct {
	pool    *pool
	post    *post
	start   time.Time
	carried int

	// mu keeps a late stop from reaching the warden's next job.
	mu   sync.Mutex
	over bool
}

func (r *postedRun) started() time.Time { return r.start }

func (r *postedRun) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.over {
		r.over = true
		_ = r.post.wire.send(order{}) // wait learns of a lost warden
	}
}

func (r *postedRun) wait() (Usage, error) {
	var end report
	err := r.post.wire.receive(&end)
	r.mu.Lock()
	r.over = true
	r.mu.Unlock()
	if err != nil {
		return Usage{}, r.post.lost(err)
	}
	r.release(end)
	return end.Usage, end.err()
}

// release keeps the warden only if it is as good as new.
func (r *postedRun) release(last report) {
	if last.Failure != "" || r.carried+totalSize(last.Usage.Files) > carriedMost {
		_ = r.post.dismiss() // the report says what went wrong
		return
	}
	r.pool.giveBack(r.post)
}

func totalSize(files map[string][]byte) (size int) {
	for _, data := range files {
		size += len(data)
	}
	return size
}
