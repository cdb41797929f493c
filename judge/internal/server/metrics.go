package server

import (
	"bytes"
	"fmt"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"
)

type counters struct {
	requests, failures, uploads, judged, judgingTime atomic.Int64
}

// health answers anyone, so it tells nothing but whether the server can read and write.
func (s *Server) health(r *request) error {
	if err := s.db.sql.PingContext(r.Context()); err != nil || s.diskTrouble.Load() {
		r.send(http.StatusServiceUnavailable, plainType, []byte("the disk is full or failing\n"))
	} else {
		r.send(http.StatusOK, plainType, []byte("ok\n"))
	}
	return nil
}

// metrics writes Prometheus's text format. It needs no token on a server that only its own machine reaches.
func (s *Server) metrics(r *request) error {
	if !r.organizer() && !s.Network.local() {
		return refuse(http.StatusUnauthorized, "The metrics need an organizer's token.")
	}
	var out bytes.Buffer
	metric := func(name, kind, help string, value any) {
		fmt.Fprintf(&out, "# HELP podium_%s %s\n# TYPE podium_%[1]s %[3]s\npodium_%[1]s %[4]v\n", name, help, kind, value)
	}
	waiting, longest := s.uploads.where(func(u *upload) bool { return !u.queued.IsZero() && u.running.IsZero() }), time.Duration(0)
	for _, u := range waiting {
		longest = max(longest, time.Since(u.queued))
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	metric("http_requests_total", "counter", "Requests received.", s.counters.requests.Load())
	metric("http_failures_total", "counter", "Requests that failed through the server's fault.", s.counters.failures.Load())
	metric("uploads_total", "counter", "Uploads stored.", s.counters.uploads.Load())
	metric("judged_total", "counter", "Uploads judged.", s.counters.judged.Load())
	metric("judging_seconds_total", "counter", "Time spent judging uploads.", time.Duration(s.counters.judgingTime.Load()).Seconds())
	metric("queue_length", "gauge", "Uploads that wait to be judged.", len(waiting))
	metric("queue_oldest_seconds", "gauge", "How long the oldest of them has waited.", longest.Seconds())
	metric("judging", "gauge", "Uploads that are being judged.", len(s.uploads.where(func(u *upload) bool { return !u.running.IsZero() })))
	metric("judge_errors", "gauge", "Uploads on which the judge failed.", len(s.uploads.where((*upload).failed)))
	metric("live_pages", "gauge", "Pages that follow updates.", s.hub.audience(topicRound))
	metric("heap_bytes", "gauge", "Memory that the server's heap holds.", memory.HeapInuse)
	r.send(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", out.Bytes())
	return nil
}
