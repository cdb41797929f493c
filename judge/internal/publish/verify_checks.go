package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

func (v *verifier) verify(ctx context.Context, sealed *level.Seal) {
	g, err := v.games.Open(v.proof.Game)
	if err == nil {
		err = v.proof.Input.Check(v.contest.Levels)
	}
	if err != nil {
		v.differs("%s: %v", fileName, err)
		return
	}
	rules := g.Rules()
	if _, isTask := g.(game.Task); isTask {
		rules.Ranking = v.contest.Ranking
		if scoring := v.proof.Input.Scoring; scoring != nil && scoring.Root.HasGrader() {
			v.cannotProve("the scores that the task's own grader gave, since that is a program")
		}
		v.cannotProve("that the ranking and the test groups in %s are those that were announced", fileName)
	} else if v.proof.Input.Scoring != nil {
		v.differs("it is not scored by the rules of %s", v.contest.Game)
	}
	if v.proof.Game.Name != v.contest.Game || v.proof.Input.Ranking != rules.Ranking || v.contest.Ranking != rules.Ranking {
		v.differs("it is not ranked by the rules of %s", v.contest.Game)
	}
	if v.proof.Game.Revision != rules.Revision {
		v.cannotProve("it was judged under revision %d of the rules, and this podium has revision %d; a difference may come from that", v.proof.Game.Revision, rules.Revision)
	}
	all, whole := v.readLevels()
	if !whole {
		return
	}
	var amendments []level.Amendment
	v.step(func() (confirmed string) {
		amendments, confirmed = v.checkAmendments(all)
		return confirmed
	})
	v.step(func() string { return v.checkSeal(sealed, level.Unamend(all, amendments)) })
	v.step(func() string { return v.checkAnswers(ctx, g, all) })
	v.step(func() string { return v.checkTranscripts(g, all) })
	v.step(func() string { return v.checkReference(ctx, rules, all) })
	v.step(v.checkStandings)
}

// readLevels returns the levels with the data and the hashes of their files as they are now.
func (v *verifier) readLevels() (all []game.Level, whole bool) {
	var listed []results.Level
	for _, l := range v.proof.Levels {
		var err error
		if l.Data, err = v.read(l.File); err != nil {
			v.differs("the level %s: %v", l.Name, err)
			return nil, false
		}
		if hash := store.Hash(l.Data); hash != l.Hash {
			v.differs("the file %s is not the level that was judged", l.File)
			l.Hash = hash
		}
		l.Origin = l.File
		all, listed = append(all, l.Level), append(listed, results.Level{Name: l.Name, Hidden: l.Hidden})
	}
	if !slices.Equal(listed, v.contest.Levels) {
		v.differs("the revealed levels are not those that results.json lists")
		return nil, false
	}
	return all, true
}

func (v *verifier) checkAnswers(ctx context.Context, g game.Game, all []game.Level) string {
	bound := 0.0
	for i, l := range all {
		stated := l.Answer
		l.Answer = game.Answer{}
		answer, err := g.Solve(ctx, l)
		switch {
		case err != nil:
			v.differs("the level %s cannot be solved: %v", l.Name, err)
		case answer != stated:
			v.differs("the level %s has the answer %s, not %s", l.Name, answer, stated)
			all[i].Answer = answer
		}
		bound += stated.Bound
	}
	if listed, err := v.read(answersName); err != nil || !bytes.Equal(listed, answers(v.proof.Levels)) {
		v.differs("%s does not list the answers in %s", answersName, fileName)
	}
	if !near(bound, v.contest.Bound) {
		v.differs("the levels' bounds add up to %.10g, not %.10g", bound, v.contest.Bound)
	}
	return "the stated answers follow from the files of " + report.Count(len(all), "level", "levels")
}

func (v *verifier) checkTranscripts(g game.Game, all []game.Level) string {
	replayed, unprovable := 0, 0
	var cause error
	for _, entry := range v.proof.Input.Entries {
		for i, attempt := range entry.Attempts {
			for j, run := range attempt.Runs {
				switch err := v.checkRun(g, all[j], run, transcriptFile(entry, i, run.Level)); {
				case errors.Is(err, game.ErrUnprovable):
					unprovable, cause = unprovable+1, fmt.Errorf("%s on %s: %w", entry.Standing.Entry, run.Level, err)
				case err != nil:
					v.differs("%s on %s: %v", entry.Standing.Entry, run.Level, err)
				default:
					replayed++
				}
			}
		}
	}
	if unprovable > 0 {
		v.cannotProve("the verdicts of %d runs, such as %v", unprovable, cause)
	}
	if replayed == 0 {
		return ""
	}
	return "replaying the transcripts gives the stated verdicts and scores in " + report.Count(replayed, "run", "runs")
}

func (v *verifier) checkRun(g game.Game, level game.Level, run results.Run, file string) error {
	stated := game.RunResult{Verdict: run.Verdict, Score: run.Score, Details: run.Details}
	found := game.RunResult{Verdict: run.Verdict}
	if run.Verdict != results.Skipped && run.Verdict != results.JudgeError {
		if slices.Contains(v.proof.Withheld, file) {
			return fmt.Errorf("its transcript names an author and is withheld, so it %w", game.ErrUnprovable)
		}
		var err error
		if stated.Transcript, err = v.read(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if found, err = g.Recheck(level, stated); err != nil {
			return err
		}
	}
	if found.Verdict != run.Verdict || !near(found.Score, run.Score) {
		return fmt.Errorf("its transcript gives %s with a score of %.10g, not %s with %.10g", found.Verdict, found.Score, run.Verdict, run.Score)
	}
	if differences := diff("details", found.Details, run.Details); len(differences) > 0 {
		return errors.New(differences[0])
	}
	return nil
}

func (v *verifier) checkReference(ctx context.Context, rules game.Rules, all []game.Level) string {
	if !v.proof.Reference || rules.Reference == nil {
		return ""
	}
	total := 0.0
	for _, l := range all {
		outcome, err := rules.Reference(ctx, l)
		if err != nil {
			v.differs("the reference fails on %s: %v", l.Name, err)
		}
		total += outcome.Score
	}
	if mark := v.proof.Input.PassMark.Beat; mark == nil || !near(*mark, total) {
		v.differs("the pass mark is not the reference's score of %.10g", total)
	}
	return "the pass mark is the reference's score"
}

func (v *verifier) checkStandings() string {
	recomputed := v.contest
	v.proof.Input.Fill(&recomputed)
	if v.proof.Input.LacksTimes() {
		v.differs("entries that had to be timed were not")
	}
	stated := map[string]results.Standing{}
	for _, standing := range v.contest.Standings {
		stated[standing.Entry] = standing
	}
	differences := slices.Concat(diff("timing", recomputed.Timing, v.contest.Timing), diff("pass mark", recomputed.PassMark, v.contest.PassMark))
	for _, standing := range recomputed.Standings {
		if other, listed := stated[standing.Entry]; listed {
			differences = append(differences, diff(standing.Entry, standing, other)...)
		} else {
			differences = append(differences, standing.Entry+" is missing from the standings")
		}
	}
	sameEntry := func(a, b results.Standing) bool { return a.Entry == b.Entry }
	if len(differences) == 0 && !slices.EqualFunc(recomputed.Standings, v.contest.Standings, sameEntry) {
		differences = append(differences, "the standings are out of order, or list an entry that was not judged")
	}
	for _, difference := range differences {
		v.differs("%s", difference)
	}
	return "the standings follow from the runs"
}
