// The expert is the hamster to chase. It knows only what the protocol tells it.
//
// It first maps all that is near enough to pay, and takes corn along whenever its
// way leads toward home. Then it hauls the rest, farthest first, and tops up each
// load where that wastes the fewest steps. It eats the corn that is farthest from
// home, and only as much as the work ahead needs.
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

// An expert is a body with a map.
type expert struct {
	*body
	*atlas
	at *field
	// cornFound is the size of all corn that it has come upon, hoards capped.
	cornFound int
	// foresight is the share of the known work ahead for which it eats in advance.
	foresight float64

	// piles lists the fields with wanted corn, nearest first, as of step stockTaken.
	piles      []*field
	stockTaken int
}

func newExpert(in io.Reader, out io.Writer) *expert {
	e := &expert{body: newBody(in, out)}
	first := e.sense()
	e.atlas = newAtlas(first.place)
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
