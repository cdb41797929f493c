package server

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"sync"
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
	mu             sync.Mutex
	clock, started int64
	changed        map[string]int64
	listeners      map[string]map[chan struct{}]bool
}

func newHub() *hub {
	now := time.Now().UnixMicro()
	return &hub{clock: now, started: now, changed: map[string]int64{}, listeners: map[string]map[chan struct{}]bool{}}
}

func (h *hub) notify(topics ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clock++
	for _, topic := range topics {
		h.changed[topic] = h.clock
		for listener := range h.listeners[topic] {
			select {
			case listener <- struct{}{}:
			default:
			}
		}
	}
}

func (h *hub) now() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.clock
}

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

// pause is the time between two events of one stream. It grows with the audience,
// so that all browsers together fetch at most about 300 pages a second.
func (h *hub) pause() time.Duration {
	return 100*time.Millisecond + 3*time.Millisecond*time.Duration(h.audience(topicRound))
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

// updates sends the event "board" if only the board changed, and else "page".
func (s *Server) updates(r *request) error {
	query := r.URL.Query()
	topics, board := []string{topicRound}, []string{}
	if r.account != nil {
		topics = append(topics, teamTopic(r.account.Team))
	}
	switch topic := query.Get("topic"); {
	case topic == topicBoard:
		board = []string{topicBoard}
	case topic == topicQueue && r.account != nil, topic == topicStaff && r.organizer():
		topics = append(topics, topic)
	}
	changes, stop := s.hub.listen(append(board, topics...)...)
	defer stop()
	send, release, err := s.openStream(r, "text/event-stream")
	if err != nil {
		return err
	}
	defer release()
	seen, _ := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("seen")), 10, 64) // 0 has seen nothing
	ping := time.NewTicker(keepAlive)
	defer ping.Stop()
	for alive := send([]byte("retry: 2000\n\n")); alive; {
		now, event := s.hub.now(), ""
		if s.hub.lastChange(topics...) > seen {
			event = "page"
		} else if s.hub.lastChange(board...) > seen {
			event = "board"
		}
		if event != "" {
			seen, alive = now, send(fmt.Appendf(nil, "id: %d\ndata: %s\n\n", now, event))
			select {
			case <-time.After(s.hub.pause()):
			case <-r.Context().Done():
			case <-s.ctx.Done():
			}
		}
		select {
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
