package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// acted logs an organizer's act, and ends its form.
func (s *Server) acted(r *request, page, what string) error {
	return s.actedWith(r, page, what, "done")
}

// actedWith names which of the confirmations the page shows.
func (s *Server) actedWith(r *request, page, what, confirmation string) error {
	if err := s.db.Log(r.account.Name, what); err != nil {
		return err
	}
	s.hub.notify(topicStaff)
	return r.redirect(page + "?done=" + confirmation)
}

// changeDecisions stores a change of the round's decisions and puts it in force. It calls for a new final judging.
func (s *Server) changeDecisions(r *request, change func(*config.Decisions)) error {
	switch {
	case r.revealed:
		return refuse(http.StatusConflict, "The round is revealed, and no longer changes.")
	case r.fault != nil:
		return refuse(http.StatusConflict, "Fix this first: %v", r.fault)
	case s.operation.running():
		return errBusy
	}
	s.intake.Lock()
	defer s.intake.Unlock()
	if err := r.event.Decide(change); err != nil {
		return err
	}
	if err := s.reload(); err != nil {
		return err
	}
	return s.advance((*stage).dropJudging)
}

// decide grants an extension or disqualifies, in one contest or in all. Without a value it takes that back.
func (s *Server) decide(r *request) error {
	form, tasks := r.PostForm, r.tasks
	if name := form.Get("contest"); name != "" {
		t, err := r.contest(name)
		if err != nil {
			return err
		}
		tasks = []*task{t}
	}
	entry, value := form.Get("entry"), strings.TrimSpace(human.SafeLine(form.Get("value")))
	known, err := s.entryNames()
	if err != nil {
		return err
	} else if !slices.Contains(known, entry) {
		return refuse(http.StatusBadRequest, "There is no team or entry %q; %s", entry, human.Suggest(entry, known))
	}
	what, change := "", func(*config.Decision) {}
	switch kind := form.Get("kind"); {
	case kind == "extension" && value == "":
		what, change = "Took back the extension of "+entry, func(d *config.Decision) { d.Deadline = time.Time{} }
	case kind == "extension":
		moment, err := human.ParseMoment(value, tasks[0].Zone())
		if err != nil {
			return refuse(http.StatusBadRequest, "%v.", err)
		}
		for _, t := range tasks {
			if t.Deadline.IsZero() || moment.End.Before(t.Deadline.End) {
				return refuse(http.StatusBadRequest, "An extension must lie after the deadline of %s, and this does not.", t.Name)
			}
		}
		what, change = "Extended the deadline of "+entry+" to "+submission.FormatTime(moment.Last()), func(d *config.Decision) { d.Deadline = moment.End }
	case kind == "disqualification" && value == "":
		what, change = "Took back the disqualification of "+entry, func(d *config.Decision) { d.Disqualified = "" }
	case kind == "disqualification":
		what, change = "Disqualified "+entry+": "+value, func(d *config.Decision) { d.Disqualified = value }
	default:
		return errNotFound
	}
	err = s.changeDecisions(r, func(decisions *config.Decisions) {
		for _, t := range tasks {
			decisions.Change(t.Name, entry, change)
		}
	})
	if err != nil {
		return err
	}
	confirmation := "done"
	if r.closed() && form.Get("kind") == "extension" && value != "" {
		confirmation = "extended-closed"
	}
	return s.actedWith(r, "/organize/decisions", what+" ("+cmp.Or(form.Get("contest"), "all contests")+")", confirmation)
}

// entryNames lists the teams, and the entries that no team has.
func (s *Server) entryNames() ([]string, error) {
	names := map[string]bool{}
	accounts, err := s.db.Accounts()
	for _, account := range accounts {
		if !account.Organizer {
			names[account.Team] = true
		}
	}
	for _, u := range s.uploads.where(func(u *upload) bool { return !u.Trial }) {
		names[u.Owner] = true
	}
	return slices.Sorted(maps.Keys(names)), err
}

func (s *Server) closeRound(r *request) error {
	if r.closed() {
		return refuse(http.StatusConflict, "The round is closed already.")
	}
	if err := s.changeDecisions(r, func(d *config.Decisions) { d.Closed = time.Now().Round(0) }); err != nil {
		return err
	}
	return s.acted(r, "/organize", "Closed the round")
}

func (s *Server) reopenRound(r *request) error {
	if r.published != nil || r.stage.shown() {
		return refuse(http.StatusConflict, "Final results have been shown, so the round stays closed. Start a round of another name.")
	}
	if err := s.changeDecisions(r, func(d *config.Decisions) { d.Closed = time.Time{} }); err != nil {
		return err
	}
	return s.acted(r, "/organize", "Reopened the round")
}

func (s *Server) engineOptions(event *config.Event, meter human.Meter) engine.Options {
	return engine.Options{Contests: event.Contests, Executor: s.Executor, Meter: meter}
}

func (s *Server) seal(r *request) error {
	return s.begin(r, "Sealing", "Sealed the round", func(ctx context.Context, meter human.Meter) error {
		defer s.hub.notify(topicRound)
		return s.Seal(ctx, r.event, s.engineOptions(r.event, meter))
	})
}

