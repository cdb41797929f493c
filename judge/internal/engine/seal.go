package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/reference/text"
)

// Seal commits to the hidden levels of contests in the event's round, and returns what is to be published.
func Seal(ctx context.Context, event *config.Event, options Options) (public *level.Seal, err error) {
	err = withRound(event, options, func(r *roundRun) error {
		if err := r.stored.Allows(round.Sealing); err != nil {
			return err
		}
		seal := r.stored.Seal
		seal.Round, seal.From, seal.Top = r.planned.Name, r.planned.From, r.planned.Top
		for _, contest := range options.Contests {
			if err := r.sealContest(ctx, contest); err != nil {
				return err
			}
		}
		public = seal.Public()
		return seal.Save(r.stored.Dir)
	})
	return public, err
}

func (r *roundRun) sealContest(ctx context.Context, contest *config.Contest) error {
	f, err := r.fieldWithLevels(ctx, contest)
	if _, sealed := r.stored.Seal.Contest(contest.Name); err != nil || sealed {
		return err
	}
	judged, err := r.judgedContestant(f.settings)
	if err != nil {
		return err
	}
	if judged != "" {
		return text.Errorf(contest.Name, 0,
			"the entry %s has been judged in the round %s, so a seal could not show that the levels were chosen without regard to it; seal a round of another name, as in --round round-2, and judge that",
			text.Quote(judged), r.stored.Name)
	}
	if len(level.SealLines(f.levels)) == 0 {
		r.Meter.Say("%s has no hidden levels, and is sealed with none.", contest.Name)
	}
	r.stored.Seal.Add(contest.Name, f.levels, time.Now())
	return nil
}

// judgedContestant names a contestant's entry that was judged in the round, or run on its hidden levels.
func (r *roundRun) judgedContestant(contest *config.Contest) (string, error) {
	record, err := journal.Open(r.stored.Dir)
	if err != nil {
		return "", err
	}
	judged := record.Hidden()
	if stored := r.stored.Find(contest.Name); stored != nil {
		for _, entry := range stored.Entries {
			judged = append(judged, journal.HiddenRuns{Contest: contest.Name, Entry: entry.Name, Source: entry.Source})
		}
	}
	isContestant := contestantTest(contest)
	var names []string
	for _, runs := range judged {
		if disk.Fold(runs.Contest) == disk.Fold(contest.Name) && isContestant(runs.Entry, runs.Source) {
			names = append(names, runs.Entry)
		}
	}
	slices.Sort(names)
	return cmp.Or(names...), record.Close()
}

func hasContestant(contest *config.Contest, judged *round.Contest) bool {
	isContestant := contestantTest(contest)
	return slices.ContainsFunc(judged.Entries, func(e round.Entry) bool { return isContestant(e.Name, e.Source) })
}

// contestantTest tells a contestant's entry from an unchanged starter and from the organizer's examples.
func contestantTest(contest *config.Contest) func(entry, source string) bool {
	starters := map[string]bool{}
	for _, language := range build.LanguageNames() {
		files, err := build.Starter(contest.Game.Rules().Build, language)
		var tree store.Tree
		for name, data := range files {
			tree = append(tree, store.File{Path: name, Data: data})
		}
		starters[tree.Hash()] = err == nil
	}
	return func(entry, source string) bool {
		override := contest.Override(entry)
		return !starters[source] && override.Expect == "" && !override.OutOfCompetition
	}
}

// sealedLate says that a contest's entries could have been seen when it was sealed.
// Without a deadline, that is so if one of them had been judged in another round.
func (r *roundRun) sealedLate(f field) bool {
	sealed, isSealed := r.stored.Seal.Contest(f.settings.Name)
	if !isSealed || !f.settings.Deadline.IsZero() {
		return isSealed && !sealed.At.Before(f.settings.Deadline.End)
	}
	judged := map[string]bool{}
	for _, other := range r.others {
		if contest := other.Find(f.settings.Name); contest != nil && contest.FirstJudged.Before(sealed.At.Add(time.Second)) {
			for _, entry := range contest.Entries {
				judged[entry.Source] = true
			}
		}
	}
	isContestant := contestantTest(f.settings)
	return r.planned.From != "" || slices.ContainsFunc(f.entries, func(e submission.Entry) bool {
		return judged[e.Submission.Tree] && isContestant(e.Name, e.Submission.Tree)
	})
}
