package game

import (
	"context"
	"slices"
)

// A Drawer is a game whose runs can be shown.
type Drawer interface {
	// Draw shows a run. It quotes no text that the entry wrote.
	Draw(ctx context.Context, level Level, result RunResult) (Scene, error)
}

// A Scene is a picture, or an animation of one run. A game plays the run through its
// rules and writes down what is to be seen; the page that shows it knows shapes and
// numbers, and no rule of any game.
//
// All that changes is a row of integers, the slots: one for each gauge, then
// five for each sprite. A frame is the differences that it makes to them, so a
// page can go backwards as cheaply as forwards.
type Scene struct {
	// Layers never change, and are best kept the same for all runs on a level.
	Layers []Layer `json:"layers,omitempty"`
	// Sprites are drawn over the layers, in order.
	Sprites []Sprite `json:"sprites,omitempty"`
	Gauges  []Gauge  `json:"gauges,omitempty"`
	// Frames holds for each frame the number of slots that it changes, then for
	// each of them its index and the difference.
	Frames []int `json:"frames,omitempty"`
	// Unit says what a frame is, such as "move".
	Unit string `json:"unit,omitempty"`
	// Legend says what the shapes stand for.
	Legend string `json:"legend,omitempty"`
	// Images are finished pictures. A scene that has some needs no layer.
	Images []Image `json:"images,omitempty"`
	// Notes stand beside the picture.
	Notes []Note `json:"notes,omitempty"`
	// Numbered puts numbers beside the rows and columns, for notes that name places.
	Numbered bool `json:"numbered,omitempty"`
}

// An Image is a [Picture] as a data URL. It is never a file of its own, since an
// SVG that is opened as a page could run scripts on the host that serves it.
type Image struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

// DrawRun returns what anyone who may see a level may see of a run on it: the game's
// drawing, and the pictures that are for entrants. It returns nil if there is neither.
// The level's data is asked for only if the game draws.
func DrawRun(ctx context.Context, g Game, load func() (Level, error), result RunResult) (*Scene, error) {
	var scene Scene
	drawer, draws := g.(Drawer)
	if draws {
		level, err := load()
		if err != nil {
			return nil, err
		}
		// What the entry printed beside its answer is not for others.
		result.Message, result.Log = "", nil
		if scene, err = drawer.Draw(ctx, level, result); err != nil {
			return nil, err
		}
	}
	for _, picture := range result.Pictures() {
		if picture.ForEntrant {
			scene.Images = append(scene.Images, Image{picture.Name, picture.DataURL()})
		}
	}
	if !draws && len(scene.Images) == 0 {
		return nil, nil
	}
	return &scene, nil
}

// A Layer is a rectangle of cells, such as a floor. x grows to the right, y downwards.
type Layer struct {
	Name   string  `json:"name,omitempty"`
	X      int     `json:"x"`
	Y      int     `json:"y"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Shapes []Shape `json:"shapes,omitempty"`
}

// Equal reports whether two layers look the same.
func (l Layer) Equal(m Layer) bool {
	return l.Name == m.Name && l.X == m.X && l.Y == m.Y && l.Width == m.Width && l.Height == m.Height && slices.Equal(l.Shapes, m.Shapes)
}

// A Shape stands on the cell X, Y. A line ends DX, DY from there.
type Shape struct {
	Kind  ShapeKind `json:"kind"`
	Color Color     `json:"color"`
	X     int       `json:"x"`
	Y     int       `json:"y"`
	DX    int       `json:"dx,omitempty"`
	DY    int       `json:"dy,omitempty"`
	Label string    `json:"label,omitempty"`
}

// A ShapeKind is the form of a shape.
type ShapeKind string

// The kinds of shapes.
const (
	Edge       ShapeKind = "edge"        // a line right or down, between the top left corners of cells
	Link       ShapeKind = "link"        // a line between the centres of cells
	DoubleLink ShapeKind = "double-link" // two of them
	Tile       ShapeKind = "tile"        // a filled cell
	Disc       ShapeKind = "disc"
	Ring       ShapeKind = "ring"
	Badge      ShapeKind = "badge" // a circle that sets off its label
	Diamond    ShapeKind = "diamond"
	House      ShapeKind = "house"
	Heap       ShapeKind = "heap"   // grows with its amount, and shows it
	Runner     ShapeKind = "runner" // looks the way that it is turned
)

// A Color is a name, for which the page chooses a colour that suits its theme.
type Color string

// The colours.
const (
	Plain  Color = "plain"
	Solid  Color = "solid" // for walls
	Red    Color = "red"
	Green  Color = "green"
	Blue   Color = "blue"
	Gold   Color = "gold"
	Violet Color = "violet"
	Orange Color = "orange"
	Fault  Color = "fault" // for what breaks a rule
)

// A Sprite is a shape that frames may change. Its fields are those before the first frame.
type Sprite struct {
	Shape
	Layer int `json:"layer,omitempty"`
	// Turn counts quarter turns clockwise from up.
	Turn int `json:"turn,omitempty"`
	// Amount is the size of a heap. Any sprite is unseen while it is 0.
	Amount int `json:"amount"`
	// Trail draws the way that the sprite has come, as far as it went along rows
	// and columns of one layer. The view follows the first sprite with a trail.
	Trail bool `json:"trail,omitempty"`
	// Stride is the most cells that it goes in a frame; further is a jump, which
	// leaves no trail. With 0 it never jumps.
	Stride int `json:"stride,omitempty"`
}

// A Gauge is a figure beside the picture.
type Gauge struct {
	Name  string `json:"name"`
	Value int    `json:"value"`
	// Full is the value that fills the gauge's bar, or 0 for no bar.
	Full int `json:"full,omitempty"`
}

// A Note is a sentence about the run.
type Note struct {
	Text  string `json:"text"`
	Fault bool   `json:"fault,omitempty"`
	// Cells are the place that it speaks of, which a click on it shows.
	Cells []Cell `json:"cells,omitempty"`
}

// A Cell is a place on the first layer.
type Cell struct {
	X int `json:"x"`
	Y int `json:"y"`
}
