package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

func TestMain(m *testing.M) {
	locks, err := os.MkdirTemp("", "podium-locks-")
	if err != nil || os.Setenv("PODIUM_LOCKS", locks) != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(locks) }()
	m.Run()
}

// A lab is an event with one small task, whose files a test changes between commands.
type lab struct {
	*testing.T
	dir      string
	executor *scripted
}

func newLab(t *testing.T, keys string, outcome func(entry, level string, mode job.Mode) game.RunResult) *lab {
	l := &lab{t, t.TempDir(), &scripted{outcome: outcome, sandbox: sandbox.None}}
	l.put("task/problem.yaml", "name: Copy")
	for _, name := range []string{"sample/0", "secret/1", "secret/2", "secret/3"} {
		l.put("task/data/"+name+".in", name)
		l.put("task/data/"+name+".ans", name)
	}
	l.configure(keys, "")
	return l
}

func (l *lab) put(path, content string) {
	if err := (store.Tree{{Path: path, Data: []byte(content + "\n")}}).Write(l.dir); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) configure(keys, top string) {
	l.put("contests.yaml", "sandbox: none\ntimezone: UTC\n"+top+"\ncontests:\n  c: {game: package, path: task, "+keys+"}")
}

func (l *lab) event() *config.Event {
	event, err := config.Load(games.All, filepath.Join(l.dir, "contests.yaml"))
	if err != nil {
		l.Fatal(err)
	}
	return event
}

func (l *lab) options(event *config.Event) Options {
	l.executor.runs = map[string]int{}
	return Options{Contests: event.Contests, Executor: l.executor, Meter: human.Silent}
}

// run judges the round, and returns the standings by entry.
func (l *lab) run() map[string]results.Standing {
	event := l.event()
	result, err := Run(l.Context(), event, l.options(event))
	if err != nil {
		l.Fatal(err)
	}
	standings := map[string]results.Standing{}
	for _, standing := range result.Round.Contests[0].Results.Standings {
		standings[standing.Entry] = standing
	}
	return standings
}

func verdictsOf(standing results.Standing) (verdicts []results.Verdict) {
	for _, run := range standing.Runs {
		verdicts = append(verdicts, run.Verdict)
	}
	return verdicts
}

func TestAnotherEntryChangesNeitherMyVerdictsNorMyOrder(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		// An entry fails at random, so a run that is done twice soon shows. Its speed follows from its name.
		l := newLab(t, "limits: {time: 1s}, timing: {budget: 1s}, rank: "+[]string{"passed", "speed"}[seed%2], func(entry, level string, mode job.Mode) game.RunResult {
			if mode != job.Timed && random.IntN(4) == 0 {
				return game.RunResult{Verdict: results.WrongAnswer}
			}
			return right(entry, level, mode)
		})
		before := map[string]results.Standing{}
		for length := range 6 {
			// All entries have the same files, and later ones are both faster and slower.
			l.put("submissions/c/"+strings.Repeat("e", 1<<[]int{2, 4, 0, 5, 3, 1}[length])+".sh", "#!/bin/sh")
			now := l.run()
			for a, was := range before {
				if !slices.Equal(verdictsOf(was), verdictsOf(now[a])) {
					t.Fatalf("seed %d: %s had %v and has %v", seed, a, verdictsOf(was), verdictsOf(now[a]))
				}
				for b, other := range before {
					if cmp.Compare(was.Rank, other.Rank) != cmp.Compare(now[a].Rank, now[b].Rank) {
						t.Fatalf("seed %d: %s and %s had the ranks %d and %d, and have %d and %d", seed, a, b, was.Rank, other.Rank, now[a].Rank, now[b].Rank)
					}
				}
			}
			before = now
		}
	}
}

