package sokoslide

import (
	"context"
	"fmt"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/scene"
	"github.com/podium/podium/reference/sokoslide"
)

// targetLetters and pieceInks are in the order of [sokoslide.Level.Positions].
const targetLetters = "RGB"

var pieceInks = [...]scene.Ink{scene.Red, scene.Green, scene.Blue}

// Draw implements [scene.Drawer] with the reference's shortest solution, since
// an entry gives only the number of its moves.
func (*Game) Draw(ctx context.Context, level game.Level, _ game.Outcome) (scene.Scene, error) {
	grid, err := gridOf(level)
	if err != nil {
		return scene.Scene{}, err
	}
	moves, err := sokoslide.Solve(ctx, grid)
	if err != nil {
		return scene.Scene{}, err
	}
	start := scene.Scene{
		Layers: []scene.Layer{iceLayer(grid)},
		Unit:   "move",
		Legend: "Each disc slides until something stops it, and must come to rest in the ring of its colour.",
		Notes:  []scene.Note{{Text: fmt.Sprintf("A shortest solution, in %d moves. An entry gives only that number; these moves are the reference's.", len(moves))}},
	}
	positions := grid.Positions(moves)
	for piece, at := range positions[0] {
		disc := scene.Shape{Kind: scene.Disc, Ink: pieceInks[piece], X: at[1], Y: at[0], Label: targetLetters[piece : piece+1]}
		start.Sprites = append(start.Sprites, scene.Sprite{Shape: disc, Amount: 1, Trail: true})
	}
	film := scene.Record(start)
	for _, position := range positions[1:] {
		for piece, at := range position {
			film.Move(piece, 0, at[1], at[0])
		}
		film.Frame()
	}
	return film.Scene(), nil
}

// iceLayer draws the walls and the targets.
func iceLayer(grid sokoslide.Level) scene.Layer {
	layer := scene.Layer{Width: sokoslide.Size, Height: sokoslide.Size}
	for y, row := range grid {
		for x, cell := range row {
			if piece := strings.IndexByte(targetLetters, cell); piece >= 0 {
				layer.Shapes = append(layer.Shapes, scene.Shape{Kind: scene.Ring, Ink: pieceInks[piece], X: x, Y: y, Label: string(cell)})
			} else if cell == '#' {
				layer.Shapes = append(layer.Shapes, scene.Shape{Kind: scene.Tile, Ink: scene.Solid, X: x, Y: y})
			}
		}
	}
	return layer
}
