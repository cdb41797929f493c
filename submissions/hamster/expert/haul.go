package main

import "slices"

// turnsWaste stands for the turns that a side trip adds, in steps.
const turnsWaste = 0.5

// haul brings home all corn that pays for its way, and ends there.
func (e *expert) haul() {
	e.eatAheadShare = 1
	for {
		e.eatAhead()
		e.pack()
		goal := e.nextPile()
		var way []int
		if goal != e.home {
			way = wayTo(goal)
		} else {
			e.goHome()
			if goal = e.firstPile(); goal == nil {
				return
			}
			way = wayFromHome(goal)
		}
		if !e.travel(way) && !e.fetchFood() {
			e.giveUp(goal)
		}
	}
}

func (e *expert) giveUp(f *field) { e.update(f, func() { f.givenUp = true }) }

// firstPile returns the pile for which to leave home, or nil if none is left.
// That is the farthest, unless the work ahead takes more energy than a hamster can
// hold. Then the far corn is kept as food, and each meal is spent on nearer piles.
func (e *expert) firstPile() *field {
	// In a vast maze, listing the piles before each trip would take longer than the trip.
	const fieldsPerStep = 4
	e.piles = slices.DeleteFunc(e.piles, func(f *field) bool { return f.wanted == 0 })
	if len(e.piles) == 0 || (e.steps-e.listedAt)*fieldsPerStep >= len(e.fields) {
		e.listPiles()
	}
	if len(e.piles) == 0 {
		return nil
	}
	near, farthest := e.piles[0], e.piles[len(e.piles)-1]
	if e.workAhead(maxDistance) > maxEnergy && near.distance < e.foodDistance() &&
		e.energy > 2*reserve(near.distance)+reserve(farthest.distance) {
		return near
	}
	return farthest
}

// A branch is a field with all that lies behind it, seen from home.
type branch struct {
	load int     // the size of its corn that pays
	gain float64 // the points for that corn, less the steps
	cut  bool
}

// listPiles lists the piles to fetch. It gives up each branch of the tree of
// shortest ways whose corn does not pay for the trip into it.
func (e *expert) listPiles() {
	e.searchFrom(e.home, 0, func(f *field) searchStep {
		f.branch = branch{load: f.wanted, gain: float64(f.wanted) * worth(f.distance)}
		return goOn
	})
	for i := len(e.queue) - 1; i > 0; i-- {
		f := e.queue[i]
		if f.load == 0 {
			continue
		}
		// worth covers the way of full loads; the empty part of a lone one comes on top.
		f.gain -= 2 * stepCost(f.distance) * float64(max(cheekCapacity-f.load, 0)) / cheekCapacity
		if f.gain > 0 {
			f.from.load += f.load
			f.from.gain += f.gain
		} else {
			f.cut = true
		}
	}
	e.piles, e.listedAt = e.piles[:0], e.steps
	for _, f := range e.queue[1:] {
		if f.cut = f.cut || f.from.cut; f.cut && f.wanted > 0 {
			e.giveUp(f)
		}
		if f.wanted > 0 {
			e.piles = append(e.piles, f)
		}
	}
}

// nextPile returns where to go with this load, with its route set: home, or to
// the pile that wastes the fewest steps. No step is wasted that leads outward
// with empty cheeks or inward with full ones.
func (e *expert) nextPile() *field {
	load := e.cheeks.total()
	if load == cheekCapacity || e.at == e.home {
		return e.home
	}
	here := e.at.distance
	best, least := e.home, 2*float64(here*(cheekCapacity-load))/cheekCapacity-turnsWaste
	e.searchFrom(e.at, e.heading, func(f *field) searchStep {
		waste := float64(f.steps+here-f.distance) - 2*float64(load*(here-f.lowest))/cheekCapacity
		if waste >= least {
			return notThrough
		}
		if f.wanted > 0 && f != e.at && f != e.home && e.bestLoad(f).total() > load {
			best, least = f, waste
		}
		return goOn
	})
	return best
}
