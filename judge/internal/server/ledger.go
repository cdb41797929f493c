package server

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

// restore reads the uploads and their judgements, and queues those that have none.
func (s *Server) restore(event *config.Event) error {
	var stage stage
	err := s.db.setting("stage "+event.Round, &stage)
	if err == nil && stage.Opened.IsZero() {
		stage.Opened = time.Now()
		err = s.db.setSetting("stage "+event.Round, stage)
	}
	if err != nil {
		return err
	}
	trials, err := rows(s.db, func(u *upload) []any {
		return []any{&u.ID, &u.Contest, &u.Owner, timeColumn{&u.At}, &u.Tree, &u.File}
	}, "SELECT t.id, contest, teams.name, at, tree, file FROM trials t JOIN teams ON teams.id = t.team WHERE round = ? ORDER BY at", event.Round)
	if err != nil {
		return err
	}
	for _, u := range trials {
		u.Trial, u.Submission.ID = true, u.ID
		s.admitUpload(event.Round, u)
	}
	return s.install(event, setupStamp(event), taskStamp(event), stage)
}

// admitUpload lists an upload with the judgement that it may have from before.
func (s *Server) admitUpload(round string, u upload) {
	if _, known := s.uploads.get(u.ID); known {
		return
	}
	found, err := s.db.judgement(round, u.ID)
	if err != nil {
		s.Meter.Warn("the judgement of %s cannot be read, so it is judged again: %v", u.ID, err)
	}
	// What the judge failed on gets another try with each start.
	if found != nil && found.Failure == "" {
		u.judgement = found.brief()
	}
	s.uploads.add(u)
}

// followLedger takes in what was added to a contest's ledger, by this server or by another command.
func (s *Server) followLedger(t *task) error {
	s.following.Lock()
	defer s.following.Unlock()
	ledger := s.ledgers[t.Name]
	if ledger == nil { // followFolder is about to open it
		return nil
	}
	known, credited := len(ledger.All), len(ledger.Credited)
	err := ledger.Refresh()
	for _, added := range ledger.All[known:] {
		u := newUpload(t.Name, added)
		if _, own := s.uploads.get(u.ID); !own {
			s.admitUpload(t.Event.Round, u)
			s.settle(t.Name, u.Owner)
		}
	}
	if len(ledger.Credited) > credited {
		s.followAuthors(t, ledger)
	}
	return err
}

// followAuthors gives the uploads the authors that the ledger has for them now.
func (s *Server) followAuthors(t *task, ledger *submission.Ledger) {
	versions := map[string]*submission.Submission{}
	for i := range ledger.All {
		versions[ledger.All[i].ID] = &ledger.All[i]
	}
	s.uploads.changeAll(everyOwner, func(u *upload) {
		if version := versions[u.Original()]; version != nil && u.Contest == t.Name {
			u.Authors, u.People = version.Authors, version.People
		}
	})
	s.credits.Add(1)
	s.rerank()
}

// followFolder also takes in what the organizer has put into submissions/, fixed there or taken out.
func (s *Server) followFolder(t *task) error {
	var ledger *submission.Ledger
	var entries []submission.Entry
	err := submission.WithLedger(t.Contest, func(opened *submission.Ledger) (err error) {
		ledger = opened
		entries, err = ledger.Entries(human.Silent)
		return err
	})
	if ledger == nil {
		return err
	}
	s.following.Lock()
	defer s.following.Unlock()
	states, listed, judged := ledger.States(), map[string]bool{}, map[string]bool{}
	var taken []submission.Submission
	for _, version := range ledger.All {
		s.admitUpload(t.Event.Round, newUpload(t.Name, version))
		if t.Event.ByICPC() && states[version.ID] == submission.Superseded {
			taken = append(taken, ledger.Fixed(version))
		}
	}
	for _, entry := range entries {
		taken = append(taken, entry.Submission)
	}
	for _, version := range taken {
		listed[version.ID], judged[version.Original()] = true, true
		if version.Tree != "" {
			s.admitUpload(t.Event.Round, newUpload(t.Name, version))
		}
	}
	for _, u := range s.uploads.where(func(u *upload) bool { return u.Contest == t.Name && !u.Trial && err == nil }) {
		id := u.Submission.ID
		if (u.At.IsZero() || u.Fixes != "") && !listed[id] {
			s.uploads.remove(u.ID)
		}
		s.uploads.change(u.ID, func(u *upload) {
			u.Removed, u.Replaced = states[id] == submission.Counts && !judged[id], t.Event.ByICPC() && judged[id] && !listed[id]
		})
	}
	if s.ledgers[t.Name] = ledger; len(ledger.Credited) > 0 {
		s.followAuthors(t, ledger)
	}
	s.settle(t.Name, everyOwner)
	return err
}

