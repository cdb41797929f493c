package server

import (
	"cmp"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/submission"
)

// showStaff shows one of the organizer's pages under their tabs.
func (s *Server) showStaff(r *request, template string, body any) error {
	view := struct {
		Round string
		Tabs  []report.Link
		Body  any
	}{Round: r.round, Body: body}
	title := ""
	for _, tab := range [][3]string{
		{"organize", "Round", ""}, {"submissions", "Submissions", "/submissions"}, {"people", "People", "/people"},
		{"decisions", "Decisions", "/decisions"}, {"grades", "Grades", "/grades"}, {"log", "Log", "/log"},
	} {
		if tab[0] == template {
			title = tab[1]
		}
		view.Tabs = append(view.Tabs, report.Link{Text: tab[1], Href: "/organize" + tab[2], Current: tab[0] == template})
	}
	return s.show(r, page{Template: template, Title: title, Section: "organize", Topic: topicStaff, Body: view})
}

type organizeView struct {
	Sealed, Closed, Judged, Thawed, Published, Revealed, Shown bool
	Boards                                                     []report.Link
	Problems                                                   []string
	Operation                                                  operationState
	// Stale counts the versions that were judged under other limits or levels.
	Stale, Versions, Waiting int
	Running                  int
	// Queue starts with those that are being judged.
	Queue   []uploadLine
	Errors  []judgeError
	Workers []string
}

type judgeError struct {
	uploadLine
	Cause string
}

func (s *Server) organizePage(r *request) error {
	const listed = 20
	view := organizeView{
		Closed: r.closed(), Judged: r.final != nil, Thawed: !r.stage.Thawed.IsZero() || r.published != nil, Revealed: r.revealed,
		Published: r.published != nil && r.final != nil && r.stage.Published.After(r.stage.Judged) || r.revealed,
		Operation: s.operation.snapshot(), Workers: []string{"This machine: " + job.Machine()},
	}
	view.Shown, view.Sealed = view.Thawed || r.stage.shown(), len(s.commitments()) == len(r.tasks)
	if workers, spread := s.Executor.(interface{ Workers() []string }); spread {
		view.Workers = workers.Workers()
	}
	for _, name := range s.boards(r, false).names() {
		view.Boards = append(view.Boards, report.Link{Text: cmp.Or(name, "Overall"), Href: "/organize/projector" + boardHref(name)[len("/board"):]})
	}
	if r.fault != nil {
		view.Problems = append(view.Problems, "The last settings stay in force: "+r.fault.Error())
	}
	if s.diskTrouble.Load() {
		view.Problems = append(view.Problems, "The disk is full. Uploads are refused and judging waits until there is room.")
	}
	if r.closed() && r.final == nil && r.stage.Entries != "" && !view.Operation.Running {
		view.Problems = append(view.Problems, judgeAgain)
	}
	if _, err := os.Stat(r.event.Results(r.round, "results.json")); err == nil && r.published == nil && !view.Operation.Running {
		view.Problems = append(view.Problems, "A command has written results/"+r.round+". Contestants see none of it here until you publish.")
	}
	clashes, err := s.nameClashes()
	if err != nil {
		return err
	}
	view.Problems = append(view.Problems, clashes...)
	bases := map[string]string{}
	for _, t := range r.tasks {
		if live, err := t.prepared(); err != nil {
			view.Problems = append(view.Problems, "Uploads to "+t.Name+" are kept, but cannot be judged: "+err.Error())
		} else if live != nil {
			bases[t.Name] = live.Board.Basis
		}
		if st, err := t.statement(); err != nil {
			view.Problems = append(view.Problems, "The statement of "+t.Name+" cannot be read: "+err.Error())
		} else if st.NoKit != nil {
			view.Problems = append(view.Problems, t.Name+" has no kit: "+st.NoKit.Error())
		}
	}
	for _, u := range s.uploads.where(func(*upload) bool { return true }) {
		if !u.Trial {
			view.Versions++
		}
		if basis := bases[u.Contest]; u.judgement != nil && !u.Trial && !u.Late && basis != "" && u.judgement.Evaluation.Basis != basis {
			view.Stale++
		}
		if !u.running.IsZero() {
			view.Running, view.Queue = view.Running+1, append(view.Queue, s.line(r, u, ""))
		} else if u.failed() && len(view.Errors) < 5*listed {
			view.Errors = append(view.Errors, judgeError{s.line(r, u, ""), u.failure()})
		}
	}
	waiting := s.queue.list()
	for _, id := range waiting[:min(len(waiting), listed)] {
		if u, found := s.uploads.get(id); found {
			view.Queue = append(view.Queue, s.line(r, u, ""))
		}
	}
	view.Waiting = len(waiting)
	return s.showStaff(r, "organize", view)
}