func TestARunIsRedoneIfAndOnlyIfWhatItDependsOnChanges(t *testing.T) {
	const levels = 4
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 1))
		l := newLab(t, "limits: {time: 1s}", right)
		l.put("submissions/c/mine.sh", "#!/bin/sh")
		limit, flags := 1000, ""
		configure := func(keys, top string) { l.configure(fmt.Sprintf("limits: {time: %dms}, %s", limit, keys), top) }
		changes := []struct {
			what   string
			redone int
			change func(n int)
		}{
			{"the program", levels, func(n int) { l.put("submissions/c/mine.sh", fmt.Sprint("#!/bin/sh\n#", n)) }},
			{"a limit", levels, func(n int) { limit = 2000 + n; configure("", "") }},
			{"an input", 1, func(n int) { l.put("task/data/secret/1.in", fmt.Sprint("in ", n)) }},
			{"an answer", 1, func(n int) { l.put("task/data/secret/2.ans", fmt.Sprint("out ", n)) }},
			{"the tolerance", levels, func(n int) {
				flags = fmt.Sprintf("validator_flags: float_tolerance 0.%03d", n+1)
				l.put("task/problem.yaml", "name: Copy\n"+flags)
			}},
			{"the task's name", 0, func(n int) { l.put("task/problem.yaml", fmt.Sprint("name: Copy ", n, "\n", flags)) }},
			{"a rival", 0, func(n int) { l.put("submissions/c/rival.sh", fmt.Sprint("#!/bin/sh\n#", n)) }},
			{"the title", 0, func(n int) { configure("", fmt.Sprint("title: Week ", n)) }},
			{"an unused language", 0, func(n int) {
				configure("", fmt.Sprintf("languages: {ruby: {extensions: [.rb], run: 'ruby {main}', install: 'get ruby %d'}}", n))
			}},
			{"the deadline", 0, func(n int) { configure(fmt.Sprintf("deadline: %d-01-01", 2030+n), "") }},
			{"the pass mark", 0, func(n int) { configure(fmt.Sprintf("pass-mark: {score: %d}", n), "") }},
			{"its authors and place", 0, func(n int) {
				configure(fmt.Sprintf("entries: {mine: {out-of-competition: true, authors: Student %d}}", n), "")
			}},
		}
		l.run()
		for n, i := range random.Perm(len(changes)) {
			changes[i].change(n)
			if l.run(); l.executor.runs["mine"] != changes[i].redone {
				t.Errorf("seed %d: a change of %s redid %d runs, want %d", seed, changes[i].what, l.executor.runs["mine"], changes[i].redone)
			}
		}
	}
}

func TestAnyOrderOfCommandsLeavesAUsableRound(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 2))
		l := newLab(t, "limits: {time: 1s}", right)
		event, revealed, tooLate, history := l.event(), false, false, ""
		// inTime has the entries that were handed in before the reveal.
		var inTime []string
		commands := map[string]func() error{
			"seal": func() error { _, err := Seal(t.Context(), event, l.options(event)); return err },
			"run":  func() error { _, err := Run(t.Context(), event, l.options(event)); return err },
			"reveal": func() error {
				err := Reveal(event, nil)
				revealed = revealed || err == nil
				return err
			},
			"submit": func() error {
				name := fmt.Sprint("entry-", len(history))
				if tooLate = revealed; !revealed {
					inTime = append(inTime, name)
				}
				_, err := submission.Add(event.Contests[0], submission.Submission{Owner: name, At: time.Now()}, store.Tree{{Path: "a.sh"}})
				return err
			},
		}
		names := slices.Sorted(maps.Keys(commands))
		for range 8 {
			name := names[random.IntN(len(names))]
			history += " " + name
			// Only a seal or a reveal may be refused, and a run with an entry that came after the reveal.
			mayRefuse := name == "seal" || name == "reveal" || name == "run" && tooLate
			if err := commands[name](); err != nil && (!mayRefuse || !errors.As(err, new(*text.Error))) {
				t.Fatalf("%s: %v", history, err)
			}
		}
		if !revealed {
			if err := cmp.Or(commands["run"](), commands["reveal"]()); err != nil {
				t.Fatalf("%s, then run and reveal: %v", history, err)
			}
		}
		// The revealed round can be judged again once the next has been named.
		l.configure("limits: {time: 1s}", "round: next")
		again, err := l.event().ForRound(event.Round)
		if err == nil && len(inTime) > 0 {
			_, err = Run(t.Context(), again, l.options(again))
		}
		if err != nil {
			t.Fatalf("%s, then run again: %v", history, err)
		}
		stored, err := round.Load(event, event.Round)
		if err != nil || stored.State() != round.IsRevealed {
			t.Fatalf("%s: %v", history, err)
		}
		var judged []string
		for _, entry := range stored.Contests[0].Entries {
			judged = append(judged, entry.Name)
		}
		if !slices.Equal(slices.Sorted(slices.Values(judged)), slices.Sorted(slices.Values(inTime))) {
			t.Errorf("%s: the round has %v, and %v came before the reveal", history, judged, inTime)
		}
	}
}

