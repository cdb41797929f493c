package server

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/podium/podium/judge/internal/disk"
)

// A page stays current through server-sent events that carry no content. Each
// says that something of a topic changed, and the page then fetches itself
// again. So what a person may see is decided only where pages are rendered.

// The topics. Each team has one more, for its uploads and its questions.
const (
	topicRound = "round" // its state, its settings and its announcements: every page follows it
	topicBoard = "board"
	topicQueue = "queue"
	topicStaff = "staff" // all that the organizer's pages show
)

func teamTopic(team string) string { return "team " + disk.Fold(team) }

// A hub tells listeners that topics changed. Its clock counts changes, from the
// time of the start, so that what a page saw before a restart is older than all of them.
type hub struct {
	// clock is read by every request, which must not wait while a thousand listeners are told.
	clock   atomic.Int64
	started int64

	mu        sync.Mutex
	changed   map[string]int64
	listeners map[string]map[chan struct{}]bool
}

func newHub() *hub {
	h := &hub{started: time.Now().UnixMicro(), changed: map[string]int64{}, listeners: map[string]map[chan struct{}]bool{}}
	h.clock.Store(h.started)
	return h
}

func (h *hub) notify(topics ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := h.clock.Add(1)
	for _, topic := range topics {
		h.changed[topic] = now
		for listener := range h.listeners[topic] {
			select {
			case listener <- struct{}{}:
			default:
			}
		}
	}
}

func (h *hub) now() int64 { return h.clock.Load() }

// lastChange is the clock at the last change of any of the topics.
func (h *hub) lastChange(topics ...string) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	last := h.started
	for _, topic := range topics {
		last = max(last, h.changed[topic])
	}
	return last
}

func (h *hub) audience(topic string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.listeners[topic])
}

func (h *hub) listen(topics ...string) (changes <-chan struct{}, stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	listener := make(chan struct{}, 1)
	for _, topic := range topics {
		if h.listeners[topic] == nil {
			h.listeners[topic] = map[chan struct{}]bool{}
		}
		h.listeners[topic][listener] = true
	}
	return listener, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, topic := range topics {
			delete(h.listeners[topic], listener)
		}
	}
}

const shortestPause = 100 * time.Millisecond

// pause is the time over which news for many is spread. It grows with the audience,
// so that all browsers together fetch a few hundred pages a second.
func (h *hub) pause() time.Duration {
	return shortestPause + 3*time.Millisecond*time.Duration(h.audience(topicRound))
}

// keepAlive is how often a silent stream sends a line, for proxies that drop idle connections.
const keepAlive = 25 * time.Second

// openStream starts a response that stays open. send returns false when the client is gone.
func (s *Server) openStream(r *request, contentType string) (send func(data []byte) bool, release func(), err error) {
	key, most := r.address, maxStreamsByAddress
	if r.account != nil {
		key, most = "account "+r.account.Name, maxStreamsByAccount
	}
	if release = s.streams.hold(key, most); release == nil {
		return nil, nil, refuse(http.StatusTooManyRequests, "You have %d live pages open, which is the limit. Close some.", most)
	}
	r.w.Header().Set("Content-Type", contentType)
	r.w.Header().Set("X-Accel-Buffering", "no") // for nginx
	control := http.NewResponseController(r.w)
	_ = control.SetReadDeadline(time.Time{}) // it fails only on a connection that is closed
	return func(data []byte) bool {
		_ = control.SetWriteDeadline(time.Now().Add(2 * keepAlive))
		_, err := r.w.Write(data)
		return err == nil && control.Flush() == nil
	}, release, nil
}

// updates sends the event "board" when the board has changed, and "page" for anything else. What
// concerns the reader's team goes out at once. What concerns many goes out at a random moment within
// the hub's pause, so that their browsers do not all ask together.
func (s *Server) updates(r *request) error {
	query := r.URL.Query()
	var own, board []string
	shared := []string{topicRound}
	if r.account != nil {
		own = []string{teamTopic(r.account.Team)}
	}
	switch topic := query.Get("topic"); {
	case topic == topicBoard:
		board = []string{topicBoard}
	case topic == topicQueue && r.account != nil, topic == topicStaff && r.organizer():
		shared = append(shared, topic)
	}
	changes, stop := s.hub.listen(slices.Concat(own, shared, board)...)
	defer stop()
	send, release, err := s.openStream(r, "text/event-stream")
	if err != nil {
		return err
	}
	defer release()
	seen, _ := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("seen")), 10, 64) // 0 has seen nothing
	if seen > s.hub.now() {                                                                       // the machine's clock was set back before a restart
		seen = 0
	}
	ownSeen, ping := seen, time.NewTicker(keepAlive)
	defer ping.Stop()
	var due <-chan time.Time
	for alive := send([]byte("retry: 2000\n\n")); alive; {
		looked := s.hub.now()
		if own != nil && s.hub.lastChange(own...) > ownSeen {
			alive = send([]byte("data: page\n\n")) && sleep(r.Context(), shortestPause)
		}
		ownSeen = looked
		if due == nil && s.hub.lastChange(slices.Concat(shared, board)...) > seen {
			spread := s.hub.pause()
			if r.organizer() { // whose page may be on a projector
				spread = 2 * shortestPause
			}
			due = time.After(rand.N(spread))
		}
		select {
		case <-due:
			now, events := s.hub.now(), ""
			if s.hub.lastChange(shared...) > seen {
				events += "data: page\n\n"
			}
			if board != nil && s.hub.lastChange(board...) > seen {
				events += "data: board\n\n"
			}
			seen, due, alive = now, nil, send(fmt.Appendf(nil, "id: %d\n%s", min(now, ownSeen), events))
		case <-changes:
		case <-ping.C:
			alive = send([]byte(":\n\n"))
		case <-r.Context().Done():
			alive = false
		case <-s.ctx.Done():
			alive = false
		}
	}
	return nil
}
