package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// A setup is the event and the state of its round at one time. It never changes; the server replaces it whole.
type setup struct {
	event *config.Event
	round string
	tasks []*task
	stage stage
	// final is the result of the final judging, and published what results/ holds. Each is nil before its step.
	final, published         *results.Round
	revealed, hasOtherRounds bool
	// whole is final with nothing withheld, and pseudonyms is nil unless authors are.
	whole      *results.Round
	pseudonyms *round.Pseudonyms
	// attempts has, by contest and entry, the outcomes that the stored round gave under `overall: icpc`.
	attempts map[string]map[string][]rank.Submission
	// stamp changes when one of the files that it was read from does.
	stamp string
	// taskStamp is the same for the levels, packages and statements.
	taskStamp string
	// fault is why the present contests.yaml is not in force.
	fault error
}

// A stage says how far the organizer has taken a round. Its closing is among the round's decisions.
type stage struct {
	Opened    time.Time `json:"opened"`
	Judged    time.Time `json:"judged,omitzero"`
	Thawed    time.Time `json:"thawed,omitzero"`
	Published time.Time `json:"published,omitzero"`
	// Steps counts the places that are thawed on each board.
	Steps map[string]int `json:"steps,omitempty"`
	// Entries is a hash of the versions that the last final judging took.
	Entries string `json:"entries,omitempty"`
	// ThawedBefore says that places of an earlier final judging were shown.
	ThawedBefore bool `json:"thawed_before,omitempty"`
}

func (s *stage) shown() bool { return s.ThawedBefore || !s.Thawed.IsZero() || len(s.Steps) > 0 }

// dropJudging calls for a new final judging, which needs a thaw of its own.
func (s *stage) dropJudging() {
	s.ThawedBefore = s.shown()
	s.Judged, s.Thawed, s.Steps = time.Time{}, time.Time{}, nil
}

// A task is a contest of the setup. Its levels are loaded in the background, since that can take minutes.
type task struct {
	*config.Contest
	// ready is closed once live and err are set.
	ready     chan struct{}
	live      *engine.Live
	err       error
	kit       func() ([]byte, error)
	statement func() (*statement, error)
}

func (s *Server) newTask(contest *config.Contest) *task {
	t := &task{Contest: contest, ready: make(chan struct{})}
	t.kit = sync.OnceValues(func() ([]byte, error) {
		settings := *contest
		settings.HandIn = cmp.Or(contest.HandIn, contest.Event.HandIn, "Upload your entry at "+s.url+href("contests", contest.Name))
		return s.Kit(s.ctx, &settings)
	})
	t.statement = sync.OnceValues(func() (*statement, error) { return readStatement(contest) })
	s.work.Go(func() {
		if t.live, t.err = s.judge.PrepareLive(s.ctx, contest); t.err != nil && s.ctx.Err() == nil {
			s.Meter.Warn("uploads to %s are kept, but cannot be judged: %s", contest.Name, human.SafeText(t.err.Error()))
		}
		close(t.ready)
		s.rerank()
		s.hub.notify(topicRound)
	})
	return t
}

