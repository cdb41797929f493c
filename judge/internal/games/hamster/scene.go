package hamster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hamster"
)

// Draw implements [game.Drawer], with a frame for each command that changes
// something. The score leaves out the penalty until the run has ended.
func (*Game) Draw(ctx context.Context, level game.Level, result game.RunResult) (game.Scene, error) {
	maze, err := mazeOf(level)
	if err != nil {
		return game.Scene{}, err
	}
	start, heaps := openingScene(maze, result.Transcript)
	runner := len(start.Sprites) - 1
	animation, run := game.NewAnimation(start), hamster.NewRun(maze)
	err = replayIfAny(run, result.Transcript, func(hamster.Command) {
		state, score := run.State(), run.Score(false)
		score.Penalty = 0
		animation.Move(runner, state.Place.Floor, state.Place.X, state.Place.Y)
		animation.Turn(runner, int(state.Heading))
		if heap, found := heaps[state.Place]; found {
			animation.SetAmount(heap, state.Field.Total())
		}
		animation.Gauges(score.Points(), score.Corn, state.Cheeks.Total(), state.Energy, score.Steps, score.Collisions)
		animation.Frame()
	})
	var notes []game.Note
	switch score := run.Score(Faulted(result.Verdict)); {
	case errors.Is(err, game.ErrUnprovable):
		notes = []game.Note{{Text: "The run was too long to be kept whole; this is its beginning."}}
	case err != nil:
		return game.Scene{}, err
	case score.Penalty > 0:
		animation.Gauges(score.Points())
		notes = []game.Note{{Text: fmt.Sprintf("The verdict %s costs %d points, in the last frame.", result.Verdict, score.Penalty), Fault: true}}
	}
	shown := animation.Scene()
	shown.Notes = append(shown.Notes, notes...)
	return shown, ctx.Err()
}

// replayIfAny is [replay] for a run that may have no transcript, as when the entry never started.
func replayIfAny(run *hamster.Run, transcript []byte, done func(hamster.Command)) error {
	if len(transcript) == 0 {
		return nil
	}
	return replay(run, transcript, done)
}

// openingScene has a heap on each field that ever holds corn, and the hamster as
// its last sprite. It returns the index of each field's heap.
func openingScene(maze *hamster.Maze, transcript []byte) (game.Scene, map[hamster.Place]int) {
	opening := hamster.NewRun(maze).Score(false)
	start := game.Scene{Unit: "action", Layers: floorLayers(maze), Gauges: []game.Gauge{
		{Name: "Score", Value: opening.Points()},
		{Name: "At home", Value: opening.Corn},
		{Name: "Cheeks", Full: hamster.CheekCapacity},
		{Name: "Energy", Value: hamster.StartEnergy, Full: hamster.MaxEnergy},
		{Name: "Steps"},
		{Name: "Collisions"},
	}}
	start.Legend = "The green house is home. Gold is corn, with its total size. Diamonds of one number are a pair of beamers."
	heaps := map[hamster.Place]int{}
	addHeap := func(p hamster.Place) {
		if _, found := heaps[p]; !found {
			heaps[p] = len(start.Sprites)
			start.Sprites = append(start.Sprites, game.Sprite{Shape: shapeAt(p, game.Heap, game.Gold), Layer: p.Floor, Amount: maze.Corn[p].Total()})
		}
	}
	for _, p := range inFileOrder(maze.Corn) {
		addHeap(p)
	}
	run := hamster.NewRun(maze)
	// The caller plays the transcript too, and meets any error there.
	_ = replayIfAny(run, transcript, func(c hamster.Command) {
		if c.Action == hamster.Drop {
			addHeap(run.State().Place)
		}
	})
	start.Sprites = append(start.Sprites, game.Sprite{
		Shape: shapeAt(maze.Home, game.Runner, game.Orange), Layer: maze.Home.Floor, Turn: int(maze.Heading), Amount: 1, Trail: true, Stride: 1,
	})
	return start, heaps
}

// floorLayers draws the walls, the home, and each pair of beamers with a label of its own.
func floorLayers(maze *hamster.Maze) []game.Layer {
	layers := make([]game.Layer, len(maze.Floors))
	for i, floor := range maze.Floors {
		width, height := floor.Size()
		layers[i] = game.Layer{Name: fmt.Sprint("floor ", i), X: floor.X, Y: floor.Y, Width: width, Height: height, Shapes: wallEdges(floor)}
	}
	put := func(p hamster.Place, kind game.ShapeKind, color game.Color, label string) {
		shape := shapeAt(p, kind, color)
		shape.Label = label
		layers[p.Floor].Shapes = append(layers[p.Floor].Shapes, shape)
	}
	put(maze.Home, game.House, game.Green, "")
	pairs := 0
	for _, p := range inFileOrder(maze.Beamers) {
		if partner := maze.Beamers[p]; byFileOrder(p, partner) < 0 {
			pairs++
			put(p, game.Diamond, game.Violet, strconv.Itoa(pairs))
			put(partner, game.Diamond, game.Violet, strconv.Itoa(pairs))
		}
	}
	return layers
}

// wallEdges returns one edge for each straight stretch of wall.
func wallEdges(floor *hamster.Floor) []game.Shape {
	width, height := floor.Size()
	var edges []game.Shape
	add := func(x, y, dx, dy int) {
		if n := len(edges) - 1; n >= 0 && edges[n].X+edges[n].DX == x && edges[n].Y+edges[n].DY == y && (edges[n].DX == 0) == (dx == 0) {
			edges[n].DX, edges[n].DY = edges[n].DX+dx, edges[n].DY+dy
		} else {
			edges = append(edges, game.Shape{Kind: game.Edge, Color: game.Solid, X: x, Y: y, DX: dx, DY: dy})
		}
	}
	for y := floor.Y; y <= floor.Y+height; y++ {
		for x := floor.X; x < floor.X+width; x++ {
			if !floor.Contains(x, y) || floor.Wall(x, y, hamster.North) {
				add(x, y, 1, 0)
			}
		}
	}
	for x := floor.X; x <= floor.X+width; x++ {
		for y := floor.Y; y < floor.Y+height; y++ {
			if !floor.Contains(x, y) || floor.Wall(x, y, hamster.West) {
				add(x, y, 0, 1)
			}
		}
	}
	return edges
}

func shapeAt(p hamster.Place, kind game.ShapeKind, color game.Color) game.Shape {
	return game.Shape{Kind: kind, Color: color, X: p.X, Y: p.Y}
}

func inFileOrder[V any](byPlace map[hamster.Place]V) []hamster.Place {
	return slices.SortedFunc(maps.Keys(byPlace), byFileOrder)
}

func byFileOrder(p, q hamster.Place) int {
	return cmp.Or(p.Floor-q.Floor, p.Y-q.Y, p.X-q.X)
}
