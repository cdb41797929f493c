package server

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

func (s *Server) postUpload(r *request) error {
	u, err := s.takeUpload(r, "")
	if err != nil {
		return err
	}
	r.w.Header().Set("Location", "/api"+href("submissions", u.ID))
	return s.sendReport(r, http.StatusCreated, u)
}

func (s *Server) sendReport(r *request, status int, u upload) error {
	told, err := s.report(r, u)
	if err != nil {
		return err
	}
	return r.json(status, told)
}

// getUpload answers at once, or with ?wait= when the upload has got further than that.
func (s *Server) getUpload(r *request) error {
	u, err := s.upload(r)
	if err != nil {
		return err
	}
	changes, stop := s.hub.listen(teamTopic(u.Owner), topicQueue)
	defer stop()
	query, timeout := r.URL.Query(), time.After(keepAlive)
	for waits := query.Has("wait"); waits; {
		if u, err = s.upload(r); err != nil {
			return err
		}
		told, err := s.report(r, u)
		if known := query.Get("wait"); err != nil || !told.Waiting() || known != "" && told.progress() != known {
			break
		}
		select {
		case <-changes:
			waits = told.State != "queued" || sleep(r.Context(), time.Duration(told.Place)*5*time.Millisecond)
		case <-timeout:
			waits = false
		case <-r.Context().Done():
			waits = false
		case <-s.ctx.Done():
			waits = false
		}
	}
	return s.sendReport(r, http.StatusOK, u)
}

func apiInformation(r *request) error {
	return r.json(http.StatusOK, object{
		"version": "2026-01", "version_url": "https://ccs-specs.icpc.io/2026-01/contest_api", "provider": object{"name": "Podium", "version": job.Version()},
	})
}

// clics returns the reader's boards, and the round as those have it with what only the reader sees.
func (s *Server) clics(r *request) (*boards, *clicsRound, error) {
	if name := r.PathValue("round"); name != "" && name != clicsID(r.round) && name != r.round {
		return nil, nil, refuse(http.StatusNotFound, "This server has the contest %q.", clicsID(r.round))
	}
	b := s.boards(r, r.organizer())
	c, accounts := *b.clics(), []Account{*r.account}
	if r.organizer() {
		var err error
		if accounts, err = s.db.Accounts(); err != nil {
			return nil, nil, err
		}
	} else {
		c.ownJudged = s.ownJudged(r, b, c.start)
	}
	for _, account := range accounts {
		if _, listed := c.teams[b.nameOf(account.Team)]; !listed && !account.Organizer {
			c.ownTeams = append(c.ownTeams, b.nameOf(account.Team))
		}
	}
	slices.Sort(c.ownTeams)
	c.ownTeams = slices.Compact(c.ownTeams)
	return b, &c, nil
}

// ownJudged returns the reader's submissions whose results the freeze keeps from the boards.
func (s *Server) ownJudged(r *request, b *boards, start time.Time) (judged []clicsSubmission) {
	for _, board := range b.contests {
		for _, own := range s.uploadsOf(r, board.Name, r.account.Team) {
			versions := board.versions[b.nameOf(own.Owner)]
			at := slices.IndexFunc(versions, func(v version) bool { return v.ID == own.ID })
			if at < 0 || versions[at].standing != nil || versions[at].judgement == nil {
				continue
			}
			v := versions[at]
			if told := s.summarize(r, *v.upload); told.Standing != nil {
				v.standing, v.outcome = told.Standing, told.contest.Overridden(*told.evaluation).Outcome()
				judged = append(judged, clicsVersion(v, start))
			}
		}
	}
	return slices.DeleteFunc(judged, func(s clicsSubmission) bool { return s.verdict == "" })
}

