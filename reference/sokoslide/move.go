package sokoslide

import (
	"errors"
	"iter"
	"strings"
)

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
	// One byte for each direction: unlike a table, this folds away where d is constant.
	const steps uint32 = (cells-1)<<(8*Left) | 1<<(8*Right) | (cells-Size)<<(8*Up) | Size<<(8*Down)
	return cell(steps >> (8 * d & 31))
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

// Positions plays moves on a valid level. For the start and after each move, it
// returns the row and column of the red, green and blue piece. A move that
// names no piece changes nothing.
func (l Level) Positions(moves []Move) [][3][2]int {
	now, _ := l.ends()
	positions := append(make([][3][2]int, 0, len(moves)+1), now.positions())
	for _, move := range moves {
		if piece := strings.IndexByte(pieceLetters, move.Piece); piece >= 0 {
			now = l.push(now, piece, move.Direction)
		}
		positions = append(positions, now.positions())
	}
	return positions
}

func (s state) positions() (positions [pieces][2]int) {
	for piece, c := range s {
		positions[piece] = [2]int{int(c / Size), int(c % Size)}
	}
	return positions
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

// after yields the states that a push leads to, which may be s itself.
func (l *Level) after(s state) iter.Seq[state] {
	return func(yield func(state) bool) {
		for piece := range pieces {
			for d := range Direction(directions) {
				if !yield(l.push(s, piece, d)) {
					return
				}
			}
		}
	}
}

// before yields the states from which a move leads to s.
func (l *Level) before(s state) iter.Seq[state] {
	return func(yield func(state) bool) {
		for piece := range pieces {
			for d := range Direction(directions) {
				step := d.step()
				if l.free(s, s[piece]+step) {
					continue
				}
				for from := s; l.free(s, from[piece]-step); {
					if from[piece] -= step; !yield(from) {
						return
					}
				}
			}
		}
	}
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

// heading is the direction from one cell to another in its row or column. It has
// no branch, for the fast search's sake.
func heading(from, to cell) Direction {
	vertical := nonzero(uint64(from^to) / Size)
	rising := (uint64(from) - uint64(to)) >> 63
	return Direction(vertical)*Up + Direction(rising)*Right
}
