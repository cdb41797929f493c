package hamster

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

func TestDrawEndsWhereTheRulesDo(t *testing.T) {
	for seed := range uint64(40) {
		maze, err := hamster.Generate(t.Context(), seed, hamster.Options{Width: 6, Height: 5, Corn: 40})
		if err != nil {
			t.Fatal(err)
		}
		run, record, random := hamster.NewRun(maze), newRecorder(), rand.New(rand.NewPCG(seed, 0))
		for i := uint64(0); i < seed*50 && !run.Starved(); i++ {
			command := hamster.Command{Action: hamster.Forward + hamster.Action(random.IntN(int(hamster.Eat)))}
			if command.Action.MovesGrains() {
				command.Size, command.Count = 1+random.IntN(hamster.MaxGrain), 2
			}
			record.add(command)
			run.Do(command)
		}
		verdict := []results.Verdict{results.OK, results.Crash}[seed%2]
		outcome, level := scored(game.RunResult{Verdict: verdict, Transcript: record.finish()}, run), game.Level{Data: maze.Format()}

		shown, err := New().(game.Drawer).Draw(t.Context(), level, outcome)
		if err != nil {
			t.Fatal(err)
		}
		if again, _ := New().(game.Drawer).Draw(t.Context(), level, outcome); !reflect.DeepEqual(shown, again) {
			t.Errorf("seed %d: two drawings of one run differ", seed)
		}
		checkLastFrame(t, shown.Last(), run, outcome)
	}
}

func checkLastFrame(t *testing.T, last game.Scene, run *hamster.Run, outcome game.RunResult) {
	t.Helper()
	if score := last.Gauges[0]; score.Name != "Score" || float64(score.Value) != outcome.Score {
		t.Errorf("the last frame has %+v, the run %v points (%s)", score, outcome.Score, outcome.Verdict)
	}
	for _, sprite := range last.Sprites {
		place, state := hamster.Place{Floor: sprite.Layer, X: sprite.X, Y: sprite.Y}, run.State()
		if sprite.Kind == game.Heap && sprite.Amount != run.Corn(place).Total() {
			t.Errorf("the heap at %v shows %d, want %d", place, sprite.Amount, run.Corn(place).Total())
		}
		if sprite.Kind == game.Runner && (place != state.Place || sprite.Turn != int(state.Heading)) {
			t.Errorf("the hamster is shown as %+v, want %v facing %v", sprite, state.Place, state.Heading)
		}
	}
}

func TestDrawHasAnEdgeForEachStretchOfWall(t *testing.T) {
	floor := hamster.NewFloor(-1, 5, 3, 2)
	floor.SetWall(0, 5, hamster.South, true)
	floor.SetWall(0, 6, hamster.East, true)
	var got [][4]int
	for _, edge := range wallEdges(floor) {
		got = append(got, [4]int{edge.X, edge.Y, edge.DX, edge.DY})
	}
	want := [][4]int{{-1, 5, 3, 0}, {0, 6, 1, 0}, {-1, 7, 3, 0}, {-1, 5, 0, 2}, {1, 6, 0, 1}, {2, 5, 0, 2}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("edges %v, want %v", got, want)
	}
}

func TestDrawTakesWhatThereIsOfATranscript(t *testing.T) {
	level := game.Level{Data: []byte("maze 1\nfloor 0 0\n+---+---+\n|       |\n+---+---+\nhome 0 0 0 E\n")}
	for transcript, score := range map[string]int{"": -5000, transcriptHeader + "\nF\n" + cutMark + "\n": -1} {
		shown, err := New().(game.Drawer).Draw(t.Context(), level, game.RunResult{Verdict: results.Crash, Transcript: []byte(transcript)})
		if err != nil || len(shown.Notes) != 1 || shown.Last().Gauges[0].Value != score {
			t.Errorf("%q: got %+v, %v; want a note and %d points", transcript, shown.Last(), err, score)
		}
	}
	if _, err := New().(game.Drawer).Draw(t.Context(), level, game.RunResult{Transcript: []byte("damaged")}); err == nil {
		t.Error("a damaged transcript was drawn")
	}
}
