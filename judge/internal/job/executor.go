package job

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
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
	for range r.parallel(batch.Jobs[0]) {
		group.Go(func() error {
			for index, ok := take(); ok; index, ok = take() {
				report, err := r.Execute(ctx, batch.Jobs[index])
				if err == nil {
					mu.Lock()
					err = batch.Done(index, report)
					mu.Unlock()
				}
				if err != nil {
					return err
				}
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