// commitments maps each sealed contest to what the seal commits it to.
func (s *Server) commitments() map[string]string {
	found := map[string]string{}
	if seal, err := level.ReadSeal(s.stored.Dir); err == nil {
		for _, sealed := range seal.Public().Contests {
			found[sealed.Name] = sealed.Commitment
		}
	}
	return found
}

func (s *Server) submissionsPage(r *request) error {
	const pageSize = 100
	query := r.URL.Query()
	view := struct {
		Contest, Entry, Older string
		Entries               []string
		Lines                 []uploadLine
	}{Contest: query.Get("contest"), Entry: query.Get("entry")}
	uploads := s.uploads.where(func(u *upload) bool {
		return cmp.Or(view.Contest, u.Contest) == u.Contest && cmp.Or(view.Entry, u.Owner) == u.Owner
	})
	slices.Reverse(uploads)
	skip, _ := strconv.Atoi(query.Get("skip")) // 0 is the first page
	if uploads = uploads[min(max(skip, 0), len(uploads)):]; len(uploads) > pageSize {
		query.Set("skip", strconv.Itoa(max(skip, 0)+pageSize))
		uploads, view.Older = uploads[:pageSize], "?"+query.Encode()
	}
	for _, u := range uploads {
		view.Lines = append(view.Lines, s.line(r, u, ""))
	}
	var err error
	if view.Entries, err = s.entryNames(); err != nil {
		return err
	}
	return s.showStaff(r, "submissions", view)
}

func (s *Server) decisionsPage(r *request) error {
	type row struct {
		config.Decision
		Until string
	}
	view := struct {
		Entries   []string
		Zone      string
		Decisions []row
	}{Zone: time.Now().In(r.tasks[0].Zone()).Format("MST, -07:00")}
	for _, decision := range r.event.Decisions.Entries {
		view.Decisions = append(view.Decisions, row{decision, submission.FormatTime(human.Moment{End: decision.Deadline}.Last().In(r.tasks[0].Zone()))})
	}
	var err error
	if view.Entries, err = s.entryNames(); err != nil {
		return err
	}
	return s.showStaff(r, "decisions", view)
}

func (s *Server) logPage(r *request) error {
	acts, err := s.db.acts()
	if err != nil {
		return err
	}
	return s.showStaff(r, "log", acts)
}

func (s *Server) peoplePage(r *request) error { return s.showPeople(r, nil) }

// showPeople shows the credentials that were just made, if any.
func (s *Server) showPeople(r *request, made *Credentials) error {
	accounts, err := s.db.Accounts()
	if err != nil {
		return err
	}
	return s.showStaff(r, "people", struct {
		Accounts []Account
		Made     *Credentials
	}{accounts, made})
}

func (s *Server) addPerson(r *request) error {
	s.naming.Lock()
	defer s.naming.Unlock()
	made, err := s.db.Add(Account{Name: r.PostForm.Get("name"), Mail: r.PostForm.Get("mail"), Organizer: r.PostForm.Has("organizer")})
	if err != nil {
		return err
	}
	if err := s.db.Log(r.account.Name, made[0].Added()); err != nil {
		return err
	}
	return s.showPeople(r, &made[0])
}

func (s *Server) resetPerson(r *request) error {
	made, err := s.db.Reset(r.PostForm.Get("name"))
	if err != nil {
		return err
	}
	if err := s.db.Log(r.account.Name, "Reset the account "+made.Name); err != nil {
		return err
	}
	return s.showPeople(r, &made)
}

func (s *Server) movePerson(r *request) error {
	s.naming.Lock()
	defer s.naming.Unlock()
	account, err := s.db.account(r.PostForm.Get("name"))
	if err != nil {
		return err
	}
	team := r.PostForm.Get("team")
	if team == "" {
		return refuse(http.StatusBadRequest, "Enter a team's name. A new name makes a new team.")
	}
	if err := s.db.move(account, team, true, r.maxTeam()); err != nil {
		return err
	}
	moved, err := s.db.account(account.Name)
	if err == nil && len(s.filedUnder(moved)) > 0 {
		err = s.db.exec(unmarkChosen, disk.Fold(moved.Team))
	}
	if err == nil {
		err = s.credit(r, r.round, slices.Compact([]int64{account.teamID, moved.teamID})...)
	}
	if err != nil {
		return err
	}
	left, err := s.db.members(account.teamID)
	if err != nil {
		return err
	}
	confirmation := "done"
	switch filed := func(u *upload) bool { return u.Last && !u.uploaded() }; {
	case moved.teamID == account.teamID:
	case len(left) == 0 && s.handedIn(account):
		confirmation = "moved-last"
	case r.decidedOn(account.Team):
		confirmation = "moved-decided"
	case len(s.uploads.of(account.Team, filed))+len(s.uploads.of(moved.Team, filed)) > 0:
		confirmation = "moved-filed"
	}
	return s.actedWith(r, "/organize/people", "Moved "+account.Name+" from the team "+account.Team+" to "+human.SafeLine(team), confirmation)
}
