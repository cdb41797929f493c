package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/round"
)

// An operation is the one long act of an organizer that is under way, or else
// the last. It is the meter of that work, for the organizer's page.
type operation struct {
	human.Meter
	changed func()

	mu    sync.Mutex
	state operationState
}

type operationState struct {
	Title, Phase, Failure string
	Running               bool
	Done, Total           int
	Notes                 []string
	// Preview is nil unless the operation was one.
	Preview *preview
}

type preview struct{ Live, Final []round.Change }

var errBusy = refuse(http.StatusConflict, "The last step is still running. Wait for it to end.")

func (o *operation) update(change func(*operationState)) {
	o.mu.Lock()
	change(&o.state)
	o.mu.Unlock()
	o.changed()
}

func (o *operation) snapshot() operationState {
	o.mu.Lock()
	defer o.mu.Unlock()
	state := o.state
	state.Notes = slices.Clone(state.Notes)
	return state
}

func (o *operation) running() bool { return o.snapshot().Running }

func (o *operation) Begin(label string, total int) {
	o.update(func(s *operationState) { s.Phase, s.Done, s.Total = label, 0, total })
}

func (o *operation) Step() { o.update(func(s *operationState) { s.Done++ }) }

func (o *operation) Say(format string, args ...any) {
	o.update(func(s *operationState) { s.Notes = append(s.Notes, fmt.Sprintf(format, args...)) })
}

func (o *operation) Warn(format string, args ...any) { o.Say(format, args...) }

// begin starts an operation in the background, logs it, and ends the form.
func (s *Server) begin(r *request, title, logged string, do func(context.Context, human.Meter) error) error {
	busy := false
	s.operation.update(func(state *operationState) {
		if busy = state.Running; !busy {
			*state = operationState{Title: title, Running: true}
		}
	})
	if busy {
		return errBusy
	}
	who := r.account.Name
	logErr := s.db.Log(who, logged)
	s.work.Go(func() {
		err := logErr
		if err == nil {
			err = do(s.ctx, &s.operation)
		}
		failure := ""
		if err != nil {
			failure = human.SafeText(err.Error())
			s.Meter.Warn("%s failed: %s", title, failure)
			_ = s.db.Log(who, title+" failed: "+failure) // the server's own log has it too
		}
		s.operation.update(func(state *operationState) { state.Running, state.Failure = false, failure })
	})
	return r.redirect("/organize")
}