func (t *task) await(ctx context.Context) (*engine.Live, error) {
	select {
	case <-t.ready:
		return t.live, t.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// prepared does not wait. Both results are nil while the levels are loading.
func (t *task) prepared() (*engine.Live, error) {
	select {
	case <-t.ready:
		return t.live, t.err
	default:
		return nil, nil
	}
}

func (t *task) loading() bool {
	live, err := t.prepared()
	return live == nil && err == nil
}

func (t *task) started() bool { return !time.Now().Before(t.Live.Start) }

// hides says that an upload's result is not for the public before the thaw.
func (t *task) hides(u *upload) bool { return !t.Live.Freeze.IsZero() && !u.At.Before(t.Live.Freeze) }

func (u *setup) title() string { return cmp.Or(u.event.Title, "Podium") }

// shownName is what everyone but the organizers knows an entry as.
func (u *setup) shownName(entry string) string {
	if u.pseudonyms == nil {
		return entry
	}
	return u.pseudonyms.Of(entry)
}

func (u *setup) loading() bool { return slices.ContainsFunc(u.tasks, (*task).loading) }

func (u *setup) closed() bool { return !u.event.Decisions.Closed.IsZero() || u.revealed }

func (u *setup) wasJudged() bool { return u.final != nil || u.published != nil }

// takesEntries says that some deadline is still to come, be it an extended one.
func (u *setup) takesEntries() bool {
	return !u.closed() && slices.ContainsFunc(u.tasks, func(t *task) bool { return t.Deadline.IsZero() || time.Now().Before(t.LastClose()) })
}

// task returns nil if there is no such contest.
func (u *setup) task(name string) *task {
	for _, t := range u.tasks {
		if t.Name == name || clicsID(t.Name) == name || disk.Fold(t.Name) == disk.Fold(name) {
			return t
		}
	}
	return nil
}

// visibleTasks keeps even the name of a contest from contestants until it starts.
func (r *request) visibleTasks() []*task {
	return slices.DeleteFunc(slices.Clone(r.tasks), func(t *task) bool { return !t.started() && !r.organizer() })
}

func (r *request) contest(name string) (*task, error) {
	if t := r.task(name); t != nil && (t.started() || r.organizer()) {
		return t, nil
	}
	var names []string
	for _, t := range r.visibleTasks() {
		names = append(names, t.Name)
	}
	if len(names) == 0 {
		return nil, refuse(http.StatusForbidden, "The contest has not started yet.")
	}
	return nil, refuse(http.StatusNotFound, "No contest %q is open; %s", name, human.Suggest(name, names))
}

// stamp describes files, and all within folders, by their sizes and times.
func stamp(paths ...string) string {
	var all []byte
	for _, path := range paths {
		path, _ = filepath.EvalSymlinks(path) // what is missing adds nothing
		_ = filepath.WalkDir(path, func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Lstat(path); err == nil {
				all = fmt.Append(all, path, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return string(hashSecret(string(all)))
}

func setupStamp(event *config.Event) string {
	return stamp(event.File, event.DecisionsFile(), event.Results(event.Round, "results.json"))
}

func taskStamp(event *config.Event) string {
	paths := []string{filepath.Join(event.RoundDir(event.Round), level.FileName)}
	for _, contest := range event.Contests {
		if contest.Live.Statement != "" {
			paths = append(paths, contest.Live.Statement)
		}
		for _, source := range slices.Concat(contest.Public, contest.Hidden, contest.Live.Sources) {
			files, _ := source.Files() // what cannot be listed adds nothing
			paths = append(paths, files...)
		}
	}
	// A package may be the event's own folder, in which the server writes.
	if paths = slices.Compact(paths); slices.Contains(paths, event.Dir) {
		items, _ := os.ReadDir(event.Dir) // the same
		for _, item := range items {
			paths = append(paths, filepath.Join(event.Dir, item.Name()))
		}
	}
	written := []string{event.Dir, event.Private(), event.Submissions(), event.Results()}
	return stamp(slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(written, path) })...)
}

// reload reads the event again. If that fails, the last good one stays in force.
func (s *Server) reload() error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	kept := *s.setup.Load()
	kept.stamp, kept.taskStamp = setupStamp(kept.event), taskStamp(kept.event)
	event, err := s.Load()
	switch {
	case err != nil:
	case event.Round != kept.round:
		err = fmt.Errorf("the round is now %s; restart the server to serve that one", event.Round)
	case slices.ContainsFunc(event.Unseen(), func(path string) bool { return !slices.Contains(kept.event.Unseen(), path) }):
		err = errors.New("there are new hidden levels outside the event's folder; restart the server, so that the sandbox hides them")
	default:
		err = s.install(event, kept.stamp, kept.taskStamp, kept.stage)
	}
	if kept.fault = err; err != nil {
		s.Meter.Warn("the last settings stay in force: %s", human.SafeText(err.Error()))
		s.setup.Store(&kept)
		s.hub.notify(topicStaff)
	}
	return err
}

// install puts an event in force.
func (s *Server) install(event *config.Event, stamp, taskStamp string, stage stage) error {
	next := &setup{event: event, round: event.Round, stage: stage, stamp: stamp, taskStamp: taskStamp, hasOtherRounds: len(round.Names(event)) > 1}
	for _, contest := range event.Contests {
		if err := engine.CheckLive(contest); err != nil {
			return err
		}
	}
	err := next.readResults()
	if err == nil && !event.Publish.Authors {
		next.pseudonyms, err = round.NewPseudonyms(event)
	}
	if err != nil {
		return err
	}
	for _, contest := range event.Contests {
		next.tasks = append(next.tasks, s.newTask(contest))
	}
	s.setup.Store(next)
	defer s.hub.notify(topicRound)
	for _, t := range next.tasks {
		if err := s.followFolder(t); err != nil {
			return err
		}
	}
	return nil
}

func (u *setup) readResults() error {
	stored, err := round.Open(u.event, u.round)
	if err != nil {
		return err
	}
	u.final, u.whole, u.published, u.revealed = nil, nil, nil, stored.Revealed
	u.attempts = map[string]map[string][]rank.Submission{}
	for _, contest := range stored.Contests {
		u.attempts[contest.Results.Name] = contest.History
	}
	if !u.stage.Judged.IsZero() && len(stored.Contests) > 0 {
		public, err := stored.Public(u.event)
		if err != nil {
			return err
		}
		u.final, u.whole = new(public.Results()), new(stored.Results())
	}
	file, err := os.Open(u.event.Results(u.round, "results.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if !u.stage.Published.IsZero() || u.revealed {
		var published results.Round
		published, err = results.Read(file)
		u.published = &published
	}
	return errors.Join(err, file.Close())
}

// advance changes the round's stage.
func (s *Server) advance(change func(*stage)) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	next := *s.setup.Load()
	before := next.stage
	change(&next.stage)
	if !next.stage.Judged.Equal(before.Judged) || !next.stage.Published.Equal(before.Published) {
		if err := next.readResults(); err != nil {
			return err
		}
	}
	if err := s.db.setSetting("stage "+next.round, next.stage); err != nil {
		return err
	}
	s.setup.Store(&next)
	s.rerank()
	s.rank()
	s.hub.notify(topicStaff)
	return nil
}

// watchFiles follows what other commands and the organizer's editor change, and the clock.
func (s *Server) watchFiles() {
	const interval, folderEvery = 500 * time.Millisecond, 6
	folders, last, complaint, checked := map[string]string{}, time.Now(), "", ""
	for tick := 0; sleep(s.ctx, interval); tick++ {
		if current := s.setup.Load(); setupStamp(current.event) != current.stamp || tick%folderEvery == 0 && taskStamp(current.event) != current.taskStamp {
			_ = s.reload() // it has logged its error, and shows it to the organizer
		}
		now, err := time.Now(), error(nil)
		for _, t := range s.setup.Load().tasks {
			if err = errors.Join(err, s.followLedger(t)); tick%folderEvery == 0 {
				if folder := stamp(t.Event.Submissions(t.Name)); folder != folders[t.Name] {
					folders[t.Name], err = folder, errors.Join(err, s.followFolder(t))
				}
			}
			moments := []time.Time{t.Live.Start, t.Live.Freeze, t.Deadline.End}
			if slices.ContainsFunc(moments, func(m time.Time) bool { return m.After(last) && !m.After(now) }) {
				s.rerank()
				s.hub.notify(topicRound)
			}
		}
		if judged := s.setup.Load().stage.Judged; !judged.IsZero() {
			if state := fmt.Sprint(judged, s.uploads.size(), s.credits.Load(), folders); state != checked {
				checked, err = state, errors.Join(err, s.checkJudged())
			}
		}
		if last = now; err != nil && err.Error() != complaint {
			complaint = err.Error()
			s.Meter.Warn("%s", human.SafeText(complaint))
		}
	}
}

// sleep returns false if the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