// entriesHash changes with the versions that a final judging would take.
func entriesHash(event *config.Event) (string, error) {
	var ids []string
	for _, contest := range event.Contests {
		err := submission.WithLedger(contest, func(ledger *submission.Ledger) error {
			entries, err := ledger.Entries(human.Silent)
			for _, entry := range entries {
				ids = append(ids, contest.Name+" counts "+entry.Submission.ID)
			}
			for _, team := range ledger.Credited {
				ids = append(ids, contest.Name+" credits "+team)
			}
			for _, version := range ledger.All {
				if event.ByICPC() && !version.Void && !version.IsLate(contest) {
					ids = append(ids, contest.Name+" has "+version.ID)
				}
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return store.HashOf(strings.Join(ids, "\n")), nil
}

// checkJudged drops the final judging if other versions have come to count since.
func (s *Server) checkJudged() error {
	current := s.setup.Load()
	if current.stage.Judged.IsZero() || current.stage.Entries == "" || current.revealed {
		return nil
	}
	hash, err := entriesHash(current.event)
	if err != nil || hash == current.stage.Entries {
		return err
	}
	return s.advance(func(stage *stage) {
		if stage.Judged.Equal(current.stage.Judged) {
			stage.dropJudging()
		}
	})
}

// settle notes which of an owner's uploads to a contest is the last, and queues those that are to be judged. The caller holds s.following.
func (s *Server) settle(contest, owner string) {
	meant := func(u *upload) bool { return (u.Owner == owner || owner == everyOwner) && u.Contest == contest }
	current := s.setup.Load()
	t := current.task(contest)
	if t == nil {
		return
	}
	var ids []string
	var versions []submission.Submission
	s.uploads.changeAll(owner, func(u *upload) {
		if meant(u) && !u.Trial {
			ids, versions = append(ids, u.ID), append(versions, u.Submission)
		}
	})
	counts := map[string]bool{}
	for _, i := range submission.Counting(t.Contest, versions, time.Time{}) {
		counts[ids[i]] = true
	}
	attempts := current.event.ByICPC()
	topics, since := []string{topicStaff}, t.Live.Start
	if since.IsZero() && current.hasOtherRounds {
		since = current.stage.Opened
	}
	s.uploads.changeAll(owner, func(u *upload) {
		if !meant(u) {
			return
		}
		before := *u
		u.Last, u.Late = counts[u.ID], !u.Trial && u.IsLate(t.Contest)
		// An earlier round's old versions are of no interest in this one.
		wanted := u.Trial || !u.Late && (u.Last || attempts || !u.At.Before(since))
		if wanted && u.judgement == nil {
			s.enqueue(u)
		}
		if u.Last != before.Last || u.Late != before.Late || u.queued != before.queued {
			topics = append(topics, teamTopic(u.Owner))
		}
	})
	s.hub.notify(topics...)
	s.rerank()
}

// enqueue is called while the upload may be changed.
func (s *Server) enqueue(u *upload) {
	if u.queued.IsZero() {
		u.queued, u.queuedAs = time.Now(), u.Owner
		s.queue.push(u.Owner, u.ID)
	}
}

// entryExists says that something was handed in, or lies in submissions/, under a name in any spelling.
func (s *Server) entryExists(name string) bool {
	if len(s.uploads.of(name, func(u *upload) bool { return !u.Trial })) > 0 {
		return true
	}
	name = disk.Fold(name)
	return slices.ContainsFunc(s.setup.Load().tasks, func(t *task) bool {
		found, _ := os.ReadDir(t.Event.Submissions(t.Name)) // without the folder there are none
		return slices.ContainsFunc(found, func(file os.DirEntry) bool { return disk.Fold(file.Name()) == name })
	})
}