func TestStandingsAreThoseOfAMoment(t *testing.T) {
	l := newLab(t, "limits: {time: 1s}, deadline: 2020-01-04", right)
	event := l.event()
	day := func(n int) time.Time { return time.Date(2020, 1, n, 12, 0, 0, 0, time.UTC) }
	evaluation := func(owner string, at time.Time, score float64) round.Evaluation {
		return round.Evaluation{
			Entry:  round.Entry{Name: owner, Submission: submission.Submission{Owner: owner, At: at}},
			Result: rank.Entry{Standing: results.Standing{Entry: owner, Status: results.Ranked}, Attempts: []rank.Attempt{{Runs: []results.Run{{Verdict: results.OK, Score: score}}}}},
		}
	}
	all := []round.Evaluation{evaluation("a", day(3), 3), evaluation("a", day(1), 1), evaluation("b", day(2), 2), evaluation("b", day(5), 5)}
	settings := *event.Contests[0]
	settings.Scoring = nil
	contest, before := newContest(&settings, game.Spec{}, []game.Level{{}}), store.HashOf(all)
	for asOf, want := range map[time.Time]string{day(1): "a=1", day(2): "b=2 a=1", day(3): "a=3 b=2", {}: "a=3 b=2"} {
		var got []string
		for _, standing := range Standings(contest, all, nil, asOf).Results.Standings {
			got = append(got, fmt.Sprint(standing.Entry, "=", standing.Score))
		}
		if strings.Join(got, " ") != want || store.HashOf(all) != before {
			t.Errorf("as of %v: got %v, want %s", asOf, got, want)
		}
	}
}

func TestOtherCommandsWorkWhileARoundIsJudged(t *testing.T) {
	var during func()
	l := newLab(t, "limits: {time: 1s}", func(entry, level string, mode job.Mode) game.RunResult {
		during()
		return right(entry, level, mode)
	})
	event := l.event()
	l.put("submissions/c/first.sh", "#!/bin/sh")
	l.put("mail/second.sh", "#!/bin/sh")
	during = func() {}
	l.run()
	l.put("submissions/c/first.sh", "#!/bin/sh\n:")
	during = sync.OnceFunc(func() {
		_, err := submission.Submit(event.Contests[0], []submission.Upload{{Path: filepath.Join(l.dir, "mail"), Name: "second"}}, time.Now(), human.Silent)
		_, loadErr := round.Load(event, event.Round)
		if err = cmp.Or(err, loadErr); err != nil {
			t.Error(err)
		}
		if _, err := Run(t.Context(), event, Options{Meter: human.Silent}); err == nil || !strings.Contains(err.Error(), "another podium") {
			t.Errorf("a second judge of the round: %v", err)
		}
	})
	if during, after := l.run(), l.run(); len(during) != 1 || len(after) != 2 {
		t.Errorf("the round had %d entries, and then %d", len(during), len(after))
	}
}
