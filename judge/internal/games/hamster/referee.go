package hamster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
	"github.com/podium/podium/reference/text"
)

const (
	// maxBacklog is the size of the unread state lines past which new ones are dropped.
	maxBacklog = 16 << 20
	// starvedGrace is how long a starved hamster's program may go on, to read `dead` and write its log.
	starvedGrace = 100 * time.Millisecond
	readSize     = 32 << 10
)

// An end is why a dialogue ended.
type end int

const (
	goingOn end = iota
	outputEnded
	saidStop
	starved
	timedOut
	badCommand
	tooManyCommands
	tooMuchOutput
)

// A dialogue is the exchange of lines with one entry. All commands that one read
// brings are carried out, and their states go back in one write.
type dialogue struct {
	process  sandbox.Process
	limits   game.Limits
	clock    *clock
	run      *hamster.Run
	record   *recorder
	executed func(hamster.Command)

	end       end
	complaint string // what is wrong with a bad command
	commands  int64
	partial   []byte // a line whose end has not come yet
	unspent   int    // bytes of whole lines since the last command
	states    []byte // lines that are not yet sent
	room      int    // for them in the backlog
	steps     int    // at the last wait
}

// Referee implements [game.Game].
func (*Game) Referee(ctx context.Context, entryRun game.Run) (game.RunResult, error) {
	return Follow(ctx, entryRun, func(hamster.Command) {})
}

// Follow referees a run, and calls executed for each command that is carried out,
// before its state is sent. The clocks stand still meanwhile, so executed may block.
func Follow(ctx context.Context, entryRun game.Run, executed func(hamster.Command)) (game.RunResult, error) {
	maze, err := mazeOf(entryRun.Level)
	if err != nil {
		return game.RunResult{}, err
	}
	d := dialogue{limits: entryRun.Limits, run: hamster.NewRun(maze), record: newRecorder(), executed: executed, room: maxBacklog}
	if d.process, err = entryRun.Start(ctx, entryRun.Spec()); err != nil {
		return game.RunResult{}, err
	}
	d.clock = startClock(entryRun.Limits, d.process.Stalled, d.process.Stop)
	defer d.clock.stop()
	readErr := d.answerCommands()
	usage, err := d.endProcess()
	if err = errors.Join(err, readErr); err != nil {
		return game.RunResult{}, err
	}
	outcome := scored(d.fault(usage), d.run)
	outcome.Elapsed, outcome.Transcript = d.clock.total, d.record.finish()
	return outcome, nil
}

// answerCommands answers commands until the dialogue ends. An error is the judge's own.
func (d *dialogue) answerCommands() error {
	chunk := make([]byte, readSize)
	d.tellState()
	for d.end == goingOn {
		d.process.Send(d.states)
		d.states = d.states[:0]
		d.beginWait()
		n, err := d.process.Read(chunk)
		if !d.clock.endWait() {
			d.end = timedOut
			break
		}
		d.room = maxBacklog - d.process.Backlog()
		d.readOutput(chunk[:n])
		switch {
		case err == nil || d.end != goingOn:
		case errors.Is(err, io.EOF):
			d.end = outputEnded
		default:
			return err
		}
	}
	return nil
}

func (d *dialogue) beginWait() {
	d.clock.beginWait(d.run.Steps() > d.steps)
	d.steps = d.run.Steps()
}

// readOutput takes a piece of output, which may begin and end within a line.
func (d *dialogue) readOutput(output []byte) {
	for len(output) > 0 && d.end == goingOn {
		length := bytes.IndexByte(output, '\n') + 1
		whole := length > 0
		if !whole {
			length = len(output)
		}
		line := output[:length]
		output = output[length:]
		if limit := int(d.limits.Output); limit != 0 && d.unspent+len(d.partial)+length > limit {
			d.end = tooMuchOutput
			return
		}
		if !whole || len(d.partial) > 0 {
			d.partial = append(d.partial, line...)
			line = d.partial
		}
		if whole {
			d.partial = d.partial[:0]
			d.execute(line)
		}
	}
}

func (d *dialogue) execute(line []byte) {
	d.unspent += len(line)
	if line = bytes.TrimSpace(line); len(line) == 0 {
		return
	}
	command, err := hamster.ParseCommand(line)
	switch {
	case err != nil:
		d.end = badCommand
		d.complaint = fmt.Sprintf("its command number %d is %s: %v", d.commands+1, text.Quote(string(line)), err)
	case command.Action == hamster.Stop:
		d.end = saidStop
	case d.commands == d.limits.Commands && d.limits.Commands != 0:
		d.end = tooManyCommands
	default:
		d.commands++
		d.unspent = 0
		d.record.add(command)
		if d.run.Do(command) == hamster.Dead {
			d.end = starved
		}
		d.executed(command)
		d.tellState()
	}
}

func (d *dialogue) tellState() {
	if len(d.states) < d.room {
		state := d.run.State()
		d.states = state.AppendLine(d.states)
	}
}

// endProcess waits for the process to end, or ends it.
func (d *dialogue) endProcess() (sandbox.Usage, error) {
	switch d.end {
	case outputEnded:
		return d.awaitExit()
	case starved:
		d.process.Send(d.states)
		d.process.CloseInput()
		defer time.AfterFunc(starvedGrace, d.process.Stop).Stop()
		_, _ = io.Copy(io.Discard, d.process) // nothing counts now, and Wait reports the sandbox's failures
	default:
		d.process.Stop()
	}
	return d.process.Wait()
}

// awaitExit keeps the clocks running, since a program may close its output and live on.
func (d *dialogue) awaitExit() (sandbox.Usage, error) {
	d.process.CloseInput()
	d.beginWait()
	usage, err := d.process.Wait()
	if !d.clock.endWait() && usage.Stopped {
		d.end = timedOut
		return usage, err
	}
	// A last command needs no newline. But what a crash tore off is no bad command.
	d.execute(d.partial)
	if d.end == badCommand && game.Ending(usage, d.limits).Verdict != results.OK {
		d.end = outputEnded
	}
	return usage, err
}

// fault returns the first fault in protocol order, or else ok.
func (d *dialogue) fault(usage sandbox.Usage) game.RunResult {
	if d.end == saidStop {
		usage.Exit, usage.Signal = 0, ""
	}
	o := game.Ending(usage, d.limits)
	switch {
	case d.end == badCommand:
		return o.Fail(results.ProtocolError, "%s", d.complaint)
	case d.end == tooManyCommands:
		return o.Fail(results.OutputLimit, "it sent more than the limit of %d commands", d.limits.Commands)
	case d.end == tooMuchOutput:
		return o.Fail(results.OutputLimit, "it printed more than the output limit of %v without completing a command", d.limits.Output)
	case d.end != timedOut || usage.Exceeded != "":
		return o
	case d.clock.stepFirst():
		return o.FailOverdue(results.StepTimeout, "it kept the judge waiting for %s without a step", game.FormatDuration(d.limits.Step))
	}
	return o.FailOverdue(results.TimeLimit, "it kept the judge waiting for more than %s in all", game.FormatDuration(d.limits.Total))
}
