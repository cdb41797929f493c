package publish

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/reference/text"
)

// Reveal publishes a round's hidden levels, with all that it takes to verify the round.
func Reveal(ctx context.Context, event *config.Event, name string, meter human.Meter) error {
	return round.WithLock(event, name, func(stored *round.Round) error {
		sealed, err := level.OpenSeal(stored.Dir, event.Results(name))
		if err != nil {
			return err
		}
		for _, contest := range stored.Contests {
			if err := sealed.Check(contest.Results.Name, contest.Levels); err != nil {
				return text.Errorf(name, 0, "%s was judged before it was sealed, on other levels; run the round again first", contest.Results.Name)
			}
			if contest.PublishSources && !event.Publish.Authors {
				meter.Warn("the sources of %s are not published, since they may name the authors that `publish` withholds", contest.Results.Name)
			}
		}
		if err := warnOfEarlyReveal(event, stored, meter); err != nil {
			return err
		}
		stored.Revealed = true
		if err := stored.Save(); err != nil {
			return err
		}
		return Round(ctx, event, name, Options{Meter: meter})
	})
}

// warnOfEarlyReveal names what may still depend on the round's hidden levels.
func warnOfEarlyReveal(event *config.Event, stored *round.Round, meter human.Meter) error {
	hidden := map[string]string{}
	for _, judged := range stored.Contests {
		if contest, err := event.Contest(judged.Results.Name); err == nil && time.Now().Before(contest.Closes("")) {
			meter.Warn("the deadline of %s is still ahead; keep this round's folder to yourself until then", contest.Name)
		}
		for _, level := range judged.Levels {
			if level.Hidden {
				hidden[level.Hash] = level.Name
			}
		}
	}
	for _, name := range round.Names(event) {
		other, err := round.Open(event, name)
		if err != nil {
			return err
		}
		sealed, err := level.ReadSeal(other.Dir)
		if err != nil {
			return err
		}
		var lines []string
		for _, contest := range sealed.Contests {
			lines = append(lines, contest.Lines...)
		}
		for _, contest := range other.Contests {
			lines = append(lines, level.SealLines(contest.Levels)...)
		}
		shared := func(line string) string { return hidden[strings.Fields(line)[0]] }
		if at := slices.IndexFunc(lines, func(line string) bool { return shared(line) != "" }); at >= 0 && name != stored.Name && !other.Revealed {
			meter.Warn("the level %s is also hidden in the round %s; keep this round's folder to yourself until that one is over", shared(lines[at]), name)
		}
	}
	return nil
}
