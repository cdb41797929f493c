package publish

import (
	"context"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
)

// Reveal publishes the hidden levels of the event's round, and of any that are revealed
// with it, with all that it takes to verify them.
func Reveal(ctx context.Context, event *config.Event, with []string, meter human.Meter) error {
	err := engine.Reveal(event, with)
	for _, name := range append([]string{event.Round}, with...) {
		if err == nil {
			err = Round(ctx, event, name, Options{Meter: meter})
		}
	}
	return err
}
