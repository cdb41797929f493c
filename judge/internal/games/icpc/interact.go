package icpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

const (
	// grace is how long the validator's input stays open after an entry has
	// crashed. A verdict in that time is on what the entry said, and so comes first;
	// a later one is on its silence.
	grace = time.Second
	// patience is how long the validator may take to answer once an entry's elapsed
	// time is up, and then to end. If it takes longer, it was not waiting for the entry.
	patience = 5 * time.Second
	// mostUnread bounds the bytes that wait in the judge for a side to read them.
	mostUnread = 16 << 20
)

// A side is one of the two programs of a dialogue.
type side struct {
	sandbox.Process
	// spoke is set with each output. silent is closed when its output ends,
	// and ended when it has ended itself: only then are the other fields to be read.
	spoke         atomic.Bool
	silent, ended chan struct{}
	usage         sandbox.Usage
	flooded       bool
	err           error
}

func newSide(process sandbox.Process) *side {
	return &side{Process: process, silent: make(chan struct{}), ended: make(chan struct{})}
}

// relay passes the side's output on until it ends, or passes a limit that is not zero.
// It calls moved for each output, for the end of that, and for the side's own end.
func (s *side) relay(to *side, limit game.Size, moved func(), note func([]byte)) {
	defer close(s.ended)
	chunk := make([]byte, 32<<10)
	var readErr error
	for total := game.Size(0); readErr == nil && !s.flooded; {
		var n int
		n, readErr = s.Read(chunk)
		if moved(); n == 0 {
			continue
		}
		s.spoke.Store(true)
		note(chunk[:n])
		to.Send(chunk[:n])
		total += game.Size(n)
		s.flooded = limit > 0 && total > limit
		for to.Backlog() > mostUnread && limit == 0 {
			time.Sleep(time.Millisecond)
		}
	}
	if errors.Is(readErr, io.EOF) {
		readErr = nil
	} else {
		s.Stop()
	}
	close(s.silent)
	s.usage, s.err = s.Wait()
	moved()
	s.err = errors.Join(s.err, readErr)
}

func closed(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	default:
		return false
	}
}

// A dialogue is one interactive run.
type dialogue struct {
	*validator
	limits       game.Limits
	entry, judge *side
	clock        *clock
	// cutOff says that the validator's input was closed before it ended, and stuck
	// that it was busy then, with the entry out of elapsed time.
	cutOff, stuck bool
}

// interact lets the entry and the validator talk. The first fault decides.
func (v *validator) interact(ctx context.Context, m game.Run, c Case) (game.RunResult, error) {
	judge, err := v.start(ctx, m, c, m.Limits.Wall+patience+grace)
	if err != nil {
		return game.RunResult{}, err
	}
	spec := m.Spec()
	spec.Files, spec.Limits.Wall = c.Files, 0 // the dialogue's clock holds that limit
	entry, err := m.Start(ctx, spec)
	if err != nil {
		judge.Stop()
		_, waitErr := judge.Wait()
		return game.RunResult{}, errors.Join(err, waitErr)
	}
	d := dialogue{validator: v, limits: m.Limits, entry: newSide(entry), judge: newSide(judge)}
	d.clock = &clock{limit: m.Limits.Wall, now: func() time.Duration { return time.Since(entry.Started()) - entry.Stalled() }}
	var record transcript
	go d.entry.relay(d.judge, m.Limits.Output, d.clock.entryMoved, func(data []byte) { record.add('>', data) })
	go d.judge.relay(d.entry, 0, d.clock.validatorMoved, func(data []byte) { record.add('<', data) })
	go d.keepTime()
	go func() {
		<-d.judge.silent
		d.entry.CloseInput()
	}()
	d.follow()
	if err := errors.Join(d.entry.err, d.judge.err); err != nil {
		return game.RunResult{}, err
	}
	o, err := d.outcome(c)
	o.Transcript = record.bytes()
	return o, err
}

// keepTime stops an entry that is out of elapsed time.
func (d *dialogue) keepTime() {
	const beat = 10 * time.Millisecond
	for pause := d.limits.Wall; !d.clock.expire(); pause = beat {
		select {
		case <-d.entry.ended:
			return
		case <-time.After(pause):
		}
	}
	d.entry.Stop()
}

// follow returns once both sides have ended.
func (d *dialogue) follow() {
	select {
	case <-d.judge.ended:
	case <-d.entry.silent:
		d.holdInput()
		d.cutOff = !closed(d.judge.ended)
		d.judge.CloseInput()
	}
	select {
	case <-d.judge.ended:
		if d.judge.usage.Exit != exitAccepted {
			d.entry.Stop()
		}
	case <-d.entry.ended:
		if o := d.ending(); o.Overdue {
			d.stuck = d.judgeWasBusy()
			d.judge.Stop()
		} else if o.Verdict != results.OK {
			d.judge.Stop()
		}
	}
	<-d.entry.ended
	<-d.judge.ended
}

// holdInput keeps the end of the entry's output from the validator, for as long
// as a verdict on what came before may still arrive.
func (d *dialogue) holdInput() {
	select {
	case <-d.judge.ended:
	case <-time.After(grace): // the entry lives on without its output
	case <-d.entry.ended:
		verdict := d.ending().Verdict
		if verdict != results.OK && verdict != results.TimeLimit && (d.entry.spoke.Load() || closed(d.judge.silent)) {
			d.judgeEnds(grace)
		}
	}
}

// judgeWasBusy says that a validator whose input has just ended was not waiting
// for it: it does not end, or it still speaks after a while.
func (d *dialogue) judgeWasBusy() bool {
	if d.judgeEnds(grace) {
		return false
	}
	d.judge.spoke.Store(false)
	return !d.judgeEnds(patience-grace) || d.judge.spoke.Load()
}

func (d *dialogue) judgeEnds(within time.Duration) bool {
	select {
	case <-d.judge.ended:
		return true
	case <-time.After(within):
		return false
	}
}

// ending is the outcome that follows from the ended entry alone.
func (d *dialogue) ending() game.RunResult {
	usage := d.entry.usage
	if _, late := d.clock.read(); late && usage.Exceeded == "" {
		usage.Exceeded = sandbox.WallLimit
	}
	o := game.Ending(usage, d.limits)
	if d.entry.flooded {
		return o.Fail(results.OutputLimit, "it printed more than the output limit of %v", d.limits.Output)
	}
	return o
}

func (d *dialogue) outcome(c Case) (game.RunResult, error) {
	o, judged := d.ending(), d.judge.usage
	o.Score = c.Worth.Rejected
	// In a timed run both share one CPU, so what the validator used is not the entry's either.
	waited, _ := d.clock.read()
	o.Elapsed = max(o.Wall-max(judged.CPU, waited), min(o.CPU, o.Wall))
	// The entry waits too while the validator waits for a CPU.
	o.Waited += judged.Waited
	switch {
	case o.Verdict == results.OK, !d.cutOff && !o.Overdue && (judged.Exit != exitAccepted || judged.Exceeded != ""):
		return d.rule(c, o, judged)
	case o.Overdue && (d.stuck || judged.Exceeded != ""):
		return o, fmt.Errorf("the validator failed: it hangs, or needs longer for one answer than the entry's limit of %s; mend it, or raise `limits: {wall: ...}`", game.FormatDuration(d.limits.Wall))
	}
	return o, nil
}
