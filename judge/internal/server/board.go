package server

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// Boards are the standings of a round for one audience. What that audience may
// not see is not in them, so no page or API that is made from them can show it.
type boards struct {
	*setup
	at time.Time
	// staff says that they hold the results from after the freeze, and the contests that have not started.
	staff    bool
	contests []*contestBoard
	// overall is nil unless the event ranks over all contests.
	overall *results.Overall
	// parts maps a board's name to a func() (*boardPart, error) that renders it once.
	parts sync.Map
	// clics and feed are made once, for all of the audience's clients of the API.
	clics func() *clicsRound
	feed  func() *feed
}

type contestBoard struct {
	*task
	results results.Contest
	// versions has each entry's submissions that came in time, the oldest first.
	versions map[string][]version
}

// A version is a submission as a board sees it.
type version struct {
	*upload
	// entry is its name on the board.
	entry string
	// standing is nil while it is frozen or not judged.
	standing *results.Standing
	outcome  rank.Outcome
}

// ranking keeps the boards current. They are computed away from requests, since that takes a while for a large field.
type ranking struct {
	mu sync.Mutex
	// stale is set by whatever changes them, and quick says that they are so small and so
	// little read that each request can have them computed anew.
	stale, quick atomic.Bool
	current      atomic.Pointer[rankings]
}

type rankings struct {
	// complete says that every contest had its levels.
	complete bool
	public   *boards
	staff    func() *boards
}

// topicStale wakes the one goroutine that ranks.
const topicStale = "stale"

func (s *Server) rerank() {
	s.ranking.stale.Store(true)
	s.hub.notify(topicStale)
}

// keepRanking spends at most a fifth of its time on that, and ranks no more often than pages are told.
func (s *Server) keepRanking() {
	changes, stop := s.hub.listen(topicStale)
	defer stop()
	for {
		if began := time.Now(); s.rank() && !sleep(s.ctx, max(s.hub.pause(), 4*time.Since(began))) {
			return
		}
		select {
		case <-changes:
		case <-s.ctx.Done():
			return
		}
	}
}

// rank computes the boards if they are stale, and says whether it did.
func (s *Server) rank() bool {
	s.ranking.mu.Lock()
	defer s.ranking.mu.Unlock()
	// While new settings load their levels, the last boards stay up.
	last := s.ranking.current.Load()
	if last != nil && (last.complete && s.setup.Load().loading() || !s.ranking.stale.Swap(false)) {
		return false
	}
	began, current := time.Now(), s.setup.Load()
	complete := !current.loading()
	uploads := s.uploads.where((*upload).competes)
	next := &rankings{complete, newBoards(current, uploads, false), sync.OnceValue(func() *boards { return newBoards(current, uploads, true) })}
	if s.hub.audience(topicBoard) > 0 {
		for _, name := range next.public.names() {
			_, _ = next.public.part(name) // its readers get the error
		}
	}
	s.ranking.current.Store(next)
	const fewReaders = 20
	s.ranking.quick.Store(time.Since(began) < 25*time.Millisecond && s.hub.audience(topicBoard) <= fewReaders)
	s.hub.notify(topicBoard)
	return true
}

// boards returns the public ones, or else the organizer's. They lag behind only where ranking is slow or many watch.
func (s *Server) boards(r *request, staff bool) *boards {
	const patience = 2 * time.Second
	last := s.ranking.current.Load()
	first := last == nil || !last.complete
	for began := time.Now(); first && time.Since(began) < patience && r.loading(); {
		time.Sleep(10 * time.Millisecond)
	}
	if first || s.ranking.quick.Load() {
		s.rank()
	}
	if staff {
		return s.ranking.current.Load().staff()
	}
	return s.ranking.current.Load().public
}

