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
	// usualPatience is how long the validator may take to answer once an entry's elapsed time is up.
	usualPatience = 5 * time.Second
	// reaction is how long a validator that waits for input may take to end once there is no more.
	reaction = 2 * time.Second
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
	printed       game.Size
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
	for readErr == nil && !s.flooded {
		var n int
		n, readErr = s.Read(chunk)
		if moved(); n == 0 {
			continue
		}
		s.spoke.Store(true)
		note(chunk[:n])
		to.Send(chunk[:n])
		s.printed += game.Size(n)
		s.flooded = limit > 0 && s.printed > limit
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

// A dialogue is one interactive pass.
type dialogue struct {
	*caseRun
	entry, judge *side
	clock        *clock
	// cutOff says that the validator's input was closed before it ended.
	cutOff bool
	// busy says that it then went on, with the entry stopped for a silence, and
	// answered that it ended at once, with more to say or with an accept.
	busy, answered bool
}

// interact lets the entry and the validator talk. The first fault decides.
//
// Nothing shows from outside whether a silent validator works or waits. So an entry
// that is stopped for a silence gets its verdict only if the validator reacts at once
// to the end of its input. Otherwise the pass is repeated with more patience.
func (r *caseRun) interact(ctx context.Context, input []byte) (game.RunResult, error) {
	stalledAt := game.Size(-1)
	for patience, slow := usualPatience, false; ; slow = true {
		d, result, err := r.talk(ctx, input, &clock{limit: r.Limits.Wall, patience: patience, slow: slow})
		if err != nil {
			return result, err
		}
		switch last := slow && patience >= r.ToolLimits.Time; {
		case d.busy && last:
			return result, fmt.Errorf("the validator failed: it did not answer within the validation_time of %s", game.FormatDuration(r.ToolLimits.Time))
		case d.busy:
			patience = max(patience, r.ToolLimits.Time)
		case d.answered && !last && d.entry.printed != stalledAt: // it may have been just about to answer
			patience, stalledAt = patience+2*reaction, d.entry.printed
		default:
			return d.outcome(result)
		}
	}
}

// talk returns a dialogue that has ended, and what follows from the entry's end alone.
func (r *caseRun) talk(ctx context.Context, input []byte, c *clock) (*dialogue, game.RunResult, error) {
	spec, err := r.onCase(r.validators()[0], input, r.ValidatorArgs)
	if err != nil {
		return nil, game.RunResult{}, err
	}
	spec.Limits.Wall += c.limit + c.patience + reaction + grace // it waits for the entry too
	judge, err := r.Start(ctx, spec)
	if err != nil {
		return nil, game.RunResult{}, fmt.Errorf("starting the validator: %w", err)
	}
	spec = r.Spec()
	spec.Files, spec.Limits.Wall = r.Files, 0 // the dialogue's clock holds that limit
	entry, err := r.Start(ctx, spec)
	if err != nil {
		judge.Stop()
		_, waitErr := judge.Wait()
		return nil, game.RunResult{}, errors.Join(err, waitErr)
	}
	c.now = func() time.Duration { return time.Since(entry.Started()) - entry.Stalled() }
	d := &dialogue{caseRun: r, entry: newSide(entry), judge: newSide(judge), clock: c}
	var record transcript
	go d.entry.relay(d.judge, r.Limits.Output, c.entryMoved, func(data []byte) { record.add('>', data) })
	go d.judge.relay(d.entry, 0, c.validatorMoved, func(data []byte) { record.add('<', data) })
	go d.keepTime()
	go func() {
		<-d.judge.silent
		d.entry.CloseInput()
	}()
	d.follow()
	result := d.ending()
	result.Transcript = record.bytes()
	return d, result, errors.Join(d.entry.err, d.judge.err)
}

// keepTime stops an entry that is out of elapsed time.
func (d *dialogue) keepTime() {
	const beat = 10 * time.Millisecond
	for pause := d.clock.limit; !d.clock.expire(); pause = beat {
		select {
		case <-d.entry.ended:
			return
		case <-time.After(pause):
		}
	}
	d.judge.spoke.Store(false)
	d.entry.Stop()
}

// follow returns once both sides have ended. The validator hears of the end of
// the entry's output only when the entry itself has ended.
func (d *dialogue) follow() {
	select {
	case <-d.judge.ended:
		if d.judge.usage.Exit != exitAccepted {
			d.entry.Stop()
		}
	case <-d.entry.ended:
		verdict := d.ending().Verdict
		if verdict != results.OK && verdict != results.TimeLimit && (d.entry.spoke.Load() || closed(d.judge.silent)) {
			d.judgeEnds(grace)
		}
		d.cutOff = !closed(d.judge.ended)
		d.judge.CloseInput()
		if _, _, doubted := d.clock.read(); doubted && d.entry.usage.Exceeded == "" {
			d.busy = !d.judgeEnds(reaction)
			d.answered = !d.busy && (d.judge.spoke.Load() || d.judge.usage.Exit == exitAccepted)
		}
		if verdict != results.OK {
			d.judge.Stop()
		}
	}
	<-d.entry.ended
	<-d.judge.ended
}

// judgeEnds waits for that, for a time that leaves out the validator's stalls.
func (d *dialogue) judgeEnds(within time.Duration) bool {
	start, stalled := time.Now(), d.judge.Stalled()
	for left := within; left > 0; left = within + d.judge.Stalled() - stalled - time.Since(start) {
		select {
		case <-d.judge.ended:
			return true
		case <-time.After(max(left, time.Millisecond)):
		}
	}
	return false
}

// ending is the result that follows from the ended entry alone.
func (d *dialogue) ending() game.RunResult {
	usage, limits := d.entry.usage, d.Limits
	if _, late, _ := d.clock.read(); late && usage.Exceeded == "" {
		usage.Exceeded = sandbox.WallLimit
	}
	result := game.Ending(usage, limits)
	if d.entry.flooded {
		return result.Fail(results.OutputLimit, "it printed more than the output limit of %v", limits.Output)
	}
	return d.countLog(result, usage, int64(d.entry.printed))
}

func (d *dialogue) outcome(result game.RunResult) (game.RunResult, error) {
	judged := d.judge.usage
	// In a timed run both share one CPU, so what the validator used is not the entry's either.
	waited, _, _ := d.clock.read()
	result.Elapsed = max(result.Wall-max(judged.CPU, waited), min(result.CPU, result.Wall))
	// The entry waits too while the validator waits for a CPU.
	result.Waited += judged.Waited
	rejectedFirst := !d.cutOff && !result.Overdue && judged.Exit != exitAccepted
	if result.Verdict == results.OK || rejectedFirst || judged.Exceeded != "" && (!d.cutOff || result.Overdue) {
		return d.rule(result, judged)
	}
	d.feedback = feedbackOf(judged) // for the visualizer
	return result, nil
}