func (s *Server) judgeRound(r *request) error {
	if !r.closed() {
		return refuse(http.StatusConflict, "Close the round first, so that no upload comes after the final judging.")
	}
	return s.begin(r, "The final judging", "Started the final judging", s.judgeFinal)
}

// judgeFinal is `podium run`, less the publishing.
func (s *Server) judgeFinal(ctx context.Context, meter human.Meter) error {
	event := s.setup.Load().event
	entries, err := entriesHash(event)
	if err != nil {
		return err
	}
	result, err := engine.Run(ctx, event, s.engineOptions(event, meter))
	if err != nil {
		return err
	}
	var failures []string
	for _, contest := range result.Round.Contests {
		failures = append(failures, engine.Failures(contest)...)
	}
	if len(failures) > 0 {
		err = fmt.Errorf("the judge failed on these entries; fix the cause or disqualify them, and judge again:\n%s", strings.Join(failures, "\n"))
		return errors.Join(err, s.advance(func(stage *stage) { stage.dropJudging(); stage.Entries = "" }))
	}
	return s.advance(func(stage *stage) { stage.Judged, stage.Entries = time.Now(), entries })
}

const judgeAgain = "Entries or decisions have changed since the final judging. Judge the round again."

// requireJudged refuses unless the final judging has taken the versions that count now.
func (s *Server) requireJudged(r *request) error {
	if err := s.checkJudged(); err != nil {
		return err
	}
	switch r.setup = s.setup.Load(); {
	case r.final != nil:
		return nil
	case r.stage.Entries != "":
		return refuse(http.StatusConflict, judgeAgain)
	}
	return refuse(http.StatusConflict, "Run the final judging first.")
}

// steppedThrough says that the overall board, or else every board, has had its last step.
func steppedThrough(final *results.Round, steps map[string]int) bool {
	if final.Overall != nil && steps[overallName] >= len(final.Overall.Standings) {
		return true
	}
	return !slices.ContainsFunc(final.Contests, func(contest results.Contest) bool {
		return steps[contest.Name] < len(contestTable(contest).Rows)
	})
}

// thaw shows one more place of a board, or the whole of all boards.
func (s *Server) thaw(r *request) error {
	name := r.URL.Query().Get("board")
	if err := s.requireJudged(r); err != nil {
		return err
	} else if r.PostForm.Get("steps") != "1" {
		if err := s.advance(func(stage *stage) { stage.Thawed, stage.Steps = cmp.Or(stage.Thawed, time.Now()), nil }); err != nil {
			return err
		}
		return s.acted(r, "/organize", "Thawed all boards")
	}
	final, _, found := resultTable(r.final, name)
	if !found {
		return errNotFound
	}
	steps, last := 0, false
	err := s.advance(func(stage *stage) {
		steps = min(stage.Steps[name]+1, len(final.Rows))
		all := map[string]int{name: steps}
		for other, done := range stage.Steps {
			all[other] = max(all[other], done)
		}
		stage.Steps = all
		if last = stage.Thawed.IsZero() && steppedThrough(r.final, all); last {
			stage.Thawed = time.Now()
		}
	})
	if err == nil && steps == 1 {
		err = s.db.Log(r.account.Name, "Began to thaw the board "+cmp.Or(name, "over all contests"))
	}
	if err == nil && last {
		err = s.db.Log(r.account.Name, "Thawed all boards with the last step")
	}
	if err != nil {
		return err
	}
	return r.redirect("/organize/projector" + strings.TrimPrefix(boardHref(name), "/board"))
}

func (s *Server) publish(r *request) error {
	if err := s.requireJudged(r); err != nil {
		return err
	}
	return s.begin(r, "Publishing", "Published the results", func(ctx context.Context, _ human.Meter) error {
		if err := s.Publish(ctx, r.event); err != nil {
			return err
		}
		defer s.hub.notify(topicRound)
		return s.advance(func(stage *stage) { stage.Published = time.Now() })
	})
}

// WhatTheSiteShows tells the user of a command that has written a round's results whether
// the contestants see them. It is empty for a round that no server has served.
func WhatTheSiteShows(event *config.Event, name string) (sentence string, err error) {
	if _, err := os.Stat(databasePath(event)); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	db, err := OpenDatabase(event)
	if err != nil {
		return "", err
	}
	var stage stage
	switch err = errors.Join(db.setting("stage "+name, &stage), db.Close()); {
	case err != nil || stage.Opened.IsZero():
		return "", err
	case !stage.Published.IsZero() || round.PublishedAsRevealed(event, name):
		return "The round is published on the site of `podium serve`, which now shows these results.", nil
	}
	return "The site of `podium serve` does not show these files until you press Publish on its page Organize.", nil
}

func (s *Server) reveal(r *request) error {
	if r.published == nil || r.final == nil {
		return refuse(http.StatusConflict, "Judge and publish the round first.")
	}
	return s.begin(r, "Revealing", "Revealed the hidden levels", func(ctx context.Context, _ human.Meter) error {
		if err := s.Reveal(ctx, r.event); err != nil {
			return err
		}
		return s.reload()
	})
}