func newBoards(current *setup, uploads []upload, staff bool) *boards {
	b := &boards{setup: current, at: time.Now(), staff: staff}
	b.clics, b.feed = sync.OnceValue(b.newClicsRound), sync.OnceValue(func() *feed { return b.clics().feed(b.at) })
	var parts []rank.OverallContest
	for _, t := range current.tasks {
		if !t.started() && !staff {
			continue
		}
		board := b.newContestBoard(t, uploads)
		part := rank.OverallContest{Results: board.results, Submissions: map[string][]rank.Submission{}}
		for entry, versions := range board.versions {
			for _, v := range versions {
				part.Submissions[entry] = append(part.Submissions[entry], rank.Submission{At: v.At, Outcome: v.outcome})
			}
		}
		b.contests, parts = append(b.contests, board), append(parts, part)
	}
	b.overall = rank.Overall(results.OverallMethod(current.event.Overall), current.start(), parts)
	return b
}

// start is the earliest of the contests', or zero.
func (u *setup) start() (first time.Time) {
	for _, t := range u.tasks {
		if start := t.Live.Start; !start.IsZero() && (first.IsZero() || start.Before(first)) {
			first = start
		}
	}
	return first
}

func (b *boards) frozen(t *task, u *upload) bool {
	return !b.staff && b.stage.Thawed.IsZero() && b.published == nil && t.hides(u)
}

func (b *boards) newContestBoard(t *task, uploads []upload) *contestBoard {
	board := &contestBoard{task: t, versions: map[string][]version{}}
	board.results = results.Contest{Name: t.Name, Game: t.GameName, Ranking: t.Ranking}
	live, _ := t.prepared()
	if live == nil {
		return board
	}
	removed := map[string]bool{}
	for _, u := range uploads {
		removed[u.Owner] = removed[u.Owner] || u.Contest == t.Name && u.Last && u.Removed
	}
	all, shown := make([]version, 0, len(uploads)), make([]round.Evaluation, 0, len(uploads))
	var shownAt []int               // the index in all of each
	seconds := map[string]float64{} // by submission
	for i := range uploads {
		u := &uploads[i]
		if u.Contest != t.Name || removed[u.Owner] {
			continue
		}
		if u.judgement != nil && !b.frozen(t, u) {
			shown, shownAt = append(shown, onLevels(live.Board, u.credited(t.Contest, u.judgement.Evaluation))), append(shownAt, len(all))
			seconds[u.judgement.Evaluation.Entry.Submission.ID] = u.judgement.Seconds
		}
		if u.judgement != nil || !u.queued.IsZero() {
			all = append(all, version{upload: u, entry: b.nameOf(u.Owner), outcome: rank.Pending})
		}
	}
	for i, standing := range engine.StandingOfEach(live.Board, shown) {
		v := &all[shownAt[i]]
		standing.Seconds = v.judgement.Seconds
		v.standing, v.outcome = new(b.forBoard(standing)), live.Board.Overridden(shown[i]).Outcome()
	}
	for _, v := range all {
		board.versions[v.entry] = append(board.versions[v.entry], v)
	}
	ranked := engine.Standings(live.Board, shown, nil, time.Time{})
	board.results = ranked.Results
	counting := map[string]string{}
	for _, entry := range ranked.Entries {
		counting[entry.Name] = entry.Submission.ID
	}
	for i, standing := range board.results.Standings {
		standing.Seconds = seconds[counting[standing.Entry]]
		board.results.Standings[i] = b.forBoard(standing)
	}
	if sortTies(board.results.Standings); t.Ranking.Timed {
		rankByTime(board.results.Standings)
	}
	withoutHiddenLevels(&board.results)
	return board
}

// nameOf is what the audience knows an entry as.
func (b *boards) nameOf(entry string) string {
	if b.staff {
		return entry
	}
	return b.shownName(entry)
}

// judged returns the final results for the audience, or nil while it may not see all of them.
func (b *boards) judged() *results.Round {
	switch {
	case b.staff && b.whole != nil:
		return b.whole
	case b.published != nil && !b.staff:
		return b.published
	case !b.staff && !b.stage.Thawed.IsZero():
		return b.final
	}
	return nil
}

// finalStanding returns nil unless the audience may see the final results, and they have the entry.
func (b *boards) finalStanding(name, entry string) (results.Contest, *results.Standing) {
	if final := b.judged(); final != nil {
		for _, contest := range final.Contests {
			if at := slices.IndexFunc(contest.Standings, func(s results.Standing) bool { return s.Entry == entry }); at >= 0 && contest.Name == name {
				return contest, &contest.Standings[at]
			}
		}
	}
	return results.Contest{}, nil
}

