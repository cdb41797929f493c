package server

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/podium/podium/judge/internal/store"
)

// A feedEvent is one line of the event feed. Its token stands for the shared lines
// up to it, so a client can go on from it for as long as those are unchanged.
type feedEvent struct {
	Type  string          `json:"type"`
	ID    any             `json:"id"`
	Data  json.RawMessage `json:"data"`
	Token string          `json:"token,omitempty"`
}

type feedKey struct {
	kind string
	id   any
}

func (e feedEvent) key() feedKey { return feedKey{e.Type, e.ID} }

func (e feedEvent) appendTo(lines []byte) []byte {
	line, _ := json.Marshal(e) // plain values
	return append(append(lines, line...), '\n')
}

// ownMark divides the token of a reader's own line into that of the last shared line, and a part that makes it unique.
const ownMark = "-"

// A feed has one event for each object. All clients of an audience share it, and the lines that lead to it from an earlier one.
type feed struct {
	events []feedEvent
	index  map[feedKey]int
	// number names it among the changes of later feeds, which must not keep it in memory.
	number int64
	// changes maps an earlier feed's number to a func() []byte.
	changes sync.Map
}

var feedsMade atomic.Int64

func newFeed(events []feedEvent) *feed {
	f := &feed{events: events, index: make(map[feedKey]int, len(events)), number: feedsMade.Add(1)}
	for i, event := range events {
		f.index[event.key()] = i
	}
	return f
}

func (f *feed) find(key feedKey) (feedEvent, bool) {
	if at, found := f.index[key]; found {
		return f.events[at], true
	}
	return feedEvent{}, false
}

// since returns the lines that bring a client up to date who has an earlier feed. An object that
// is gone is deleted, unless others has it.
func (f *feed) since(earlier, others *feed) (lines []byte) {
	for _, event := range f.events {
		if old, _ := earlier.find(event.key()); !bytes.Equal(old.Data, event.Data) {
			lines = event.appendTo(lines)
		}
	}
	for _, old := range slices.Backward(earlier.events) {
		if _, stays := f.find(old.key()); stays {
			continue
		}
		if event, _ := others.find(old.key()); !bytes.Equal(old.Data, event.Data) {
			lines = feedEvent{Type: old.Type, ID: old.ID, Data: event.Data}.appendTo(lines)
		}
	}
	return lines
}

var emptyFeed = newFeed(nil)

// sharedSince is [feed.since], worked out once for all clients that have the same earlier feed.
func (f *feed) sharedSince(earlier *feed) []byte {
	lines, _ := f.changes.LoadOrStore(earlier.number, sync.OnceValue(func() []byte { return f.since(earlier, emptyFeed) }))
	return lines.(func() []byte)()
}

func newFeedEvent(kind string, data object, previousToken string) feedEvent {
	encoded, _ := json.Marshal(data) // plain values, and no score is infinite
	event := feedEvent{Type: kind, Data: encoded, Token: store.Hash(append([]byte(previousToken), encoded...))[:20]}
	if slices.Contains(collections, kind) {
		event.ID = data["id"]
	}
	return event
}

// feed returns the shared events. Their state is that of a round that is not yet final.
func (c *clicsRound) feed(now time.Time) *feed {
	events := []feedEvent{newFeedEvent("contest", c.contest(), "")}
	add := func(kind string, data object) {
		events = append(events, newFeedEvent(kind, data, events[len(events)-1].Token))
	}
	running := *c
	running.thawed, running.finalized = time.Time{}, time.Time{}
	add("state", running.state(now))
	for _, name := range collections[:slices.Index(collections, "submissions")] {
		for _, data := range c.collection(name) {
			add(name, data)
		}
	}
	for _, s := range c.submissions {
		if add("submissions", c.submission(s)); s.verdict != "" {
			add("judgements", c.judgement(s))
		}
	}
	for _, award := range c.awards() {
		add("awards", award)
	}
	return newFeed(events)
}

// ownEvent returns one that follows the shared events.
func (f *feed) ownEvent(kind string, data object) feedEvent {
	event := newFeedEvent(kind, data, "")
	event.Token = f.events[len(f.events)-1].Token + ownMark + event.Token
	return event
}

// A feedClient holds what a client has been sent.
type feedClient struct {
	shared, own *feed
	// state is the final one, or nil.
	state json.RawMessage
}

func newFeedClient() *feedClient { return &feedClient{shared: emptyFeed, own: emptyFeed} }

// news returns the lines that bring the client up to date. The shared ones come first, and a final state last.
func (client *feedClient) news(shared *feed, c *clicsRound, now time.Time) (sharedLines, ownLines []byte) {
	var events []feedEvent
	for _, entry := range c.ownTeams {
		events = append(events, shared.ownEvent("teams", c.team(entry, false)))
	}
	for _, s := range c.ownJudged {
		events = append(events, shared.ownEvent("judgements", c.judgement(s)))
	}
	own := newFeed(events)
	sharedLines, ownLines = shared.sharedSince(client.shared), own.since(client.own, shared)
	client.shared, client.own = shared, own
	switch state := shared.ownEvent("state", c.state(now)); {
	case !c.finalized.IsZero() && (len(sharedLines)+len(ownLines) > 0 || !bytes.Equal(state.Data, client.state)):
		client.state, ownLines = state.Data, state.appendTo(ownLines)
	case c.finalized.IsZero() && client.state != nil:
		client.state, ownLines = nil, state.appendTo(ownLines)
	}
	return sharedLines, ownLines
}

// eventFeed sends the whole round, and then each change. With ?stream=false it ends there.
func (s *Server) eventFeed(r *request) error {
	changes, stop := s.hub.listen(topicBoard, topicRound)
	defer stop()
	b, c, err := s.clics(r)
	if err != nil {
		return err
	}
	client, missed := newFeedClient(), []byte(nil)
	if token := r.URL.Query().Get("since_token"); token != "" {
		token, _, _ = strings.Cut(token, ownMark)
		events := b.feed().events
		known := slices.IndexFunc(events, func(e feedEvent) bool { return e.Token == token }) + 1
		if known == 0 {
			return refuse(http.StatusBadRequest, "The feed has changed before this token. Read it again without since_token.")
		}
		client.shared = b.feed()
		for _, event := range events[known:] {
			missed = event.appendTo(missed)
		}
	}
	send, release, err := s.openStream(r, "application/x-ndjson")
	if err != nil {
		return err
	}
	defer release()
	for alive := send(missed); alive; {
		shared, own := client.news(b.feed(), c, b.at)
		if !send(shared) || !send(own) || r.URL.Query().Get("stream") == "false" || c.state(b.at)["end_of_updates"] != nil {
			break
		}
		select {
		case <-changes:
		case <-time.After(keepAlive):
			send([]byte("\n"))
		case <-r.Context().Done():
		case <-s.ctx.Done():
		}
		// The account may have been removed since. An error leaves none either.
		if r.account, _ = s.identify(r); r.account == nil || r.Context().Err() != nil || s.ctx.Err() != nil {
			return nil
		}
		r.setup = s.setup.Load()
		if b, c, err = s.clics(r); err != nil {
			return nil //nolint:nilerr // the answer has begun, and the client asks again
		}
	}
	return nil
}
