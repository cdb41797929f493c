package engine

import (
	"context"
	"fmt"
	"runtime"
	"strconv"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// passMark returns the contest's pass mark and its wording, which is nil if there is none.
func (c *Contest) passMark(evaluations []round.Evaluation) (rank.PassMark, *results.PassMark) {
	switch mark := c.PassMark; {
	case mark.Reference:
		total := 0.0
		for _, run := range c.reference {
			total += run.Score
		}
		return rank.PassMark{Beat: &total}, &results.PassMark{Rule: "beat the reference " + c.GameName}
	case mark.Score != nil:
		bound := map[bool]string{false: "score at least ", true: "score at most "}[c.Ranking.Lower]
		return rank.PassMark{Reach: mark.Score}, &results.PassMark{Rule: bound + strconv.FormatFloat(*mark.Score, 'f', -1, 64)}
	case mark.Public != "":
		return rank.PassMark{Public: true}, &results.PassMark{Rule: "get every public level right"}
	case mark.Entry != "":
		for _, e := range evaluations {
			if disk.Fold(e.Entry.Name) == disk.Fold(mark.Entry) {
				return rank.PassMark{Entry: e.Entry.Name}, &results.PassMark{Rule: "beat the entry " + e.Entry.Name}
			}
		}
	case mark.Levels != nil && c.levelWithoutMark() == "":
		total := 0.0
		for _, level := range c.Levels {
			total += mark.Levels[level.Name]
		}
		return rank.PassMark{Beat: &total}, &results.PassMark{Rule: "beat the pass mark's score"}
	}
	return rank.PassMark{}, nil
}

// levelWithoutMark names a level that a pass mark by levels has no score for.
func (c *Contest) levelWithoutMark() string {
	for _, level := range c.Levels {
		if _, known := c.PassMark.Levels[level.Name]; !known && c.PassMark.Levels != nil {
			return level.Name
		}
	}
	return ""
}

// runReference has the game's reference entry play every level, where it is the pass mark.
func (j *Judge) runReference(ctx context.Context, c *Contest) error {
	if !c.PassMark.Reference {
		return nil
	}
	for i, level := range c.Levels {
		record, err := j.referenceRecord(ctx, c, i)
		if err != nil {
			return fmt.Errorf("%s: the reference failed on %s: %w", c.Name, level.Name, err)
		}
		c.reference = append(c.reference, publishable(level.Name, level.Hidden, record))
	}
	return nil
}

func (j *Judge) referenceRecord(ctx context.Context, c *Contest, index int) (*journal.Record, error) {
	record := &journal.Record{RunID: journal.RunID{Contest: c.Name, Level: c.Levels[index].Name}, Key: c.levelKeys[index]}
	if recorded := j.lookup(record.Key); recorded != nil {
		return recorded, nil
	}
	level, err := c.Levels[index].Load(j.Store)
	if err != nil {
		return nil, err
	}
	release, err := job.Reserve(ctx, job.Shared, runtime.NumCPU())
	if err != nil {
		return nil, err
	}
	defer release()
	if record.Result, err = c.Game.Rules().Reference(ctx, level); err != nil {
		return nil, err
	}
	return record, j.Journal.Append(record)
}
