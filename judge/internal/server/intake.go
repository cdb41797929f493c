package server

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

var errClosed = refuse(http.StatusForbidden, "The round is closed, and takes no more uploads.")

// takeUpload receives an upload and returns it once it is on the disk. Without a
// contest's name, the form's field "problem" gives it.
func (s *Server) takeUpload(r *request, contest string) (upload, error) {
	// What can be refused is refused before the files are read.
	if err := s.mayUpload(r, contest); err != nil {
		return upload{}, err
	}
	release := s.receiving.hold(r.account.Team, maxReceiving)
	if release == nil {
		return upload{}, refuse(http.StatusTooManyRequests, "Your team is sending %d uploads at once, which is the limit. Wait until one has arrived.", maxReceiving)
	}
	defer release()
	d, err := receive(r, s.spool, r.event.Server.UploadLimit())
	if err != nil {
		s.noteDisk(err)
		return upload{}, err
	}
	defer d.close()
	s.intake.RLock()
	defer s.intake.RUnlock()
	r.setup = s.setup.Load()
	t, err := r.contest(cmp.Or(contest, d.fields["problem"], d.fields["problem_id"]))
	if err := cmp.Or(err, s.mayUpload(r, "")); err != nil {
		return upload{}, err
	}
	u, err := s.keep(r, t, d)
	s.noteDisk(err)
	return u, err
}

func (s *Server) noteDisk(err error) {
	if err == nil || diskFull(err) {
		s.diskTrouble.Store(err != nil)
	}
}

func (s *Server) mayUpload(r *request, contest string) (err error) {
	if contest != "" {
		_, err = r.contest(contest)
	}
	switch {
	case err != nil:
		return err
	case r.closed():
		return errClosed
	case s.queue.count(r.account.Team) >= maxWaiting:
		return refuse(http.StatusTooManyRequests, "Your team has %d uploads waiting, which is the limit. Send this one when the next is judged.", maxWaiting)
	}
	// Only the form tells which kind it is.
	if err := s.checkDaily(r, r.account.Organizer); err != nil && s.checkDaily(r, true) != nil {
		return err
	}
	return nil
}

// checkDaily counts versions and trials apart, so that trials never keep a team from handing in.
func (s *Server) checkDaily(r *request, trial bool) error {
	most, since := r.event.Server.DailyLimit(), time.Now().Add(-day)
	recent := s.uploads.of(r.account.Team, func(u *upload) bool { return u.Trial == trial && u.uploaded() && u.Fixes == "" && u.At.After(since) })
	if len(recent) < most {
		return nil
	}
	kind, wait := map[bool]string{false: "version", true: "trial"}[trial], recent[len(recent)-most].At.Sub(since)
	return refuse(http.StatusTooManyRequests, "Your team has sent %s in 24 hours, which is the limit. The next is taken in %d h %d min, or once the organizer raises max-daily-uploads.",
		report.Count(most, kind, kind+"s"), (wait+time.Minute)/time.Hour, (wait+time.Minute)/time.Minute%60)
}

func (s *Server) keep(r *request, t *task, d *delivery) (upload, error) {
	// A team's uploads are stored in turn, so that none slips past a limit beside another.
	found, _ := s.usage.LoadOrStore(r.account.teamID, new(teamUsage))
	usage := found.(*teamUsage)
	usage.Lock()
	defer usage.Unlock()
	s.storing <- struct{}{}
	defer func() { <-s.storing }()
	s.unpacking <- struct{}{}
	unpacked := sync.OnceFunc(func() { <-s.unpacking })
	defer unpacked()
	tree, err := d.tree()
	if err != nil {
		return upload{}, err
	}
	var size int64
	for _, file := range tree {
		size += int64(len(file.Data))
	}
	if size <= smallUpload {
		unpacked()
	}
	// The team is read again, since it may have changed while the files came in.
	s.naming.RLock()
	defer s.naming.RUnlock()
	if r.account, err = s.db.findAccount("a.id = ?", r.account.id); r.account == nil {
		return upload{}, cmp.Or(err, errSignIn)
	}
	trial, _ := strconv.ParseBool(d.fields["try"])
	// An organizer's upload never competes.
	if trial = trial || r.account.Organizer; !trial {
		if err := s.mayHandIn(r, t, d.arrived); err != nil {
			return upload{}, err
		}
	}
	if err := s.checkDaily(r, trial); err != nil {
		return upload{}, err
	}
	if err := cmp.Or(s.adoptSpelling(r.account, t), usage.charge(size)); err != nil {
		return upload{}, err
	}
	const longestTitle = 80
	version := submission.Submission{
		Owner: r.account.Team, At: d.arrived.Round(0), Imported: time.Now().Round(0),
		File: report.Clip(human.SafeLine(cmp.Or(d.fields["title"], d.title())), longestTitle),
	}
	keep := s.keepVersion
	if trial {
		keep = s.keepTrial
	}
	u, err := keep(r.account, t, version, tree)
	if err != nil {
		return u, err
	}
	s.counters.uploads.Add(1)
	s.following.Lock()
	defer s.following.Unlock()
	s.uploads.add(u)
	s.settle(t.Name, u.Owner)
	u, _ = s.uploads.get(u.ID)
	return u, nil
}

