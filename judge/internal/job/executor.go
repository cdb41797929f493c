package job

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/podium/podium/judge/results"
)

// Do makes the runner an [Executor]. It does the jobs in their order, as many at once as their mode allows.
func (r *Runner) Do(ctx context.Context, batch Batch) error {
	if len(batch.Jobs) == 0 {
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	var mu sync.Mutex // guards next, and the calls into batch
	next := 0
	take := func() (index int, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		for next < len(batch.Jobs) && !batch.Wanted(next) {
			next++
		}
		next++
		return next - 1, next <= len(batch.Jobs)
	}
	done := func(index int, report Report) error {
		mu.Lock()
		defer mu.Unlock()
		return batch.Done(index, report)
	}
	for range r.parallel(batch.Jobs[0]) {
		group.Go(func() error {
			var recording sync.WaitGroup // at most one report of this loop is not yet recorded
			for index, ok := take(); ok; {
				finished, job := index, batch.Jobs[index]
				report, err := r.Execute(ctx, job)
				if err != nil {
					return err
				}
				recording.Wait()
				// A passed run makes no other unwanted, so it is recorded while the next one starts.
				if job.Mode == Shared && len(report.Results) == 1 && report.Results[0].Verdict == results.OK {
					index, ok = take()
					recording.Add(1)
					group.Go(func() error {
						defer recording.Done()
						return done(finished, report)
					})
					continue
				}
				if err := done(finished, report); err != nil {
					return err
				}
				index, ok = take()
			}
			return nil
		})
	}
	return group.Wait()
}

func (r *Runner) parallel(job Job) int {
	switch {
	case job.Mode != Shared:
		return 1
	case r.Jobs > 0:
		return r.Jobs
	}
	return r.machineSlots(job)
}
