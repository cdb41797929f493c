package cluster

import (
	"context"
	"maps"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// An upload is a file that the organizer puts on the server.
type upload struct {
	// lock is held while it is sent or removed, and done says that it is there.
	lock *semaphore.Weighted
	done atomic.Bool

	// The queue's lock guards the rest. holders counts the batches that need the file,
	// and released is when the last of them ended.
	holders  int
	released time.Time
	// reused says that later submissions will need it too.
	reused bool
}

// hold keeps a file on the server until the batch ends.
func (b *batchRun) hold(name string, reused bool) *upload {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.uploads[name] == nil {
		b.uploads[name] = &upload{lock: semaphore.NewWeighted(1), reused: reused}
	}
	if b.held[name] == nil {
		b.held[name] = b.uploads[name]
		b.held[name].holders++
	}
	return b.held[name]
}

func (b *batchRun) releaseUploads() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, u := range b.held {
		u.holders, u.released = u.holders-1, time.Now()
	}
}

// provide makes sure that the server has an input. Batches that need the same one wait for each other.
func (b *batchRun) provide(ctx context.Context, in input) error {
	u := b.hold(in.String(), !in.entry)
	if err := u.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer u.lock.Release(1)
	if u.done.Load() {
		return nil
	}
	found, err := b.has(ctx, in.String())
	if err == nil && !found {
		var data []byte
		if data, err = in.pack(b.round.Store); err == nil {
			err = b.upload(ctx, in.String(), data)
		}
	}
	u.done.Store(err == nil)
	return err
}

// doubtUploads has the server asked again for each file, since it may have lost any.
func (q *Queue) doubtUploads() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, u := range q.uploads {
		u.done.Store(false)
	}
}

func (q *Queue) keepRemovingUnused() {
	for sleep(q.running, q.currentNotice().Lease) == nil {
		q.removeUnused(time.Now())
	}
}

// removeUnused takes an entry off the server once no batch has needed it for a
// lease, which spans the pause between its build and its runs. A level stays for the round's expiry.
func (q *Queue) removeUnused(now time.Time) {
	q.mu.Lock()
	uploads := maps.Clone(q.uploads)
	q.mu.Unlock()
	for name, u := range uploads {
		if !q.lockIfUnused(u, now) {
			continue
		}
		u.done.Store(false)
		err := q.retry(q.running, requestTime, func(ctx context.Context) error { return q.removeFile(ctx, name) })
		q.mu.Lock()
		if err == nil && u.holders == 0 { // after an error it is tried again next time
			delete(q.uploads, name)
		}
		q.mu.Unlock()
		u.lock.Release(1)
	}
}

func (q *Queue) lockIfUnused(u *upload, now time.Time) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	life := q.notice.Lease
	if u.reused {
		life = q.notice.Expiry
	}
	return u.holders == 0 && now.Sub(u.released) >= life && u.lock.TryAcquire(1)
}
