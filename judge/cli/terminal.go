package cli

import (
	"errors"

	"github.com/podium/podium/judge/internal/tui"
)

// terminalError gives the end of a terminal program its exit status.
func terminalError(err error) error {
	switch {
	case errors.Is(err, tui.ErrNoTerminal):
		return badInput("%w", err)
	case errors.Is(err, tui.ErrInterrupted):
		return statusError{exitInterrupted, err}
	}
	return err
}
