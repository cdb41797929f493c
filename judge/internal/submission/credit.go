package submission

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
)

// Credit gives other authors to all that a team has uploaded so far, in every contest. Its
// submissions keep their ids, times and results. The change holds in the round that it
// names, and in each whose deadline has not passed.
func Credit(event *config.Event, round, team string, authors, people []string) error {
	contests, err := os.ReadDir(event.Private("intake"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	line := Submission{Credits: true, Owner: team, At: time.Now().Round(0), Round: round, Authors: authors, People: people}
	for _, contest := range contests {
		if err != nil || !contest.IsDir() {
			continue
		}
		log, uploaded := logOf(event, contest.Name()), false
		_, err = log.ReadNew(func(s Submission) { uploaded = uploaded || s.uploadedBy(team) })
		if err = errors.Join(err, log.Close()); err == nil && uploaded {
			err = appendTo(log, line)
		}
	}
	return err
}

// uploadedBy leaves out what an organizer took in under a team's name, with authors of its own.
func (s Submission) uploadedBy(team string) bool {
	return len(s.People) > 0 && disk.Fold(s.Owner) == disk.Fold(team)
}

func (l *Ledger) credit(line Submission) {
	if line.IsLate(l.contest) && disk.Fold(line.Round) != disk.Fold(l.contest.Event.Round) {
		return
	}
	for i, s := range l.All {
		if s.uploadedBy(line.Owner) {
			l.All[i].Authors, l.All[i].People = line.Authors, line.People
		}
	}
	l.Credited = append(l.Credited, line.Owner)
}