func (b *boards) newClicsRound() *clicsRound {
	c := &clicsRound{
		name: b.round, title: b.title(), start: cmp.Or(b.start(), b.stage.Opened), thawed: cmp.Or(b.stage.Thawed, b.stage.Published),
		teams: map[string]string{}, ownLanguages: map[string][]string{},
	}
	live := results.Round{Overall: b.overall}
	for _, t := range b.tasks {
		// Without a deadline the API still needs a duration.
		const year = 365 * 24 * time.Hour
		c.end = later(c.end, cmp.Or(t.Deadline.End, c.start.Add(year)))
		if freeze := t.Live.Freeze; !freeze.IsZero() && (c.freeze.IsZero() || freeze.Before(c.freeze)) {
			c.freeze = freeze
		}
	}
	if c.start.After(c.end) {
		c.start = c.end
	}
	for _, board := range b.contests {
		live.Contests = append(live.Contests, board.results)
		for name, language := range board.Policy.Defined {
			c.ownLanguages[name] = nil
			for _, extension := range language.Extensions {
				c.ownLanguages[name] = append(c.ownLanguages[name], strings.TrimPrefix(extension, "."))
			}
		}
		for entry, versions := range board.versions {
			c.teams[entry] = entry
			attempts := b.attempts[board.Name][versions[0].Owner]
			for _, v := range versions {
				// Once the scoreboard is final, the judgements must add up to it.
				if at := slices.IndexFunc(attempts, func(a rank.Submission) bool { return a.At.Equal(v.At) }); at >= 0 && b.judged() != nil && v.standing != nil {
					v.outcome, attempts = attempts[at].Outcome, attempts[at+1:]
					if _, final := b.finalStanding(board.Name, entry); final != nil && v.Last && v.outcome == rank.Rejected && slices.ContainsFunc(final.Runs, isFault) {
						v.standing = final
					}
				}
				c.submissions = append(c.submissions, clicsVersion(v, c.start))
			}
		}
	}
	slices.SortFunc(c.submissions, func(a, b clicsSubmission) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.id, b.id)) })
	if c.standings = clicsStandings(live); b.judged() != nil {
		c.standings, c.finalized = clicsStandings(*b.judged()), cmp.Or(b.stage.Judged, c.thawed)
	}
	for _, board := range b.contests {
		c.addProblem(board.results)
	}
	return c
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func clicsVersion(v version, start time.Time) clicsSubmission {
	s := clicsSubmission{id: v.ID, contest: v.Contest, entry: v.entry, at: cmp.Or(v.At, start), language: otherLanguage}
	// One that was judged on earlier levels waits for a rejudge.
	if v.standing != nil && (v.outcome != rank.Pending || slices.ContainsFunc(v.standing.Runs, isFault) || v.standing.Status == results.Unjudged) {
		j := v.judgement
		s.verdict, s.judgementID, s.started, s.ended = judgementType(v.outcome, v.standing.Runs), strconv.FormatInt(j.id, 10), j.started, j.ended
		s.score, s.language = v.standing.Score, cmp.Or(v.standing.Language, otherLanguage)
	}
	return s
}

// api answers with one view of the round.
func (s *Server) api(view func(*request, *clicsRound) any) func(*request) error {
	return func(r *request) error {
		_, c, err := s.clics(r)
		if err != nil {
			return err
		}
		if value := view(r, c); value != nil {
			return r.json(http.StatusOK, value)
		}
		return errNotFound
	}
}

func apiContests(_ *request, c *clicsRound) any   { return []object{c.contest()} }
func apiContest(_ *request, c *clicsRound) any    { return c.contest() }
func apiState(_ *request, c *clicsRound) any      { return c.state(time.Now()) }
func apiScoreboard(_ *request, c *clicsRound) any { return c.scoreboard(time.Now()) }

func apiCollection(r *request, c *clicsRound) any {
	name, id := r.PathValue("collection"), r.PathValue("id")
	if !slices.Contains(collections, name) {
		return nil
	}
	objects := c.collection(name)
	if id != "" {
		if at := slices.IndexFunc(objects, func(o object) bool { return o["id"] == id }); at >= 0 {
			return objects[at]
		}
		return nil
	}
	for key, values := range r.URL.Query() {
		objects = slices.DeleteFunc(objects, func(o object) bool {
			value, isText := o[key].(string)
			return isText && value != values[0]
		})
	}
	return objects
}

func apiAccess(r *request, c *clicsRound) any {
	endpoints := []object{{"type": "contest", "properties": slices.Sorted(maps.Keys(c.contest()))}, {"type": "state", "properties": slices.Sorted(maps.Keys(c.state(time.Now())))}}
	for _, name := range collections {
		if objects := c.collection(name); len(objects) > 0 {
			endpoints = append(endpoints, object{"type": name, "properties": slices.Sorted(maps.Keys(objects[0]))})
		}
	}
	capabilities := []string{}
	if !r.organizer() {
		capabilities = append(capabilities, "team_submit")
	}
	return object{"capabilities": capabilities, "endpoints": endpoints}
}

// postSubmission takes the form that DOMjudge's client sends. The language is told from the files.
func (s *Server) postSubmission(r *request) error {
	if name := r.PathValue("round"); name != clicsID(r.round) && name != r.round {
		return errNotFound
	}
	u, err := s.takeUpload(r, "")
	if err != nil {
		return err
	}
	if u.Late {
		return refuse(http.StatusForbidden, "Your upload is kept as %s. %s", u.ID, Report{Fate: "late"}.Meaning())
	}
	c := clicsRound{name: r.round, start: cmp.Or(r.start(), r.stage.Opened)}
	return r.json(http.StatusCreated, c.submission(clicsVersion(version{upload: &u, entry: r.shownName(u.Owner)}, c.start)))
}
