package game

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// A replayedProcess prints its output after a delay, all of which may have been a stall.
type replayedProcess struct {
	sandbox.Process
	output  io.Reader
	started time.Time
	delay   time.Duration
	stalls  bool
	usage   sandbox.Usage
	spec    sandbox.Spec
	sent    string
}

func (p *replayedProcess) Read(buffer []byte) (int, error) {
	time.Sleep(time.Until(p.started.Add(p.delay)))
	return p.output.Read(buffer)
}

func (p *replayedProcess) Stalled() time.Duration {
	if p.stalls {
		return time.Since(p.started)
	}
	return 0
}

func (p *replayedProcess) Send(data []byte)             { p.sent += string(data) }
func (p *replayedProcess) CloseInput()                  {}
func (p *replayedProcess) Started() time.Time           { return p.started }
func (p *replayedProcess) Stop()                        {}
func (p *replayedProcess) Wait() (sandbox.Usage, error) { return p.usage, nil }

func (p *replayedProcess) judge(t *testing.T, limits Limits, input BatchInput) RunResult {
	t.Helper()
	p.output = strings.NewReader("ready\n42\n")
	run := Run{Limits: limits, Start: func(_ context.Context, spec sandbox.Spec) (sandbox.Process, error) {
		p.spec, p.started = spec, time.Now()
		return p, nil
	}}
	output, err := run.RunBatch(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return output.Result
}

func TestInputIsAFileUnlessItMustWaitForReady(t *testing.T) {
	limits := Limits{Output: MiB, Startup: time.Hour}
	var plain, empty, ready replayedProcess
	plain.judge(t, limits, BatchInput{Input: []byte("level")})
	empty.judge(t, limits, BatchInput{})
	ready.judge(t, limits, BatchInput{Input: []byte("level"), Ready: true})
	if string(plain.spec.Input) != "level" || empty.spec.Input == nil || ready.spec.Input != nil || ready.sent != "level" {
		t.Errorf("the files are %q, %q and %q, and after ready came %q", plain.spec.Input, empty.spec.Input, ready.spec.Input, ready.sent)
	}
}

func TestMachinesTroubleIsNotTheEntrys(t *testing.T) {
	const delay = 50 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			process replayedProcess
			ready   bool
			want    results.Verdict
			starved bool
		}{
			"slow start":    {process: replayedProcess{delay: delay}, ready: true, want: results.TimeLimit},
			"stalled start": {process: replayedProcess{delay: delay, stalls: true}, ready: true, want: results.OK},
			"slow":          {process: replayedProcess{delay: delay, usage: sandbox.Usage{Wall: delay}}, want: results.TimeLimit},
			"stalled":       {process: replayedProcess{delay: delay, usage: sandbox.Usage{Wall: delay, Stalled: delay}}, want: results.OK},
			"read late":     {process: replayedProcess{delay: delay, usage: sandbox.Usage{Wall: delay / 10}}, want: results.OK},
			"given up":      {process: replayedProcess{usage: sandbox.Usage{Exceeded: sandbox.WallLimit, Starved: true}}, want: results.TimeLimit, starved: true},
			"under ulimit":  {process: replayedProcess{usage: sandbox.Usage{Exit: 1, Shortfall: "ulimit"}}, want: results.JudgeError},
		} {
			got := c.process.judge(t, Limits{Output: MiB, Startup: delay / 2, Wall: delay / 2}, BatchInput{Ready: c.ready})
			if got.Verdict != c.want || got.Starved != c.starved || got.Overdue != (c.want == results.TimeLimit) {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	})
}
