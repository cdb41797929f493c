// The wall follower keeps its left paw on the wall, and needs no map. It gathers
// the corn that it passes, and with full cheeks walks back along its own trail.
//
// It is a program that speaks the text protocol: it prints a command, and reads
// the state that follows.
package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// The rules' numbers.
const (
	wall          = 2
	largestGrain  = 7
	cheeks        = 20
	pointsPerSize = 30
)

const (
	// moveEnergy is the most that turning round and taking a step can cost.
	moveEnergy = 6
	// appetite is the energy, beyond that for the way home, below which it eats.
	appetite = 600
	// fullEnough is the load with which it turns home.
	fullEnough = 16
	// farthest is the length of the trail at which a load no longer pays well.
	farthest = pointsPerSize * cheeks / 4
)

// The columns of a state line.
const (
	xColumn       = 2
	yColumn       = 3
	headingColumn = 4
	energyColumn  = 5
	aheadColumn   = 6
	fieldColumns  = 7  // plus the size
	cheekColumns  = 14 // plus the size
)

type spot struct{ x, y int }

type pose struct {
	spot
	heading int
}

type hamster struct {
	in    *bufio.Scanner
	state []string
	// trail leads from home to here, without loops.
	trail []spot
}

func main() {
	h := &hamster{in: bufio.NewScanner(os.Stdin)}
	h.listen()
	h.trail = []spot{h.pose().spot}
	// To be in the same pose twice is to have gone once around.
	for been := map[pose]bool{}; !been[h.pose()] && len(h.trail) < farthest && h.eatUpTo(len(h.trail)*moveEnergy+4*moveEnergy); {
		been[h.pose()] = true
		h.followWall()
		h.gather()
		for h.total(cheekColumns) >= fullEnough && h.deliver() {
			h.gather()
		}
	}
	h.goHome()
	fmt.Println("stop")
}

func (h *hamster) followWall() {
	h.do("left")
	for range 4 {
		if h.number(aheadColumn) != wall {
			h.do("forward")
			here := h.pose().spot
			if i := slices.Index(h.trail, here); i >= 0 {
				h.trail = h.trail[:i]
			}
			h.trail = append(h.trail, here)
			return
		}
		h.do("right")
	}
}

func (h *hamster) gather() {
	if len(h.trail) == 1 {
		h.dropAll()
		return
	}
	h.eatUpTo(len(h.trail)*moveEnergy + appetite)
	for size := largestGrain; size >= 1; size-- {
		if h.number(fieldColumns+size) > 0 {
			h.do("take", size, cheeks)
		}
	}
}

// deliver carries the load home and comes back, if the energy allows it.
func (h *hamster) deliver() bool {
	trip := (3*len(h.trail) + 2) * moveEnergy // home, back, and home once more
	if !h.eatUpTo(trip) {
		return false
	}
	heading := h.pose().heading
	h.goHome()
	h.walk(h.trail[1:], heading)
	return true
}

func (h *hamster) goHome() {
	back := slices.Clone(h.trail)
	slices.Reverse(back)
	h.walk(back[1:], h.pose().heading)
	h.dropAll()
}

func (h *hamster) dropAll() {
	for size := 1; size <= largestGrain; size++ {
		if h.number(cheekColumns+size) > 0 {
			h.do("drop", size, cheeks)
		}
	}
}

// eatUpTo eats from the cheeks and the field, and reports whether that was enough.
func (h *hamster) eatUpTo(energy int) bool {
	for size := 1; size <= largestGrain; size++ {
		for h.number(energyColumn) < energy && h.number(cheekColumns+size) > 0 {
			h.do("eat", size, 1)
		}
	}
	for size := 1; size <= largestGrain; size++ {
		for h.number(energyColumn) < energy && h.number(fieldColumns+size) > 0 {
			h.do("take", size, 1)
			h.do("eat", size, 1)
		}
	}
	return h.number(energyColumn) >= energy
}

// walk follows known fields and then faces a heading. Nothing on the way needs a
// look, so it sends all commands ahead and reads their states afterwards.
func (h *hamster) walk(way []spot, heading int) {
	var commands []string
	at := h.pose()
	face := func(heading int) {
		commands = append(commands, [][]string{{}, {"right"}, {"right", "right"}, {"left"}}[(heading-at.heading+4)%4]...)
		at.heading = heading
	}
	for _, next := range way {
		face(slices.Index([]spot{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}, spot{next.x - at.x, next.y - at.y}))
		commands, at.spot = append(commands, "forward"), next
	}
	face(heading)
	fmt.Println(strings.Join(commands, "\n"))
	for range commands {
		h.listen()
	}
}

func (h *hamster) do(command ...any) {
	fmt.Println(command...)
	h.listen()
}

func (h *hamster) listen() {
	if !h.in.Scan() || strings.HasPrefix(h.in.Text(), "dead") {
		os.Exit(0)
	}
	h.state = strings.Split(h.in.Text(), " ")
}

func (h *hamster) number(column int) int {
	n, err := strconv.Atoi(h.state[column])
	if err != nil {
		panic(err)
	}
	return n
}

func (h *hamster) pose() pose {
	return pose{spot{h.number(xColumn), h.number(yColumn)}, strings.Index("NESW", h.state[headingColumn])}
}

// total returns the size of all grains on the field or in the cheeks.
func (h *hamster) total(columns int) int {
	total := 0
	for size := 1; size <= largestGrain; size++ {
		total += size * h.number(columns+size)
	}
	return total
}
