package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/term"
)

var (
	// ErrNoTerminal marks a terminal that is missing or of no use.
	ErrNoTerminal = errors.New("this command needs a terminal")
	// ErrInterrupted is the end of a program by Ctrl-C.
	ErrInterrupted = errors.New("interrupted")
)

const frameTime = time.Second / 30

// CheckTerminal refuses to go on unless standard input and out are a terminal.
func CheckTerminal(out io.Writer) error {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || !term.IsTerminal(int(os.Stdin.Fd())) {
		return fmt.Errorf("%w; run it in one, without a pipe or a redirection", ErrNoTerminal)
	}
	return nil
}

// Run shows a program until it quits or the context ends. It leaves the terminal
// as it found it, even in a panic.
func Run(ctx context.Context, out io.Writer, program Program) error {
	if err := CheckTerminal(out); err != nil {
		return err
	}
	screen, err := tcell.NewScreen()
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return fmt.Errorf("%w that it can draw on (%w); check TERM, which is %q, and that LANG names UTF-8", ErrNoTerminal, err, os.Getenv("TERM"))
	}
	defer screen.Fini()
	return NewSession(screen, program).loop(ctx)
}

func (s *Session) loop(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	events := make(chan tcell.Event, 64)
	go s.screen.ChannelEvents(events, ctx.Done())
	frames, lastFrame := time.NewTicker(frameTime), time.Now()
	defer frames.Stop()
	for !s.Done() {
		// A burst of input, as from a mouse, is drawn once.
		if len(events) == 0 {
			s.Draw()
		}
		var frame <-chan time.Time
		if s.program.Page().Tick != nil {
			frame = frames.C
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case now := <-frame:
			// Time in which nothing was drawn is not made up for.
			s.Tick(min(now.Sub(lastFrame), 3*frameTime))
			lastFrame = now
		case event := <-events:
			if err := s.Handle(event); err != nil {
				return err
			}
		}
	}
	return nil
}
