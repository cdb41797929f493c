package game

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// A BatchInput is all that an entry is told in a game that is not interactive.
type BatchInput struct {
	// Input is its standard input: a regular file, or a pipe if it must wait for `ready`.
	Input []byte
	// Files are put into its folder.
	Files map[string][]byte
	// Collect names the files that hold the answer. Standard output is then
	// debug output: trimmed, and never a fault.
	Collect []string
	// Ready says that it prints the line `ready` first, which starts the clock.
	Ready bool
	// OneLine stops the clock at the end of the first line that is not empty.
	// Otherwise it stops with the last output, or at the exit if files are collected.
	OneLine bool
}

// A BatchOutput is what the entry answered to a [BatchInput].
type BatchOutput struct {
	// Result is ok, with no score, if the entry ended well within its limits.
	Result RunResult
	// Output is its standard output after `ready`.
	Output []byte
	Usage  sandbox.Usage
}

// RunBatch runs the entry on one input, and holds the clock and the limits.
func (m Run) RunBatch(ctx context.Context, q BatchInput) (BatchOutput, error) {
	spec := m.Spec()
	spec.Files, spec.Collect = q.Files, q.Collect
	if q.Ready && spec.Limits.Wall != 0 {
		spec.Limits.Wall += m.Limits.Startup
	}
	if !q.Ready {
		spec.Input = q.Input
		if q.Input == nil {
			spec.Input = []byte{}
		}
	}
	process, err := m.Start(ctx, spec)
	if err != nil {
		return BatchOutput{}, err
	}
	l := outputReader{process: process, reader: bufio.NewReader(process), limits: m.Limits, start: process.Started()}
	if !q.Ready {
		l.readOutput(q)
	} else if l.awaitReady() {
		process.Send(q.Input)
		process.CloseInput()
		l.readOutput(q)
	}
	usage, err := process.Wait()
	if err = errors.Join(err, l.err); err != nil {
		return BatchOutput{}, err
	}
	return BatchOutput{Result: l.result(q, usage), Output: l.output, Usage: usage}, nil
}

// An outputReader follows one entry's standard output.
type outputReader struct {
	process sandbox.Process
	reader  *bufio.Reader
	limits  Limits

	start, end     time.Time // of the time that counts
	stalledAtStart time.Duration
	output         []byte
	firstLine      string // the first line, of an entry that must say `ready`
	ready          bool
	slowStart      bool
	overLimit      bool
	err            error
}

func (l *outputReader) awaitReady() bool {
	cancel := stopAfter(l.process, l.limits.Startup)
	line, err := l.reader.ReadSlice('\n')
	for err == nil && len(bytes.TrimSpace(line)) == 0 {
		line, err = l.reader.ReadSlice('\n')
	}
	l.slowStart = cancel()
	l.firstLine = strings.TrimSpace(string(line))
	if l.ready = !l.slowStart && err == nil && l.firstLine == "ready"; l.ready {
		l.start, l.stalledAtStart = time.Now(), l.process.Stalled()
	} else if err == nil || errors.Is(err, bufio.ErrBufferFull) {
		l.process.Stop()
	}
	return l.ready
}

// stopAfter stops a process once it has had so much elapsed time. Calling cancel
// prevents that, and reports whether it came too late.
func stopAfter(process sandbox.Process, limit time.Duration) (cancel func() (stopped bool)) {
	cancelled, result := make(chan struct{}), make(chan bool, 1)
	go func() {
		for left := limit; left > 0; left = limit + process.Stalled() - time.Since(process.Started()) {
			select {
			case <-cancelled:
				result <- false
				return
			case <-time.After(max(left, time.Millisecond)):
			}
		}
		process.Stop()
		result <- true
	}()
	return func() bool {
		close(cancelled)
		return <-result
	}
}

func (l *outputReader) readOutput(q BatchInput) {
	limit := int(l.limits.Output)
	chunk := make([]byte, 32<<10)
	begun, answered := false, false
	for {
		n, err := l.reader.Read(chunk)
		if n > 0 && !answered {
			l.end = time.Now()
			rest := chunk[:n]
			if !begun {
				rest = bytes.TrimLeft(rest, " \t\r\n")
				begun = len(rest) > 0
			}
			answered = q.OneLine && bytes.IndexByte(rest, '\n') >= 0
		}
		l.output = append(l.output, chunk[:n]...)
		if len(l.output) > limit {
			if len(q.Collect) == 0 {
				l.output, l.overLimit = l.output[:limit], true
				l.process.Stop()
				return
			}
			// The head and the tail stay, where a solver says that there is no solution.
			l.output = append(l.output[:limit/4], l.output[len(l.output)-limit/4:]...)
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				l.err = err
				l.process.Stop()
			}
			return
		}
	}
}

// result gives the first fault in protocol order.
func (l *outputReader) result(q BatchInput, usage sandbox.Usage) RunResult {
	o := Ending(usage, l.limits)
	if l.ready {
		o.Startup = l.start.Sub(l.process.Started())
	}
	o.Elapsed = max(usage.Wall-o.Startup, 0)
	if !l.end.IsZero() && len(q.Collect) == 0 && o.Verdict == results.OK {
		o.Elapsed = min(l.end.Sub(l.start), o.Elapsed) // the judge may have read it late
	}
	unready := q.Ready && !l.ready
	switch {
	case l.overLimit:
		return o.Fail(results.OutputLimit, "it printed more than the output limit of %v", l.limits.Output)
	case o.Starved, o.Verdict == results.JudgeError:
		return o
	case unready && l.slowStart && usage.Exceeded == "":
		return o.FailOverdue(results.TimeLimit, "it did not print the line `ready` within the start-up limit of %s", FormatDuration(l.limits.Startup))
	case unready && l.firstLine != "" && l.firstLine != "ready":
		return o.Fail(results.ProtocolError, "it printed %s where the line `ready` must come", text.Quote(l.firstLine))
	case unready && o.Verdict == results.OK:
		return o.Fail(results.ProtocolError, "it ended without printing the line `ready`")
	case o.Verdict == results.OK && l.limits.Wall != 0 && o.Elapsed-max(usage.Stalled-l.stalledAtStart, 0) > l.limits.Wall:
		return o.FailOverdue(results.TimeLimit, "it did not finish within %s", FormatDuration(l.limits.Wall))
	}
	return o
}
