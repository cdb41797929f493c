package cli

import (
	"cmp"
	"context"
	"io"
	"iter"
	"math/rand/v2"
	"runtime"

	"github.com/urfave/cli/v2"
)

// resultsPerCore bounds the results that wait in memory behind a slow item.
const resultsPerCore = 16

// inOrder does work on all cores, with the output of a plain loop over the items.
// work returns the step that puts its result out. These steps run one at a time, in
// the items' order, up to the first item whose work or step fails.
func inOrder[T any](ctx context.Context, items iter.Seq2[int, T], work func(context.Context, int, T) (output func() error, err error)) error {
	type result struct {
		output func() error
		err    error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cores := runtime.GOMAXPROCS(0)
	results, jobs := make(chan chan result, resultsPerCore*cores), make(chan func(), resultsPerCore*cores)
	// The workers last, and find their next job waiting, so a quick item wakes no thread.
	for range cores {
		go func() {
			for job := range jobs {
				job()
			}
		}()
	}
	var interrupted error
	go func() {
		defer close(results)
		defer close(jobs)
		for i, item := range items {
			if interrupted = ctx.Err(); interrupted != nil {
				break
			}
			done := make(chan result, 1)
			results <- done
			jobs <- func() {
				r := result{err: ctx.Err()}
				if r.err == nil {
					r.output, r.err = work(ctx, i, item)
				}
				done <- r
			}
		}
	}()
	var failure error
	for done := range results {
		// After a failure, this only waits for the work that has begun.
		if r := <-done; failure == nil {
			if failure = r.err; failure == nil {
				failure = r.output()
			}
			if failure != nil {
				cancel()
			}
		}
	}
	return cmp.Or(failure, interrupted)
}

// printing returns a step for [inOrder] that prints text.
func printing(c *cli.Context, text string) func() error {
	return func() error {
		_, err := io.WriteString(c.App.Writer, text)
		return err
	}
}

// levelSeeds yields a seed for each of count levels. Counting up from the command's
// seed would let the sets of seeds 1 and 2 share levels.
func levelSeeds(seed uint64, count int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		random := rand.NewPCG(seed, 0)
		for i := range count {
			if !yield(i, random.Uint64()) {
				return
			}
		}
	}
}
