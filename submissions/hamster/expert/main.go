// The expert is the strongest example hamster. It knows only what the protocol tells it.
//
// It explores first. It goes to the nearest field that could reveal corn, a beamer,
// a new field or a shortcut, and ends where the corn to be expected no longer pays
// for the way. Whenever its way leads toward home it takes a load along, and drops
// it where the way turns outward. In a maze without loops, exploring thus costs
// nothing wherever corn had to be fetched anyway.
//
// Then it hauls the rest. It starts with the farthest pile, and tops up a load at
// the pile that wastes the fewest steps. At each pile it trades grains for the
// fullest load, large ones first. It gives up each branch whose corn does not pay
// for the trip into it.
//
// It eats the farthest corn, which would cost most to carry, and only as much as the
// known work needs. If that is more than a hamster can hold, it spends each far meal
// on near piles. It always keeps enough to get home.
package main

import (
	"io"
	"os"
)

// The rules' numbers.
const (
	largestGrain  = 7
	cheekCapacity = 20
	fieldCapacity = 500
	maxEnergy     = 20000
	energyPerSize = 200
	stepEnergy    = 4
	turnEnergy    = 1
	pointsPerSize = 30
)

// An expert is a client with a map.
type expert struct {
	*client
	*mazeMap
	at *field
	// cornFound is the size of all corn that it has come upon, with large piles capped.
	cornFound int
	// eatAheadShare is the share of the known work ahead for which it eats in advance.
	eatAheadShare float64

	// piles lists the fields with wanted corn, nearest first, as of step listedAt.
	piles    []*field
	listedAt int
}

func newExpert(in io.Reader, out io.Writer) *expert {
	e := &expert{client: newClient(in, out)}
	first := e.sense()
	e.mazeMap = newMazeMap(first.place)
	e.at = e.home
	e.enter(first)
	return e
}

func main() {
	e := newExpert(os.Stdin, os.Stdout)
	e.explore()
	e.haul()
	e.stop()
}
