package server

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/disk"
)

type accountView struct {
	Members []Account
	// MaxTeam is 0 for any number.
	MaxTeam int
	// Fixed says that the team has handed something in, and so keeps its name and its members.
	Fixed, Full, HasPassword bool
	// Token and Invitation are set on the one page that shows them.
	Token, Invitation string
	// LinkNotice is nil for a person who has another way in.
	LinkNotice  *linkNotice
	URL         string
	MinPassword int
}

func (s *Server) accountPage(r *request) error { return s.showAccount(r, accountView{}) }

func (s *Server) showAccount(r *request, view accountView) (err error) {
	if view.Members, err = s.db.members(r.account.teamID); err != nil {
		return err
	}
	view.MaxTeam, view.Fixed, view.URL, view.MinPassword = r.maxTeam(), s.handedIn(r.account), s.url, minPassword
	view.Full, view.HasPassword = view.MaxTeam > 0 && len(view.Members) >= view.MaxTeam, r.account.passwordHash != ""
	view.LinkNotice = r.linkNotice(unusedLinkLife)
	return s.show(r, page{Template: "profile", Title: "Account", Section: "account", Body: view})
}

type linkNotice struct {
	At    time.Time
	Ended bool
}

// linkNotice is nil unless the reader depends on a link that ends within some time.
func (r *request) linkNotice(within time.Duration) *linkNotice {
	if left := time.Until(r.account.linkExpires); r.account.needsPassword() && left < within {
		return &linkNotice{r.account.linkExpires, left < 0}
	}
	return nil
}

// maxTeam is the strictest limit among the contests, since a team is the same in all of them.
func (u *setup) maxTeam() (most int) {
	for _, contest := range u.event.Contests {
		if own := int(contest.MaxTeam); own > 0 {
			most = min(cmp.Or(most, own), own)
		}
	}
	return most
}

func (s *Server) newToken(r *request) error {
	token, hash := newSecret()
	if err := s.db.exec("UPDATE accounts SET token_hash = ? WHERE id = ?", hash, r.account.id); err != nil {
		return err
	}
	return s.showAccount(r, accountView{Token: token})
}

func (s *Server) setPassword(r *request) error {
	if r.account.passwordHash != "" {
		if _, err := s.accountOfPassword(r, r.account.Name, r.PostForm.Get("current")); err != nil {
			return err
		}
	}
	hash, err := newPasswordHash(r.PostForm.Get("password"))
	if err != nil {
		return err
	}
	err = s.db.exec("UPDATE accounts SET password_hash = ?1, link_expires = 0 WHERE id = ?2; DELETE FROM sessions WHERE account = ?2", hash, r.account.id)
	if err != nil {
		return err
	}
	return s.startSession(r, r.account, "/account?done=password")
}

func (s *Server) invite(r *request) error {
	secret, err := s.db.invite(r.account.teamID)
	if err != nil {
		return err
	}
	return s.showAccount(r, accountView{Invitation: s.url + href("join", secret)})
}

// chooseName refuses the name of any entry or team, which would give away its sources, and one
// that the organizer has decided on. It marks any other as chosen. The caller holds s.naming.
func (s *Server) chooseName(name string) (string, error) {
	name, err := cleanName(name)
	if err != nil {
		return "", err
	}
	taken, err := s.db.teamExists(name)
	if err != nil {
		return "", err
	} else if taken || s.entryExists(name) || s.setup.Load().decidedOn(name) {
		return "", nameTaken(name)
	}
	return name, s.db.exec(markChosen, disk.Fold(name))
}

// changeTeam lets a person out of a team's name only while nothing was handed in
// under it. Otherwise one person could compete with several entries.
func (s *Server) changeTeam(change func(*request) error) func(*request) error {
	return func(r *request) (err error) {
		s.naming.Lock()
		defer s.naming.Unlock()
		if r.account, err = s.db.account(r.account.Name); err != nil {
			return err
		}
		if s.handedIn(r.account) {
			return refuse(http.StatusConflict, "You have handed in as %s, so you stay in that team and it keeps its name. Others can still join you, and the organizer can move people.", r.account.Team)
		}
		if s.setup.Load().decidedOn(r.account.Team) {
			return refuse(http.StatusConflict, "The organizer has made a decision on %s, such as an extension, so you stay in that team and it keeps its name. Others can still join you, and the organizer can move people.", r.account.Team)
		}
		if err := change(r); err != nil {
			return err
		}
		return r.redirect("/account?done=team")
	}
}

func (s *Server) renameTeam(r *request) error {
	name, err := cleanName(r.PostForm.Get("name"))
	if err == nil && disk.Fold(name) != disk.Fold(r.account.Team) {
		name, err = s.chooseName(name)
	}
	if err != nil {
		return err
	}
	return s.rename(r.account, name)
}

func (s *Server) rename(account *Account, name string) error {
	if err := s.db.renameTeam(account, name); err != nil {
		return err
	}
	s.uploads.renameTrials(account.Team, name)
	return nil
}

func (s *Server) leaveTeam(r *request) error {
	name, err := s.chooseName(r.PostForm.Get("name"))
	if err != nil {
		return err
	}
	return s.db.move(r.account, name, false, 0)
}

func (s *Server) invitationPage(r *request) error {
	t, err := s.db.invitingTeam(r.PathValue("secret"))
	if err != nil {
		return err
	} else if t.id == r.account.teamID {
		return r.redirect("/account")
	}
	members, err := s.db.members(t.id)
	if err != nil {
		return err
	}
	return s.show(r, page{Template: "join", Title: "Join " + t.Name, Body: struct {
		Team    string
		Members []Account
	}{t.Name, members}})
}

func (s *Server) joinTeam(r *request) error {
	t, err := s.db.invitingTeam(r.PathValue("secret"))
	if err != nil || t.id == r.account.teamID {
		return err
	}
	open := func(task *task) bool {
		deadline := task.DeadlineOf(t.Name)
		return deadline.IsZero() || time.Now().Before(deadline.End)
	}
	if r.closed() || !slices.ContainsFunc(r.tasks, open) {
		return refuse(http.StatusConflict, "The deadline has passed, so teams no longer change. Ask the organizer.")
	}
	if err := s.db.join(r.account, t, r.maxTeam()); err != nil {
		return err
	}
	return s.credit(r, "", t.id)
}

// credit follows a change of teams' members. Without a round it holds only in the contests that
// still take entries. The caller holds s.naming.
func (s *Server) credit(r *request, round string, teamIDs ...int64) error {
	if r.revealed { // it no longer changes
		round = ""
	}
	err := s.db.credit(round, teamIDs...)
	for _, t := range r.tasks {
		err = errors.Join(err, s.followLedger(t))
	}
	return err
}
