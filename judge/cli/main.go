// Package cli is the podium command: flags in, calls out. Each command has one
// file, which registers it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/reference/text"
)

// The exit statuses.
const (
	exitDone        = 0
	exitCheckFailed = 1
	exitBadInput    = 2
	exitJudgeFailed = 3
	exitInterrupted = 130
)

// Main runs podium with the arguments that follow the program's name, and
// returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)

	ctx = job.WithWaitNotice(ctx, sync.OnceFunc(func() {
		fmt.Fprintln(stderr, "Waiting for another podium on this machine, since timed runs must be alone. If that one is stopped, resume or end it.")
	}))
	app := newApp(stdout, stderr)
	if last := len(args) - 1; last >= 0 && args[last] == completionFlag {
		complete(app, args[:last])
		return exitDone
	}
	err := app.RunContext(ctx, append([]string{app.Name}, flagsFirst(app, args)...))
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "podium: interrupted")
		return exitInterrupted
	}
	if message := err.Error(); message != "" {
		fmt.Fprintln(stderr, "podium:", human.SafeText(message))
	}
	return exitStatus(err)
}

// A statusError carries the exit status that it calls for.
type statusError struct {
	status int
	error
}

func (e statusError) Unwrap() error { return e.error }

// badInput is an error of usage or input. A [*text.Error] is one by itself.
func badInput(format string, args ...any) error {
	return statusError{exitBadInput, fmt.Errorf(format, args...)}
}

// checkFailed ends a command whose check came out negative. An empty message prints nothing.
func checkFailed(format string, args ...any) error {
	return statusError{exitCheckFailed, fmt.Errorf(format, args...)}
}

// exitStatus takes every error that is not marked otherwise for the judge's own.
func exitStatus(err error) int {
	if marked, ok := errors.AsType[statusError](err); ok {
		return marked.status
	}
	if errors.As(err, new(*text.Error)) {
		return exitBadInput
	}
	return exitJudgeFailed
}
