package hamster

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// A script stands in for a process that prints a fixed text and reads nothing.
// It lets a test choose where reads end, and see all that was sent.
type script struct {
	io.Reader
	exit     int
	received []byte
}

func (s *script) Send(data []byte)             { s.received = append(s.received, data...) }
func (s *script) Backlog() int                 { return len(s.received) }
func (s *script) Stalled() time.Duration       { return 0 }
func (s *script) CloseInput()                  {}
func (s *script) Started() time.Time           { return time.Time{} }
func (s *script) Stop()                        {}
func (s *script) Wait() (sandbox.Usage, error) { return sandbox.Usage{Exit: s.exit}, nil }

func (s *script) entryRun(level game.Level) game.Run {
	return game.Run{Level: level, Limits: New().Rules().Limits, Start: func(context.Context, sandbox.Spec) (sandbox.Process, error) { return s, nil }}
}

func TestUnreadStatesAreDroppedWhole(t *testing.T) {
	s := &script{Reader: strings.NewReader(strings.Repeat("take 1 0\n", 400_000) + fetch)}
	got := referee(t, s.entryRun(corridor))
	if over := len(s.received) - maxBacklog; got.Score != 538 || over < 0 || over > 100 || !bytes.HasSuffix(s.received, []byte("\n")) {
		t.Errorf("%v points, and %d bytes were sent", got.Score, len(s.received))
	}
}

func TestDeadIsTheLastLine(t *testing.T) {
	s := &script{Reader: strings.NewReader(strings.Repeat("beam\n", 1005))}
	referee(t, s.entryRun(corridor))
	if lines := strings.Split(string(s.received), "\n"); len(lines) != 1002 || !strings.HasPrefix(lines[1000], "dead 0 0 0 E 0 ") {
		t.Errorf("%d lines were sent, the last being %q", len(lines)-1, lines[len(lines)-2])
	}
}

func TestAFailedReadIsTheJudges(t *testing.T) {
	s := &script{Reader: iotest.ErrReader(io.ErrClosedPipe)}
	if got, err := New().Referee(t.Context(), s.entryRun(corridor)); err == nil {
		t.Errorf("the entry got the verdict %s", got.Verdict)
	}
}

func FuzzReferee(f *testing.F) {
	for _, output := range []string{"", fetch, fetch + "stop\nx", "forward\r\n\r\n take\t3 99999999999\neat 3 1", "drop 0 -1\n", strings.Repeat("forward\n", 210), strings.Repeat(" ", 70)} {
		f.Add([]byte(output), false)
		f.Add([]byte(output), true)
	}
	f.Fuzz(func(t *testing.T, output []byte, crashes bool) {
		readOutput := func(r io.Reader) (game.RunResult, []byte) {
			s := &script{Reader: r}
			if crashes {
				s.exit = 1
			}
			entryRun := s.entryRun(corridor)
			entryRun.Limits.Output, entryRun.Limits.Commands = 64, 500
			return referee(t, entryRun), s.received
		}
		whole, received := readOutput(bytes.NewReader(output))
		piecemeal, receivedPiecemeal := readOutput(iotest.OneByteReader(bytes.NewReader(output)))
		if whole.Verdict != piecemeal.Verdict || whole.Message != piecemeal.Message || !bytes.Equal(whole.Transcript, piecemeal.Transcript) {
			t.Fatalf("read whole: %s (%s); byte by byte: %s (%s)", whole.Verdict, whole.Message, piecemeal.Verdict, piecemeal.Message)
		}
		if !bytes.HasPrefix(receivedPiecemeal, received) {
			t.Fatalf("read whole, it is told\n%s\nand byte by byte\n%s", received, receivedPiecemeal)
		}
		if crashes && whole.Verdict == results.OK && !bytes.Contains(output, []byte("stop")) {
			t.Fatal("the crash is not noticed")
		}
		mustRecheck(t, corridor, whole)
		New().Explain(t.Context(), corridor, whole)
	})
}
