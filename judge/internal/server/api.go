package server

import (
	"bytes"
	"cmp"
	"encoding/json"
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

// clics returns the round as the reader's board has it. A team also sees its own results from after the freeze.
func (s *Server) clics(r *request) (*clicsRound, error) {
	if name := r.PathValue("round"); name != "" && name != clicsID(r.round) && name != r.round {
		return nil, refuse(http.StatusNotFound, "This server has the contest %q.", clicsID(r.round))
	}
	b := s.boards(r, r.organizer())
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
				if v.standing == nil && v.judgement != nil && r.owns(v.upload) {
					if told := s.summarize(r, *v.upload); told.Standing != nil {
						v.standing, v.outcome = told.Standing, told.contest.Overridden(*told.evaluation).Outcome()
					}
				}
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
	accounts, err := s.db.Accounts()
	for _, account := range accounts {
		// A team that has not handed in is known only to itself and to the organizers.
		if name := b.nameOf(account.Team); !account.Organizer && (r.organizer() || r.account != nil && r.account.teamID == account.teamID) {
			c.teams[name] = name
		}
	}
	return c, err
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func clicsVersion(v version, start time.Time) clicsSubmission {
	s := clicsSubmission{id: v.ID, contest: v.Contest, entry: v.entry, at: cmp.Or(v.At, start), language: otherLanguage}
	if v.standing != nil {
		j := v.judgement
		s.verdict, s.judgementID, s.started, s.ended = judgementType(v.outcome, v.standing.Runs), strconv.FormatInt(j.id, 10), j.started, j.ended
		s.score, s.language = v.standing.Score, cmp.Or(v.standing.Language, otherLanguage)
	}
	return s
}

// api answers with one view of the round.
func (s *Server) api(view func(*request, *clicsRound) any) func(*request) error {
	return func(r *request) error {
		c, err := s.clics(r)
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

// eventFeed sends the whole round, and then each change. With ?stream=false it ends there.
func (s *Server) eventFeed(r *request) error {
	changes, stop := s.hub.listen(topicBoard, topicRound)
	defer stop()
	c, err := s.clics(r)
	if err != nil {
		return err
	}
	events, sent, skipped := c.feed(time.Now()), sentEvents{}, 0
	if token := r.URL.Query().Get("since_token"); token != "" {
		if skipped = slices.IndexFunc(events, func(e feedEvent) bool { return e.Token == token }) + 1; skipped == 0 {
			return refuse(http.StatusBadRequest, "The feed has changed before this token. Read it again without since_token.")
		}
	}
	send, release, err := s.openStream(r, "application/x-ndjson")
	if err != nil {
		return err
	}
	defer release()
	sent.news(events[:skipped])
	for send(sent.news(events)) && r.URL.Query().Get("stream") != "false" && c.state(time.Now())["end_of_updates"] == nil {
		select {
		case <-changes:
		case <-time.After(keepAlive):
			send([]byte("\n"))
		case <-r.Context().Done():
		case <-s.ctx.Done():
		}
		// The account may have been removed since. An error leaves none either.
		if r.account, _ = s.identify(r); r.account == nil || r.Context().Err() != nil || s.ctx.Err() != nil {
			return nil
		}
		r.setup = s.setup.Load()
		if c, err = s.clics(r); err != nil {
			return nil //nolint:nilerr // the answer has begun, and the client asks again
		}
		events = c.feed(time.Now())
	}
	return nil
}

// sentEvents holds what a client knows of each object.
type sentEvents map[feedKey]string

type feedKey struct {
	kind string
	id   any
}

// news returns the lines that bring the client up to date, with those that delete what is gone.
func (sent sentEvents) news(events []feedEvent) []byte {
	var out bytes.Buffer
	encoder, present := json.NewEncoder(&out), map[feedKey]bool{}
	for _, event := range events {
		key := feedKey{event.Type, event.ID}
		if present[key] = true; sent[key] != string(event.Data) {
			sent[key] = string(event.Data)
			_ = encoder.Encode(event) // plain values, into memory
		}
	}
	for _, kind := range slices.Backward(collections) {
		for key := range sent {
			if key.kind == kind && !present[key] {
				delete(sent, key)
				_ = encoder.Encode(feedEvent{Type: key.kind, ID: key.id})
			}
		}
	}
	return out.Bytes()
}
