package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// retry queues the uploads on which the judge failed.
func (s *Server) retry(r *request) error {
	if err := s.reload(); err != nil {
		return refuse(http.StatusConflict, "Fix this first: %v", err)
	}
	count := 0
	s.uploads.changeAll(everyOwner, func(u *upload) {
		if u.failed() {
			count++
			s.enqueue(u)
		}
	})
	return s.acted(r, "/organize", fmt.Sprintf("Queued %d judge errors again", count))
}

func (s *Server) previewRejudge(r *request) error {
	return s.begin(r, "The preview of a rejudge", "Previewed a rejudge", func(ctx context.Context, meter human.Meter) (err error) {
		var found preview
		if found.Live, err = s.evaluateAll(ctx, meter, false); err != nil {
			return err
		}
		if current := s.setup.Load(); current.wasJudged() {
			options := s.engineOptions(current.event, meter)
			options.Preview = true
			result, err := engine.Run(ctx, current.event, options)
			if found.Final = result.Changes; err != nil {
				return err
			}
		}
		s.operation.update(func(state *operationState) { state.Preview = &found })
		return nil
	})
}

func (s *Server) rejudge(r *request) error {
	return s.begin(r, "The rejudge", "Started a rejudge", func(ctx context.Context, meter human.Meter) error {
		changes, err := s.evaluateAll(ctx, meter, true)
		if err != nil {
			return err
		}
		meter.Say("%d live results changed.", len(changes))
		if s.hub.notify(topicRound); !s.setup.Load().wasJudged() {
			return nil
		}
		return s.judgeFinal(ctx, meter)
	})
}

// evaluateAll judges every judged version under the files as they are now, and returns the
// results that differ. The journal keeps its runs, so a rejudge after its preview runs nothing.
func (s *Server) evaluateAll(ctx context.Context, meter human.Meter, keep bool) (changes []round.Change, err error) {
	if err := s.reload(); err != nil {
		return nil, err
	}
	uploads := s.uploads.where(func(u *upload) bool {
		return u.judgement != nil && !u.Trial && !u.Late && s.setup.Load().task(u.Contest) != nil
	})
	meter.Begin("uploads", len(uploads))
	group, ctx := errgroup.WithContext(ctx)
	// Half of the judging is left to new uploads.
	group.SetLimit(max(s.Parallel/2, 1))
	var mu sync.Mutex
	for _, u := range uploads {
		group.Go(func() error {
			defer meter.Step()
			j, err := s.evaluate(ctx, u, nil)
			if err != nil {
				return err
			}
			before, after := describe(u.judgement.Evaluation), describe(j.Evaluation)
			if before != after {
				mu.Lock()
				defer mu.Unlock()
				changes = append(changes, round.Change{Contest: u.Contest, Entry: u.Owner, What: u.ID, Before: before, After: after})
			}
			if !keep || before == after && j.Evaluation.Basis == u.judgement.Evaluation.Basis {
				return nil
			}
			return s.record(u.ID, j)
		})
	}
	err = group.Wait()
	slices.SortFunc(changes, func(a, b round.Change) int {
		return cmp.Or(cmp.Compare(a.Contest, b.Contest), cmp.Compare(a.Entry, b.Entry), cmp.Compare(a.What, b.What))
	})
	return changes, err
}

// describe words an evaluation's verdicts and score, so that two can be compared.
func describe(e round.Evaluation) string {
	if e.Result.Standing.Status != results.Ranked {
		return string(e.Result.Standing.Status)
	}
	var words string
	for _, attempt := range e.Result.Attempts {
		score, faults := 0.0, slices.DeleteFunc(slices.Clone(attempt.Runs), func(run results.Run) bool { return !isFault(run) })
		for _, run := range attempt.Runs {
			score += run.Score
		}
		if words += fmt.Sprintf("; score %.10g", score); len(faults) > 0 {
			words += fmt.Sprintf(", %s on %s", faults[0].Verdict, faults[0].Level)
		}
		if len(faults) > 1 {
			words += fmt.Sprintf(" and %d more faults", len(faults)-1)
		}
	}
	return words[min(len("; "), len(words)):]
}
