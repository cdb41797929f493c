package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/reference/text"
)

// Reveal marks the event's round as revealed, with any others that share hidden levels
// with it. It refuses while somebody could still gain from seeing one of their levels.
func Reveal(event *config.Event, with []string) error {
	together := []string{event.Round}
	for _, name := range with {
		if !slices.Contains(together, name) {
			together = append(together, name)
		}
	}
	return reveal(event, together, together)
}

// reveal changes none of the rounds until all of them are locked and checked.
func reveal(event *config.Event, rest, together []string) error {
	if len(rest) == 0 {
		return nil
	}
	own, err := event.ForRound(rest[0])
	if err != nil {
		return err
	}
	return withRound(own, Options{Preview: true, Meter: human.Silent}, func(r *roundRun) error {
		if err := r.checkRevealable(together); err != nil {
			return err
		}
		if err := reveal(event, rest[1:], together); err != nil {
			return err
		}
		r.stored.Revealed = true
		return r.stored.Save()
	})
}

func (r *roundRun) checkRevealable(together []string) error {
	if err := r.stored.Allows(round.Revealing); err != nil || r.stored.Revealed {
		return err
	}
	run := human.ShellCommand("podium", "run", "--round", r.stored.Name)
	for _, sealed := range r.stored.Seal.Contests {
		judged := r.stored.Find(sealed.Name)
		switch _, cancelled := r.event.Contest(sealed.Name); {
		case judged == nil && cancelled != nil:
		case judged == nil:
			return text.Errorf(r.stored.Name, 0, "%s is sealed and not judged, and a revealed round takes no entries; run `%s` first", sealed.Name, run)
		case r.stored.Seal.Check(sealed.Name, judged.Levels) != nil || len(judged.Results.Amendments) < len(r.stored.Seal.AmendmentsOf(sealed.Name)):
			return text.Errorf(r.stored.Name, 0, "%s was judged before it was sealed or amended, on other levels; run `%s` first", sealed.Name, run)
		}
	}
	unsorted := func(judged *round.Contest) bool { return judged.Settings.Keys == "" && len(judged.Entries) > 1 }
	if !r.event.Publish.Authors && slices.ContainsFunc(r.stored.Contests, unsorted) {
		return text.Errorf(r.stored.Name, 0, "an older podium stored its entries in the order of their names, which would tell who is who; run `%s` first", run)
	}
	for _, contest := range r.event.Contests {
		if err := r.checkClosed(contest, run); err != nil {
			return err
		}
	}
	return r.checkNotShared(together)
}

// checkClosed refuses while a judged contest takes submissions, or has one that it has not judged.
func (r *roundRun) checkClosed(contest *config.Contest, run string) error {
	judged := r.stored.Find(contest.Name)
	if judged == nil {
		return nil
	}
	f, err := r.fieldOf(contest)
	if err != nil {
		return err
	}
	if closes := f.settings.LastClose(); time.Now().Before(closes) {
		return text.Errorf(contest.Name, 0, "entries may be handed in until %s, and could use the hidden levels; reveal after that, or move the deadline",
			submission.FormatTime(closes.Add(-time.Second)))
	}
	if err := r.loadEntries(&f); err != nil {
		return err
	}
	if name := changedEntry(judged, f.entries); name != "" {
		return text.Errorf(contest.Name, 0, "the entry %s is new or changed since %s was judged, and a revealed round takes no such entry; run `%s` first", text.Quote(name), r.stored.Name, run)
	}
	return nil
}

// changedEntry names an entry whose files are not those that were judged, or returns "".
func changedEntry(judged *round.Contest, entries []submission.Entry) string {
	sources := map[string]string{}
	if judged != nil {
		for _, entry := range judged.Entries {
			sources[disk.Fold(entry.Name)] = entry.LastVersion().Tree
		}
	}
	for _, entry := range entries {
		if source, known := sources[disk.Fold(entry.Name)]; !known || source != entry.Submission.Tree {
			return entry.Name
		}
	}
	return ""
}

// checkNotShared refuses while one of the round's hidden levels is still to be judged on elsewhere.
func (r *roundRun) checkNotShared(together []string) error {
	own := map[string]string{}
	for _, judged := range r.stored.Contests {
		disclosed := r.stored.Disclosed(judged)
		for _, l := range disclosed {
			if l.Hidden {
				own[l.Identity()], own[l.Hash] = l.Name, l.Name
			}
		}
		for _, l := range disclosed {
			if !l.Hidden {
				delete(own, l.Identity())
			}
		}
	}
	planned := r.event.PlannedRounds()
	unplanned := slices.DeleteFunc(round.Names(r.event), func(name string) bool { return slices.Contains(planned, name) })
	for _, name := range slices.Concat(planned, unplanned) {
		other, err := r.roundNamed(name)
		if err != nil || other.Revealed {
			continue
		}
		hidden := r.stillHidden(other, slices.Contains(together, name))
		at := slices.IndexFunc(hidden, func(l game.Level) bool {
			return l.Hidden && (own[l.Identity()] != "" || l.Content == "" && own[l.Hash] != "")
		})
		if at < 0 {
			continue
		}
		advice := fmt.Sprintf("reveal both with --with %s once that one is over", name)
		if slices.Contains(together, name) {
			advice = "judge all of its contests first"
		} else if len(other.Contests) == 0 {
			advice = fmt.Sprintf("give that round other levels, or if it will never be held, set `round: %s` and take it out of contests.yaml", r.stored.Name)
		}
		return text.Errorf(r.stored.Name, 0, "its level %s is also hidden in the round %s, which is not revealed; %s", cmp.Or(own[hidden[at].Identity()], own[hidden[at].Hash]), name, advice)
	}
	return nil
}

// roundNamed returns this round or another, which may never have been opened.
func (r *roundRun) roundNamed(name string) (*round.Round, error) {
	if at := slices.IndexFunc(r.others, func(other *round.Round) bool { return other.Name == name }); at >= 0 {
		return r.others[at], nil
	}
	if name == r.stored.Name {
		return r.stored, nil
	}
	return round.Open(r.event, name)
}

// stillHidden returns the levels that a round has judged or sealed, and those that
// contests.yaml plans for it. If it is revealed too, only the latter stay hidden.
func (r *roundRun) stillHidden(other *round.Round, revealedToo bool) (levels []game.Level) {
	if !revealedToo {
		for _, judged := range other.Contests {
			levels = append(levels, other.Identified(judged, judged.Levels)...)
		}
		for _, sealed := range other.Seal.Contests {
			levels = append(levels, level.Amend(sealed.Match(sealed.Levels), other.Seal.AmendmentsOf(sealed.Name))...)
		}
	}
	if !slices.Contains(r.event.PlannedRounds(), other.Name) || other.From+other.Seal.From != "" {
		return levels // a final leaves out what was used before
	}
	planned, err := r.event.ForRound(other.Name)
	if err != nil {
		return levels // files that cannot be read are in no round
	}
	for _, contest := range planned.Contests {
		_, sealed := other.Seal.Contest(contest.Name)
		if other.Find(contest.Name) == nil || !revealedToo && !sealed && r.whyKept(other, contest) == "" {
			levels = append(levels, level.Planned(contest)...)
		}
	}
	return levels
}
