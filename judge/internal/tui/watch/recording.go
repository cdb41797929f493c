// Package watch is the viewer for a hamster's run. A [Source] writes commands and
// debug lines into a recording, and is held whenever the viewer wants no more. The
// viewer carries the commands out by the reference's rules, and steps back by
// doing so again from the start.
//
// The recording keeps the last 500,000 commands and the last 8 to 16 MiB of debug lines. If
// an entry sends commands ahead, a line appears between the last state that it had read and
// the last command that it had sent.
package watch

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hamster"
)

const (
	// logBudget is the memory, in bytes, past which the older half of the debug lines is dropped.
	logBudget = 16 << 20
	// lineCost is the memory of a line beside its text.
	lineCost = 64
)

// A logLine is a line of the entry's standard error.
type logLine struct {
	after int // the number of commands before it
	text  string
}

// An ending is how a source's run came out.
type ending struct {
	outcome game.RunResult
	err     error
}

// A recording passes a run from its source to the viewer.
type recording struct {
	mu      sync.Mutex
	changed sync.Cond

	fresh            []hamster.Command // recorded, and not yet taken
	recorded, wanted int
	closed           bool

	lines   []logLine
	size    int // of the lines
	dropped bool
	end     *ending
}

// startRecording plays a source in the background. stop ends it, and waits until nothing of it is left.
func startRecording(ctx context.Context, source Source) (t *recording, stop func()) {
	t = &recording{}
	t.changed.L = &t.mu
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { t.update(func() { t.closed = true }) })
	var playing sync.WaitGroup
	playing.Go(func() {
		var end ending
		defer func() {
			// A panic on this goroutine would end the process with the terminal still raw.
			if cause := recover(); cause != nil {
				end.err = fmt.Errorf("the referee panicked: %v", cause)
			}
			t.update(func() { t.end = &end })
		}()
		end.outcome, end.err = source.play(ctx, t)
	})
	return t, func() {
		cancel()
		playing.Wait()
	}
}

func (t *recording) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.changed.Broadcast()
}

// record waits until the viewer wants a further command. It reports false if the viewer is gone.
func (t *recording) record(c hamster.Command) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.recorded >= t.wanted && !t.closed {
		t.changed.Wait()
	}
	if !t.closed {
		t.fresh, t.recorded = append(t.fresh, c), t.recorded+1
	}
	return !t.closed
}

// log never waits for the viewer: an entry that was held up in printing would lose time.
func (t *recording) log(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines, t.size = append(t.lines, logLine{t.recorded, text}), t.size+len(text)+lineCost
	if t.size <= logBudget {
		return
	}
	for t.size > logBudget/2 {
		t.lines, t.size = t.lines[1:], t.size-len(t.lines[0].text)-lineCost
	}
	t.lines, t.dropped = slices.Clone(t.lines), true // the old array would hold on to the dropped lines
}

// take returns the commands since the last call, and the ending once there will be no more.
func (t *recording) take() (fresh []hamster.Command, end *ending) {
	t.update(func() { fresh, end, t.fresh = t.fresh, t.end, nil })
	return fresh, end
}

// want lets the source go on until so many commands are recorded.
func (t *recording) want(commands int) { t.update(func() { t.wanted = commands }) }

// linesUpTo returns the debug lines that were printed after at most so many
// commands, and whether older ones were dropped. Recorded lines never change.
func (t *recording) linesUpTo(commands int) (lines []logLine, dropped bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lines[:sort.Search(len(t.lines), func(i int) bool { return t.lines[i].after > commands })], t.dropped
}
