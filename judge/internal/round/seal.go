package round

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/archive"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/levels"
	"github.com/podium/podium/judge/internal/progress"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/seal"
	"github.com/podium/podium/reference/text"
)

// Seal commits to the hidden levels of contests in a round, and publishes the commitment.
func Seal(ctx context.Context, event *config.Event, options Options) (public *seal.Seal, err error) {
	err = Hold(event, options.Name, func(stored *archive.Round, _ *journal.Journal) error {
		planned, sealed, err := plan(event, stored, options)
		if err != nil {
			return err
		}
		if stored.Revealed {
			return text.Errorf(stored.Name, 0, "this round is revealed, so a seal would prove nothing; seal a round of another name")
		}
		sealed.Round, sealed.From, sealed.Top = planned.Name, planned.From, planned.Top
		for _, contest := range options.Contests {
			all, err := loadLevels(ctx, event, planned, contest, options.Meter)
			if err != nil {
				return err
			}
			if len(seal.Lines(all)) == 0 {
				options.Meter.Warn("%s has no hidden levels, and is sealed with none", contest.Name)
			}
			if _, before := sealed.Contest(contest.Name); !before && !contest.Deadline.IsZero() && !time.Now().Before(contest.Deadline.End) {
				options.Meter.Warn("the deadline of %s has passed, so this seal cannot show that its levels were chosen before the entries were seen", contest.Name)
			}
			if err := warnOfKnown(event, stored.Name, all, options.Meter); err != nil {
				return err
			}
			if err := sealed.Add(contest.Name, all, time.Now()); err != nil {
				return err
			}
		}
		if err := sealed.Save(stored.Dir); err != nil {
			return err
		}
		public = sealed.Public()
		return publish.Seal(event, public)
	})
	return public, err
}

// plan returns the round that is about to be judged or sealed, still without contests.
func plan(event *config.Event, stored *archive.Round, options Options) (*archive.Round, *seal.Seal, error) {
	sealed, err := seal.Open(stored.Dir, event.Results(stored.Name))
	if err != nil {
		return nil, nil, err
	}
	from := cmp.Or(stored.From, sealed.From)
	if begun := len(stored.Contests)+len(sealed.Contests) > 0; begun && options.From != "" && options.From != from {
		return nil, nil, text.Errorf(stored.Name, 0, "this round has begun, and is no final of %s; give the final a name of its own, as in --round final", options.From)
	}
	planned := stored.Only()
	planned.Title = event.Title
	planned.From, planned.Top = cmp.Or(from, options.From), cmp.Or(options.Top, stored.Top, sealed.Top)
	return planned, sealed, nil
}

// checkFixed refuses other hidden levels in a round that is sealed or revealed.
// In a revealed one they would be published unasked.
func checkFixed(stored *archive.Round, sealed *seal.Seal, contest Contest) error {
	if stored.Revealed {
		var revealed []string
		if judged, err := stored.Contest(contest.Name); err == nil {
			revealed = seal.Lines(judged.Levels)
		}
		if difference := seal.Difference(revealed, contest.Levels); difference != "" {
			return text.Errorf(contest.Name, 0, "the round %s is revealed, and %s; put the levels back as they were, or start a round of another name", stored.Name, difference)
		}
	}
	return sealed.Check(contest.Name, contest.Levels)
}

// warnOfKnown names a hidden level that another round has revealed.
func warnOfKnown(event *config.Event, round string, all []levels.Level, meter *progress.Meter) error {
	for _, name := range archive.Names(event) {
		if name == round {
			continue
		}
		other, err := archive.Open(event, name)
		if err != nil {
			return err
		}
		known := map[string]bool{}
		for _, contest := range other.Contests {
			for _, level := range contest.Levels {
				known[level.Hash] = other.Revealed
			}
		}
		if at := slices.IndexFunc(all, func(l levels.Level) bool { return l.Hidden && known[l.Hash] }); at >= 0 {
			meter.Warn("the hidden level %s is no secret: the round %s has revealed it", all[at].Name, name)
		}
	}
	return nil
}

// Reveal publishes a round's hidden levels, with all that it takes to verify the round.
func Reveal(ctx context.Context, event *config.Event, name string, meter *progress.Meter) error {
	return Hold(event, name, func(stored *archive.Round, _ *journal.Journal) error {
		sealed, err := seal.Open(stored.Dir, event.Results(name))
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
		return publish.Round(ctx, event, stored, publish.Options{})
	})
}

// warnOfEarlyReveal names what may still depend on the round's hidden levels.
func warnOfEarlyReveal(event *config.Event, stored *archive.Round, meter *progress.Meter) error {
	hidden := map[string]string{}
	for _, judged := range stored.Contests {
		if contest, err := event.Contest(judged.Results.Name); err == nil && time.Now().Before(contest.Deadline.End) {
			meter.Warn("the deadline of %s is still ahead; keep this round's folder to yourself until then", contest.Name)
		}
		for _, level := range judged.Levels {
			if level.Hidden {
				hidden[level.Hash] = level.Name
			}
		}
	}
	for _, name := range archive.Names(event) {
		other, err := archive.Open(event, name)
		if err != nil {
			return err
		}
		sealed, err := seal.Read(other.Dir)
		if err != nil {
			return err
		}
		var lines []string
		for _, contest := range sealed.Contests {
			lines = append(lines, contest.Lines...)
		}
		for _, contest := range other.Contests {
			lines = append(lines, seal.Lines(contest.Levels)...)
		}
		shared := func(line string) string { return hidden[strings.Fields(line)[0]] }
		if at := slices.IndexFunc(lines, func(line string) bool { return shared(line) != "" }); at >= 0 && name != stored.Name && !other.Revealed {
			meter.Warn("the level %s is also hidden in the round %s; keep this round's folder to yourself until that one is over", shared(lines[at]), name)
		}
	}
	return nil
}