// mayHandIn refuses a version that would supersede another's entry, and bounds the late ones, which no queue does.
func (s *Server) mayHandIn(r *request, t *task, at time.Time) error {
	if len(s.filedUnder(r.account)) > 0 && !s.handedIn(r.account) {
		return refuse(http.StatusConflict, "The organizer has filed an entry under the name %s. Give your team another name on the page Account, and upload again. If that entry is yours, tell the organizer.", r.account.Team)
	}
	if !(submission.Submission{Owner: r.account.Team, At: at}).IsLate(t.Contest) {
		return nil
	}
	late := s.uploads.of(r.account.Team, func(u *upload) bool {
		return u.Late && u.Contest == t.Name && u.At.After(r.stage.Opened) && r.owns(u)
	})
	if len(late) >= maxWaiting {
		return refuse(http.StatusTooManyRequests, "Your team has %d late uploads waiting for an extension, which is the limit. Ask the organizer.", maxWaiting)
	}
	return nil
}

// adoptSpelling gives a team the name of its entry as the organizer has spelled it elsewhere,
// since two entries may not differ in case alone.
func (s *Server) adoptSpelling(account *Account, t *task) error {
	others := s.uploads.of(account.Team, func(u *upload) bool {
		return u.Owner != account.Team && !u.Trial && u.Contest == t.Name && strings.EqualFold(u.Owner, account.Team)
	})
	if len(others) == 0 {
		return nil
	}
	err := s.rename(account, others[0].Owner)
	account.Team = others[0].Owner
	return err
}

// A teamUsage has the bytes of a team's large uploads. It is locked while one of any size is stored.
type teamUsage struct {
	sync.Mutex
	bytes int64
}

// charge keeps one team from filling the disk. A small upload always passes, so that a last version does.
func (t *teamUsage) charge(size int64) error {
	if size <= smallUpload {
		return nil
	}
	if t.bytes += size; t.bytes > maxVolume {
		return refuse(http.StatusRequestEntityTooLarge, "Your team has uploaded its limit of %s, so only uploads of up to %s are still taken.", formatSize(maxVolume), formatSize(smallUpload))
	}
	return nil
}

func (s *Server) keepVersion(account *Account, t *task, version submission.Submission, tree store.Tree) (upload, error) {
	members, err := s.db.members(account.teamID)
	if err != nil {
		return upload{}, err
	}
	if most := int(t.MaxTeam); most > 0 && len(members) > most {
		return upload{}, refuse(http.StatusConflict, "Your team has %d members, and the most in %s is %d. Ask the organizer.", len(members), t.Name, most)
	}
	version.Authors, version.People = authorsOf(members)
	version, err = submission.Add(t.Contest, version, tree)
	return newUpload(t.Name, version), err
}

func (s *Server) keepTrial(account *Account, t *task, version submission.Submission, tree store.Tree) (u upload, err error) {
	if live, _ := t.prepared(); live != nil && live.Trial == nil {
		return u, refuse(http.StatusConflict, "%s has no public levels to try an upload on.", t.Name)
	}
	if version.Tree, err = s.stored.Store.PutTree(tree); err == nil {
		err = s.stored.Store.SyncTree(version.Tree)
	}
	if err != nil {
		return u, err
	}
	version.ID = rand.Text()
	u = newUpload(t.Name, version)
	u.Trial, u.Submission.ID = true, u.ID
	return u, s.db.exec("INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?)", u.ID, s.stored.Name, t.Name, account.teamID, u.At.UnixMilli(), u.Tree, u.File)
}

func (s *Server) uploadForm(r *request) error {
	u, err := s.takeUpload(r, r.PathValue("contest"))
	if err != nil {
		return err
	}
	return r.redirect(href("submissions", u.ID))
}