// finalResult is an entry's in a few words, or empty.
func (b *boards) finalResult(name, owner string) string {
	switch contest, standing := b.finalStanding(name, b.nameOf(owner)); {
	case standing == nil:
		return ""
	case standing.Rank == 0:
		return report.Status(standing.Status)
	default:
		return fmt.Sprint("rank ", standing.Rank, ", ", report.Brief(contest, *standing))
	}
}

// forBoard returns what a board shows of a live standing: its verdicts and scores, and nothing that quotes a source.
func (b *boards) forBoard(s results.Standing) results.Standing {
	if !b.staff && !b.event.Publish.Passed {
		s.Passed = nil
	}
	if !b.staff {
		s = round.WithoutIDs(b.event, s)
	}
	name := b.nameOf(s.Entry)
	if name != s.Entry {
		s.Name = ""
	}
	if name != s.Entry || slices.Equal(s.Authors, []string{s.Entry}) {
		s.Authors = nil
	}
	s.Entry, s.Notes, s.Reason = name, nil, ""
	return withoutHidden(s)
}

// sortTies orders equal standings by the names that are shown, since the order of the real ones would give those away.
func sortTies(standings []results.Standing) {
	for first := 0; first < len(standings); {
		end := first + 1
		for end < len(standings) && standings[end].Status == standings[first].Status && standings[end].Rank == standings[first].Rank && standings[end].Score == standings[first].Score {
			end++
		}
		slices.SortFunc(standings[first:end], func(a, b results.Standing) int { return cmp.Compare(a.Entry, b.Entry) })
		first = end
	}
}

// rankByTime orders entries of one score by their provisional times.
func rankByTime(standings []results.Standing) {
	ranked := slices.IndexFunc(standings, func(s results.Standing) bool { return s.Status != results.Ranked })
	if ranked >= 0 {
		standings = standings[:ranked]
	}
	order := func(a, b results.Standing) int { return cmp.Or(a.Rank-b.Rank, cmp.Compare(a.Seconds, b.Seconds)) }
	slices.SortStableFunc(standings, order)
	var last results.Standing
	for i, s := range standings {
		if standings[i].Rank = i + 1; i > 0 && order(last, s) == 0 {
			standings[i].Rank = standings[i-1].Rank
		}
		last = s
	}
}

// onSpeed says that all ranked entries are right, so that time alone orders them.
func onSpeed(ranking results.Ranking) bool { return ranking.Timed && ranking.Strict && !ranking.Points }

// deciding returns an entry's versions up to the first accepted one under `overall: icpc`, and else all of them.
func (c *contestBoard) deciding(entry string) []version {
	versions := c.versions[entry]
	if at := slices.IndexFunc(versions, func(v version) bool { return v.outcome == rank.Accepted }); at >= 0 && c.Event.ByICPC() {
		return versions[:at+1]
	}
	return versions
}

// history has a point for each version of an entry that could be ranked.
func (c *contestBoard) history(entry string) (points []point) {
	for _, v := range c.deciding(entry) {
		switch s := v.standing; {
		case s == nil || v.At.IsZero():
		case !onSpeed(c.Ranking):
			points = append(points, point{v.At, s.Score})
		case s.Seconds > 0:
			points = append(points, point{v.At, s.Seconds})
		}
	}
	return points
}

// waiting counts an entry's versions since its last shown result.
func (c *contestBoard) waiting(entry string) (count int) {
	for _, v := range slices.Backward(c.deciding(entry)) {
		if v.standing != nil {
			break
		}
		count++
	}
	return count
}

func (b *boards) contest(name string) *contestBoard {
	if at := slices.IndexFunc(b.contests, func(c *contestBoard) bool { return c.Name == name }); at >= 0 {
		return b.contests[at]
	}
	return nil
}

// overallName names the board over all contests. No contest can be called that.
const overallName = ""

func (b *boards) names() (names []string) {
	if b.overall != nil {
		names = []string{overallName}
	}
	for _, c := range b.contests {
		names = append(names, c.Name)
	}
	return names
}
