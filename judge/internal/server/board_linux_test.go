package server

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
)

// BenchmarkBoard ranks and renders 500 teams with ten versions each, which the server does after each judgement at most.
func BenchmarkBoard(b *testing.B) {
	s := newSite(b, eventFile("live: hidden", ""))
	told := s.contestant("adder").judged(adder)
	model, err := s.db.judgement("round-1", told.ID)
	s.check(err)
	event := s.event()
	stored, err := round.Open(event, event.Round)
	s.check(err)
	judge, err := engine.NewJudge(event, stored, nil, human.Silent)
	s.check(err)
	t := &task{Contest: event.Contests[0], ready: make(chan struct{})}
	t.live, err = judge.PrepareLive(b.Context(), t.Contest)
	s.check(errors.Join(err, judge.Journal.Close()))
	close(t.ready)
	var uploads []upload
	for i := range 5000 {
		u := newUpload("sum", submission.Submission{ID: fmt.Sprint(i), Owner: fmt.Sprint("Student ", i%500), At: time.Now()})
		u.judgement = model.brief()
		e := &u.judgement.Evaluation
		e.Entry.Name, e.Entry.Submission, e.Result.Standing.Entry = u.Owner, u.Submission, u.Owner
		uploads = append(uploads, u)
	}
	for b.Loop() {
		part, err := newBoards(&setup{event: event, tasks: []*task{t}}, uploads, false).part("sum")
		s.check(err)
		b.ReportMetric(float64(len(part.gzipped))/1000, "kB-sent")
	}
}
