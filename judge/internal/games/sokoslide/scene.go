package sokoslide

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/sokoslide"
)

// targetLetters and pieceColors are in the order of [sokoslide.Level.Positions].
const targetLetters = "RGB"

var pieceColors = [...]game.Color{game.Red, game.Green, game.Blue}

// Draw implements [game.Drawer] with the reference's shortest solution, since
// an entry gives only the number of its moves.
func (*Game) Draw(ctx context.Context, level game.Level, result game.RunResult) (game.Scene, error) {
	grid, err := gridOf(level)
	if err != nil {
		return game.Scene{}, err
	}
	moves, err := sokoslide.Solve(ctx, grid)
	if err != nil {
		return game.Scene{}, err
	}
	start := game.Scene{
		Layers: []game.Layer{iceLayer(grid)},
		Unit:   "move",
		Legend: "Each disc slides until something stops it, and must come to rest in the ring of its colour.",
		Notes:  sceneNotes(result, len(moves)),
	}
	positions := grid.Positions(moves)
	for piece, at := range positions[0] {
		disc := game.Shape{Kind: game.Disc, Color: pieceColors[piece], X: at[1], Y: at[0], Label: targetLetters[piece : piece+1]}
		start.Sprites = append(start.Sprites, game.Sprite{Shape: disc, Amount: 1, Trail: true})
	}
	animation := game.NewAnimation(start)
	for _, position := range positions[1:] {
		for piece, at := range position {
			animation.Move(piece, 0, at[1], at[0])
		}
		animation.Frame()
	}
	return animation.Scene(), nil
}

func sceneNotes(result game.RunResult, shortest int) []game.Note {
	solution := game.Note{Text: fmt.Sprintf("A shortest solution, in %d moves. An entry gives only that number; these moves are the reference's.", shortest)}
	if result.Verdict != results.WrongAnswer {
		return []game.Note{solution}
	}
	answer := "a number out of range"
	if moves, err := strconv.Atoi(string(result.Transcript)); err == nil {
		answer = strconv.Itoa(moves)
	}
	return []game.Note{{Text: fmt.Sprintf("Wrong: answered %s, the shortest is %d.", answer, shortest), Fault: true}, solution}
}

// iceLayer draws the walls and the targets.
func iceLayer(grid sokoslide.Level) game.Layer {
	layer := game.Layer{Width: sokoslide.Size, Height: sokoslide.Size}
	for y, row := range grid {
		for x, cell := range row {
			if piece := strings.IndexByte(targetLetters, cell); piece >= 0 {
				layer.Shapes = append(layer.Shapes, game.Shape{Kind: game.Ring, Color: pieceColors[piece], X: x, Y: y, Label: string(cell)})
			} else if cell == '#' {
				layer.Shapes = append(layer.Shapes, game.Shape{Kind: game.Tile, Color: game.Solid, X: x, Y: y})
			}
		}
	}
	return layer
}
