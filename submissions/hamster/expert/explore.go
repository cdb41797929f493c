package main

import "math"

// Before the hamster has seen much, it expects a maze like this one.
const (
	assumedFields = 100
	assumedCorn   = 200
	// usualPile caps what one pile adds to the estimate of the corn to come.
	usualPile = 200
)

// How many steps on the way home an unknown side must be able to save to be worth a look, and a visit.
const (
	savingForLook  = 1
	savingForVisit = 4
)

// How many new fields it expects behind an unknown side, and behind a beamer.
const (
	behindSide   = 100
	behindBeamer = 300
)

const (
	// stepsPerField is what it takes to explore: once in and once out.
	stepsPerField = 2
	// earlyEatAheadShare is low because a shortcut may yet be found.
	earlyEatAheadShare = 0.7
)

// explore maps the maze for as long as that is likely to pay.
func (e *expert) explore() {
	e.eatAheadShare = earlyEatAheadShare
	for {
		e.lookAround()
		goal := e.nextToExplore()
		if goal == nil {
			return
		}
		moved := false
		if goal == e.at {
			moved = e.tryBeamer()
		} else {
			moved = e.travel(wayTo(goal))
		}
		if !moved && !e.fetchFood() {
			return
		}
	}
}

// matters reports whether an unknown side of a field could lead to a new field,
// or save at least so many steps on the way home.
func (e *expert) matters(f *field, heading, saving int) bool {
	if f.known[heading] {
		return false
	}
	behind := e.fields[f.next(heading)]
	return behind == nil || max(f.distance-behind.distance, behind.distance-f.distance) > saving
}

// lookAround looks at each side of this field that matters, the nearest first.
func (e *expert) lookAround() {
	for {
		best := -1
		for heading := range headings {
			if e.matters(e.at, heading, savingForLook) && (best < 0 || turnsBetween(e.heading, heading) < turnsBetween(e.heading, best)) {
				best = heading
			}
		}
		if best < 0 {
			return
		}
		e.turnToward(best)
		e.noteAhead(e.at, e.heading, e.sense().ahead)
	}
}

// tryBeamer finds out where this field's beamer leads, if the energy allows it.
func (e *expert) tryBeamer() bool {
	if !e.eatUpTo(stepEnergy + reserve(e.at.distance+1)) {
		return false
	}
	e.leave(beam)
	arrival := e.sense()
	if e.at = e.link(e.at, beam, arrival.place); !e.at.visited {
		e.enter(arrival)
	}
	return true
}

// hidesSomething reports whether a visit to a field could reveal anything of use.
func (e *expert) hidesSomething(f *field) bool {
	saving := savingForVisit
	if !e.hasLoops {
		saving = math.MaxInt
	}
	for heading := range headings {
		if e.matters(f, heading, saving) {
			return true
		}
	}
	return f.seenCorn || !f.known[beam]
}

// nextToExplore returns the nearest field that is worth a visit, with its route set, or nil.
func (e *expert) nextToExplore() *field {
	var goal *field
	e.searchFrom(e.at, e.heading, func(f *field) searchStep {
		if e.hidesSomething(f) && e.promising(f) {
			goal = f
			return found
		}
		return goOn
	})
	return goal
}

// promising reports whether the corn to be expected behind a field pays for the detour to it.
func (e *expert) promising(f *field) bool {
	density := float64(e.cornFound+assumedCorn) / float64(len(e.fields)+assumedFields)
	cost := stepCost(f.distance)
	fields := float64(behindSide)
	if !f.known[beam] {
		fields = behindBeamer
	}
	gain := fields * (density*worth(f.distance) - stepsPerField*cost)
	if f.seenCorn {
		gain = max(gain, cheekCapacity*worth(f.distance))
	}
	return gain > cost*float64(f.steps+f.distance-e.at.distance)
}
