package engine

import (
	"context"
	"fmt"
	"strconv"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

// setMark puts the contest's pass mark on the sheet.
func (s *contestRun) setMark(ctx context.Context) error {
	set := func(rule string, mark rank.PassMark) {
		s.sheet.PassMark, s.stored.Results.PassMark = mark, &results.PassMark{Rule: rule}
	}
	switch mark := s.contest.PassMark; {
	case mark.Reference:
		total, err := s.playReference(ctx)
		set("beat the reference "+s.contest.GameName, rank.PassMark{Beat: &total})
		return err
	case mark.Score != nil:
		set("score at least "+strconv.FormatFloat(*mark.Score, 'f', -1, 64), rank.PassMark{Reach: mark.Score})
	case mark.Public != "":
		set("get every public level right", rank.PassMark{Public: true})
	case mark.Entry != "":
		for _, entry := range s.contest.Entries {
			if disk.Fold(entry.Name) == disk.Fold(mark.Entry) {
				set("beat the entry "+entry.Name, rank.PassMark{Entry: entry.Name})
			}
		}
	case mark.Levels != nil:
		total := 0.0
		for _, level := range s.contest.Levels {
			score, known := mark.Levels[level.Name]
			if !known {
				s.Meter.Warn("%s: the pass mark has no score for the level %s, so nobody passes or fails", s.contest.Name, level.Name)
				return nil
			}
			total += score
		}
		set("beat the pass mark's score", rank.PassMark{Beat: &total})
	}
	return nil
}

// playReference has the game's own player play every level, and returns its score.
func (s *contestRun) playReference(ctx context.Context) (total float64, err error) {
	for i := range s.contest.Levels {
		record, err := s.referenceRecord(ctx, i)
		if err != nil {
			return 0, fmt.Errorf("%s: the reference failed on %s: %w", s.contest.Name, s.contest.Levels[i].Name, err)
		}
		s.stored.Reference = append(s.stored.Reference, s.publishable(i, record))
		total += record.Result.Score
	}
	return total, nil
}

func (s *contestRun) referenceRecord(ctx context.Context, index int) (*journal.Record, error) {
	record := s.keyed(journal.RunID{}, index, "")
	if recorded := s.recall(record); recorded != nil {
		return recorded, nil
	}
	level, err := s.contest.Levels[index].Load(s.Store)
	if err != nil {
		return nil, err
	}
	if record.Result, err = s.contest.Game.Rules().Reference(ctx, level); err != nil {
		return nil, err
	}
	return record, s.Journal.Append(record)
}
