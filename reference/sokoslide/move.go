package sokoslide

import "errors"

// ErrUnsolvable is a solver's word that no moves bring the pieces to their targets.
var ErrUnsolvable = errors.New("unsolvable")

// A Direction is the way in which a piece is pushed.
type Direction uint8

// The directions.
const (
	Left Direction = iota
	Right
	Up
	Down

	directions = 4
)

func (d Direction) String() string {
	return [directions]string{"left", "right", "up", "down"}[d]
}

func (d Direction) opposite() Direction { return d ^ 1 }

// step is what a slide adds to a cell, modulo 256.
func (d Direction) step() cell {
	return [directions]cell{cells - 1, 1, cells - Size, Size}[d]
}

// A Move is one push.
type Move struct {
	// Piece is 'r', 'g' or 'b'.
	Piece     byte
	Direction Direction
}

// String gives the piece and the direction as one word, such as "r-left".
func (m Move) String() string {
	return string(m.Piece) + "-" + m.Direction.String()
}

// push is the rule of the game: the piece slides until a wall or a piece is in its way.
func (l *Level) push(s state, piece int, d Direction) state {
	for step := d.step(); l.free(s, s[piece]+step); {
		s[piece] += step
	}
	return s
}

func (l *Level) free(s state, c cell) bool {
	return l.at(c) != wall && c != s[0] && c != s[1] && c != s[2]
}

// movesAlong names the moves between states that follow each other.
func movesAlong(path []state) []Move {
	moves := make([]Move, len(path)-1)
	for i := range moves {
		for piece, from := range path[i] {
			if to := path[i+1][piece]; to != from {
				moves[i] = Move{pieceLetters[piece], heading(from, to)}
			}
		}
	}
	return moves
}

// heading is the direction from one cell to another in its row or column.
func heading(from, to cell) Direction {
	d := Up
	if from/Size == to/Size {
		d = Left
	}
	if to > from {
		return d.opposite()
	}
	return d
}
