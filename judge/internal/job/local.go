package job

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/podium/podium/judge/internal/sandbox"
)

// Local is the executor on this machine.
type Local struct {
	Runner *Runner
	// Jobs is the most jobs at once. With 0, all cores are used as far as memory allows.
	Jobs int
}

// Do does the jobs in their order, as many at once as their mode allows.
func (l Local) Do(ctx context.Context, batch Batch) error {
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
	for range l.slots(batch.Jobs[0]) {
		group.Go(func() error {
			for index, ok := take(); ok; index, ok = take() {
				report, err := l.Runner.Execute(ctx, batch.Jobs[index])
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

func (l Local) slots(job Job) int {
	switch {
	case job.Mode != Shared:
		return 1
	case l.Jobs > 0:
		return l.Jobs
	}
	return sandbox.Slots(int64(job.Contest.Limits.Memory))
}
