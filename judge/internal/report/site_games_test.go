package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	hamstergame "github.com/podium/podium/judge/internal/games/hamster"
	hashigame "github.com/podium/podium/judge/internal/games/hashi"
	sokoslidegame "github.com/podium/podium/judge/internal/games/sokoslide"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

// A played is a round whose runs went through the rules of the real games. Each
// of its contests has one level, named "level".
type played struct {
	round  results.Round
	scenes map[[2]string]*game.Scene
	// answers holds the reference's, by contest.
	answers map[string]string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type attempt struct{ entry, transcript string }

func (p *played) add(tb testing.TB, name string, g game.Game, level game.Level, attempts ...attempt) {
	level.Answer = must(g.Solve(tb.Context(), level))
	contest := results.Contest{Name: name, Ranking: g.Rules().Ranking, Levels: []results.Level{{Name: "level"}}}
	if p.scenes == nil {
		p.scenes, p.answers = map[[2]string]*game.Scene{}, map[string]string{}
	}
	p.answers[name] = level.Answer.Text
	for i, a := range attempts {
		result := must(g.Recheck(level, game.RunResult{Verdict: results.OK, Transcript: []byte(a.transcript)}))
		p.scenes[[2]string{name, a.entry}] = new(must(g.(game.Drawer).Draw(tb.Context(), level, result)))
		contest.Standings = append(contest.Standings, results.Standing{
			Rank: i + 1, Entry: a.entry, Status: results.Ranked, Score: result.Score,
			Runs: []results.Run{{Level: "level", Verdict: result.Verdict, Score: result.Score, Seconds: 0.01}},
		})
	}
	p.round.Contests = append(p.round.Contests, contest)
}

func (p *played) replay(contest, entry, _ string) (*game.Scene, error) {
	return p.scenes[[2]string{contest, entry}], nil
}

func playAllGames(tb testing.TB) *played {
	var p played
	hamsters, maze := hamstergame.New(), must(hamster.Generate(tb.Context(), 3, hamster.Options{Width: 14, Height: 9, Floors: 2}))
	level := game.Level{Data: maze.Format()}
	mapped := must(hamsters.Rules().Reference(tb.Context(), level))
	p.add(tb, "hamster", hamsters, level, attempt{"mapper", string(mapped.Transcript)}, attempt{"Wanderer/1", wander(maze, 150)})

	puzzle := game.Level{Data: []byte("# 50:50 (xy)\n40,40,2\n40,42,1\n42,40,3\n44,40,3\n44,42,1\n")}
	p.add(tb, "hashi", hashigame.New(), puzzle, attempt{"careless", "40,40,44,40\n40,40,40,42\n42,40,44,40\n42,40,44,40\n44,42,42,42\n"})

	slides := sokoslidegame.New()
	p.add(tb, "sokoslide", slides, must(slides.Samples())[0], attempt{"guesser", "3"})

	drawn := game.RunResult{Feedback: map[string][]byte{
		"teamimage.svg":  []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80"><script>top.acted = true</script></svg>`),
		"judgeimage.svg": []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`),
	}}
	p.scenes[[2]string{"task", "painter"}] = must(game.DrawRun(tb.Context(), struct{ game.Game }{}, nil, drawn))
	p.round.Contests = append(p.round.Contests, results.Contest{Name: "task", Levels: []results.Level{{Name: "level"}}, Standings: []results.Standing{
		{Rank: 1, Entry: "painter", Status: results.Ranked, Runs: []results.Run{{Level: "level", Verdict: results.OK}}},
	}})
	return &p
}

// wander returns the transcript of a hamster that always goes to the
// neighbour that it has seen least, and eats when it is hungry.
func wander(maze *hamster.Maze, steps int) string {
	var moves strings.Builder
	run, visits := hamster.NewRun(maze), map[hamster.Place]int{}
	do := func(action hamster.Action, size int, spelled string) {
		if !run.Starved() {
			run.Do(hamster.Command{Action: action, Size: size, Count: 1})
			moves.WriteString(spelled)
		}
	}
	for run.Steps() < steps && !run.Starved() {
		state := run.State()
		visits[state.Place]++
		for i, grains := range state.Field {
			if grains > 0 && state.Energy < hamster.MaxEnergy*3/4 {
				do(hamster.Take, i+1, fmt.Sprintf("t%d1", i+1))
				do(hamster.Eat, i+1, fmt.Sprintf("e%d1", i+1))
			}
		}
		turns, least := 0, steps+1
		for quarters := range 4 {
			way := state.Heading.Turn(quarters)
			if seen := visits[state.Place.Next(way)]; !maze.Wall(state.Place, way) && seen < least {
				turns, least = quarters, seen
			}
		}
		for range turns {
			do(hamster.Right, 0, "R")
		}
		do(hamster.Forward, 0, "F")
	}
	return "hamster transcript 1\n" + moves.String() + "\nend\n"
}

// playLongRun has one run of so many steps in a maze of 1000x20 fields.
func playLongRun(tb testing.TB, steps int) *played {
	var p played
	maze := must(hamster.Generate(tb.Context(), 1, hamster.Options{Width: 1000, Height: 20, Floors: 1, Corn: 12}))
	p.add(tb, "hamster", hamstergame.New(), game.Level{Data: maze.Format()}, attempt{"wanderer", wander(maze, steps)})
	return &p
}
