package server

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// A judgement is an upload's evaluation on the live levels. It stays as it is when
// the settings change, until the organizer has the upload judged again.
type judgement struct {
	Evaluation round.Evaluation `json:"evaluation"`
	// Seconds is the provisional time, in a contest that ranks by it.
	Seconds float64 `json:"seconds,omitempty"`
	// Failure is the cause of a judge error.
	Failure string `json:"failure,omitempty"`

	id             int64
	started, ended time.Time
}

// brief returns the part that boards need, which is kept in memory.
func (j *judgement) brief() *judgement {
	brief, e := *j, j.Evaluation
	brief.Evaluation = round.Evaluation{Basis: e.Basis, Result: e.Result, Entry: round.Entry{Name: e.Entry.Name, Submission: e.Entry.Submission}}
	return &brief
}

// outcome is what it counts as under a contest's present levels and decisions.
func (j *judgement) outcome(contest *engine.Contest) rank.Outcome {
	return contest.Overridden(onLevels(contest, j.Evaluation)).Outcome()
}

// judgement returns an upload's newest, or nil.
func (db *Database) judgement(round, upload string) (*judgement, error) {
	var j judgement
	var data []byte
	err := db.sql.QueryRow("SELECT id, started, ended, result FROM judgements WHERE round = ? AND upload = ? ORDER BY id DESC LIMIT 1", round, upload).
		Scan(&j.id, timeColumn{&j.started}, timeColumn{&j.ended}, &data)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &j); err != nil {
		return nil, err
	}
	return &j, nil
}

// record makes a judgement the upload's own.
func (s *Server) record(id string, j *judgement) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	err = s.db.sql.QueryRow("INSERT INTO judgements (round, upload, started, ended, result) VALUES (?, ?, ?, ?, ?) RETURNING id",
		s.stored.Name, id, j.started.UnixMilli(), j.ended.UnixMilli(), string(data)).Scan(&j.id)
	if err == nil {
		s.uploads.change(id, func(u *upload) { u.judgement = j.brief() })
		s.rerank()
	}
	return err
}

// judgeUploads works through the queue until the server stops.
func (s *Server) judgeUploads() {
	for {
		id, done, err := s.queue.take(s.ctx)
		if err != nil {
			return
		}
		if u, exists := s.uploads.get(id); exists {
			s.judgeUpload(u)
		}
		done()
	}
}

// retryPause is the time before another try at an upload whose judging broke off, as on a full disk.
const retryPause = 10 * time.Second

func (s *Server) judgeUpload(u upload) {
	s.uploads.change(u.ID, func(u *upload) { u.running = time.Now() })
	s.hub.notify(topicQueue, topicStaff, teamTopic(u.Owner))
	var shown time.Time
	j, err := s.evaluate(s.ctx, u, func(e round.Evaluation) {
		if time.Since(shown) > 100*time.Millisecond {
			shown, e = time.Now(), cloneEvaluation(e)
			s.uploads.change(u.ID, func(u *upload) { u.partial = &e })
			s.hub.notify(teamTopic(u.Owner))
		}
	})
	if err == nil {
		err = s.record(u.ID, j)
	}
	if s.ctx.Err() != nil {
		return
	}
	s.diskTrouble.Store(diskFull(err))
	s.uploads.change(u.ID, func(u *upload) {
		if u.running, u.partial, u.trouble = (time.Time{}), nil, ""; err == nil {
			u.queued = time.Time{}
		} else {
			u.trouble = err.Error()
		}
	})
	s.hub.notify(topicStaff, teamTopic(u.Owner))
	if err != nil {
		if err.Error() != u.trouble {
			s.Meter.Warn("%s/%s waits: %s", u.Contest, human.SafeLine(u.Owner), human.SafeLine(err.Error()))
		}
		time.AfterFunc(retryPause, func() { s.queue.push(u.queuedAs, u.ID) })
		return
	}
	s.counters.judged.Add(1)
	s.counters.judgingTime.Add(int64(j.ended.Sub(j.started)))
	if j.Failure != "" {
		s.Meter.Warn("the judge failed on %s/%s: %s", u.Contest, human.SafeLine(u.Owner), human.SafeLine(j.Failure))
	}
}

// evaluate judges an upload under the present settings, and changes nothing that is shown.
func (s *Server) evaluate(ctx context.Context, u upload, progress func(round.Evaluation)) (*judgement, error) {
	t := s.setup.Load().task(u.Contest)
	if t == nil {
		return nil, fmt.Errorf("the contest %s is no longer in contests.yaml", u.Contest)
	}
	live, err := t.await(ctx)
	if err != nil {
		return nil, err
	}
	judge, contest, j := *s.judge, live.Board, &judgement{started: time.Now()}
	if judge.Progress = progress; u.Trial {
		if contest = live.Trial; contest == nil {
			return nil, fmt.Errorf("%s has no public levels to try an upload on", u.Contest)
		}
	}
	if u.Trial || progress == nil {
		judge.Evaluations = ""
	}
	entry, err := u.Load(contest.Contest, s.stored.Store)
	if err != nil {
		return nil, err
	}
	evaluations, err := judge.Evaluate(ctx, contest, entry)
	if err != nil {
		return nil, err
	}
	j.Evaluation = evaluations[0]
	if j.Failure = engine.Failure(j.Evaluation); contest.Ranking.Timed && !u.Trial && j.Failure == "" {
		j.Seconds, err = judge.ProvisionalTime(ctx, live, j.Evaluation)
	}
	j.ended = time.Now()
	return j, err
}

// cloneEvaluation copies what the engine goes on to write.
func cloneEvaluation(e round.Evaluation) round.Evaluation {
	e.Result.Attempts, e.Entry.Traces = slices.Clone(e.Result.Attempts), maps.Clone(e.Entry.Traces)
	e.Entry.Checks = slices.Clone(e.Entry.Checks)
	for i, attempt := range e.Result.Attempts {
		e.Result.Attempts[i].Runs = slices.Clone(attempt.Runs)
	}
	for compiler, traces := range e.Entry.Traces {
		e.Entry.Traces[compiler] = slices.Clone(traces)
	}
	return e
}

// onLevels returns an evaluation with one run for each of a contest's levels. One
// that was judged on others keeps its runs by name, and has skipped the new levels.
func onLevels(contest *engine.Contest, e round.Evaluation) round.Evaluation {
	if e.Basis == contest.Basis {
		return e
	}
	old := e
	e = cloneEvaluation(e)
	for i, attempt := range old.Result.Attempts {
		runs, traces := make([]results.Run, len(contest.Levels)), make([]round.Trace, len(contest.Levels))
		for j, level := range contest.Levels {
			runs[j] = results.Run{Level: level.Name, Hidden: level.Hidden, Verdict: results.Skipped}
			if at := slices.IndexFunc(attempt.Runs, func(run results.Run) bool { return run.Level == level.Name && run.Hidden == level.Hidden }); at >= 0 {
				if runs[j] = attempt.Runs[at]; old.Entry.Traces != nil {
					traces[j] = old.Entry.Traces[attempt.Compiler][at]
				}
			}
		}
		if e.Result.Attempts[i].Runs = runs; old.Entry.Traces != nil {
			e.Entry.Traces[attempt.Compiler] = traces
		}
	}
	return e
}
