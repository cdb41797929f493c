package hamster

import (
	"context"
	"fmt"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hamster"
)

// How much of a run and of its floor an explanation shows.
const (
	shownMoves                = 10
	trailLength               = 40
	windowWidth, windowHeight = 19, 11 // fields: 77 columns
)

// A move is a command that was given some times in a row, with the state after the last.
type move struct {
	command hamster.Command
	number  int // of the last, from 1
	times   int
	state   hamster.State
}

// A history holds the end of a run.
type history struct {
	moves []move
	trail []hamster.Place
}

func (h *history) add(command hamster.Command, state hamster.State) {
	next := move{command, 1, 1, state}
	if len(h.moves) > 0 {
		last := h.moves[len(h.moves)-1]
		next.number += last.number
		if last.command == command && last.state.Result == state.Result {
			next.times += last.times
			h.moves = h.moves[:len(h.moves)-1]
		}
	}
	h.moves = keepLast(append(h.moves, next), shownMoves)
	if h.trail[len(h.trail)-1] != state.Place {
		h.trail = keepLast(append(h.trail, state.Place), trailLength)
	}
}

func keepLast[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

// Explain implements [game.Game].
func (*Game) Explain(_ context.Context, level game.Level, outcome game.RunResult) string {
	maze, err := mazeOf(level)
	if err != nil {
		return fmt.Sprintf("The maze cannot be shown: %v\n", err)
	}
	run, past := hamster.NewRun(maze), history{trail: []hamster.Place{maze.Home}}
	err = replay(run, outcome.Transcript, func(c hamster.Command) { past.add(c, run.State()) })

	var out strings.Builder
	if err != nil {
		fmt.Fprintf(&out, "This shows the run only as far as it was kept: %v.\n", err)
	}
	drawSurroundings(&out, maze, run, past.trail)
	state := run.State()
	fmt.Fprintf(&out, "\nIt ended at %s with %d energy and corn of size %d in its cheeks.\n",
		formatPlace(state.Place), state.Energy, state.Cheeks.Total())
	if steps, _ := maze.Distances().To(state.Place); steps > 0 {
		fmt.Fprintf(&out, "Home is at %s; the shortest way there has the length %d.\n", formatPlace(maze.Home), steps)
	}
	listMoves(&out, past.moves)
	return out.String()
}

func listMoves(out *strings.Builder, moves []move) {
	if len(moves) == 0 {
		out.WriteString("No command of it was carried out.\n")
		return
	}
	const row = "%9v  %-18v %-6v %5v %6v %6v  %-7v %6v\n"
	out.WriteString("Its last moves:\n")
	fmt.Fprintf(out, row, "number", "command", "result", "floor", "x", "y", "heading", "energy")
	for _, m := range moves {
		command, s := m.command.String(), m.state
		if m.times > 1 {
			command += fmt.Sprintf(" (%dx)", m.times)
		}
		fmt.Fprintf(out, row, m.number, command, s.Result, s.Place.Floor, s.Place.X, s.Place.Y, s.Heading, s.Energy)
	}
}

// drawSurroundings draws the hamster's floor, or as much around it as fits a terminal.
func drawSurroundings(out *strings.Builder, maze *hamster.Maze, run *hamster.Run, trail []hamster.Place) {
	state := run.State()
	at, floor := state.Place, maze.Floors[state.Place.Floor]
	width, height := floor.Size()
	left, right := window(at.X, floor.X, width, windowWidth)
	top, bottom := window(at.Y, floor.Y, height, windowHeight)
	marks := map[hamster.Place]byte{}
	for _, p := range trail {
		marks[p] = '.'
	}
	marks[at] = "^>v<"[state.Heading]

	fmt.Fprintf(out, "Floor %d, x %d..%d, y %d..%d (%c hamster, . its trail, H home, B beamer, * corn):\n",
		at.Floor, left, right, top, bottom, marks[at])
	posts := func(y int, side hamster.Heading) {
		for x := left; x <= right; x++ {
			out.WriteString(pick(floor.Wall(x, y, side), "+---", "+   "))
		}
		out.WriteString("+\n")
	}
	for y := top; y <= bottom; y++ {
		posts(y, hamster.North)
		row := ""
		for x := left; x <= right; x++ {
			p := hamster.Place{Floor: at.Floor, X: x, Y: y}
			_, beamer := maze.Beamers[p]
			row += pick(floor.Wall(x, y, hamster.West), "|", " ") + pick(p == maze.Home, "H", pick(beamer, "B", " ")) +
				string(max(marks[p], ' ')) + pick(run.Corn(p).Total() > 0, "*", " ")
		}
		out.WriteString(strings.TrimRight(row+pick(floor.Wall(right, y, hamster.East), "|", ""), " ") + "\n")
	}
	posts(bottom, hamster.South)
}

// window returns at most `most` coordinates around at, out of `length` that start at `first`.
func window(at, first, length, most int) (from, to int) {
	shown := min(length, most)
	from = min(max(at-shown/2, first), first+length-shown)
	return from, from + shown - 1
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
