package server

import (
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// The limits on what one person or team may ask of the server. The manual states each.
const (
	maxWaiting       = 20       // uploads of one team that are not judged yet
	maxReceiving     = 10       // uploads that one team is sending at the same moment
	maxUnpacking     = 3        // large uploads of all teams that are in memory at once; the others wait on the disk
	maxStoring       = 32       // the same for uploads of any size
	maxVolume        = 2 << 30  // bytes that one team uploads in one run of the server
	smallUpload      = 1 << 20  // bytes of an upload that is not counted towards that
	maxViewing       = 10       // sources and replays that one person is loading at the same moment
	maxForm          = 64 << 10 // bytes of a request that is no upload
	maxMessage       = 10_000   // characters
	maxOpenQuestions = 20
	minPassword      = 8 // characters

	// Failed sign-ins in one attemptWindow. A lecture hall may share one address.
	maxAttemptsByName    = 10
	maxAttemptsByAddress = 500
	maxSignupsByAddress  = 500
	attemptWindow        = 10 * time.Minute

	// Update streams that are open at once, for one account or else for one address.
	maxStreamsByAccount = 50
	maxStreamsByAddress = 2000
)

// An attemptLimit allows each key a number of attempts, which come back evenly over the attemptWindow.
type attemptLimit struct {
	most int

	mu    sync.Mutex
	keys  map[string]*rate.Limiter
	swept time.Time
}

// take uses up one attempt. The function that it returns gives the attempt back.
func (l *attemptLimit) take(key string, now time.Time) (refund func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > attemptWindow {
		l.swept = now
		maps.DeleteFunc(l.keys, func(_ string, key *rate.Limiter) bool { return key.TokensAt(now) >= float64(l.most) })
	}
	if l.keys == nil {
		l.keys = map[string]*rate.Limiter{}
	}
	if l.keys[key] == nil {
		l.keys[key] = rate.NewLimiter(rate.Every(attemptWindow/time.Duration(l.most)), l.most)
	}
	attempt := l.keys[key].ReserveN(now, 1)
	refund = func() { attempt.CancelAt(now) }
	if attempt.DelayFrom(now) > 0 {
		refund()
		return nil, refuse(http.StatusTooManyRequests, "There were too many attempts: the limit is %d in %d minutes. Wait a minute, or give your token as the password.", l.most, attemptWindow/time.Minute)
	}
	return refund, nil
}

// A tally counts what each key holds at the moment.
type tally struct {
	mu   sync.Mutex
	held map[string]int
}

// hold counts one more unless the key holds the most. It returns the function that lets go, or nil.
func (t *tally) hold(key string, most int) (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.held[key] >= most {
		return nil
	}
	if t.held == nil {
		t.held = map[string]int{}
	}
	t.held[key]++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.held[key]--; t.held[key] == 0 {
			delete(t.held, key)
		}
	}
}
