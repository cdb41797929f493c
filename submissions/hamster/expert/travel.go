package main

// travel follows a way, and carries corn along it as far as it comes nearer to
// home. It reports false and stays, if the way would leave too little to get home on.
func (e *expert) travel(way []int) bool {
	need, turning := e.energyFor(way)
	e.eatAhead()
	if !e.eatUpTo(need) {
		return false
	}
	for i, exit := range way {
		if i < turning {
			e.pack()
		} else if i == turning {
			e.unload()
		}
		e.step(exit)
	}
	return true
}

// energyFor returns the energy that a way needs, and after how many steps it is nearest to home.
func (e *expert) energyFor(way []int) (need, turning int) {
	f, heading, lowest := e.at, e.heading, e.at.distance
	for i, exit := range way {
		need += stepEnergy
		if exit != beam {
			need += turnsBetween(heading, exit) * turnEnergy
			heading = exit
		}
		if f = f.beyond[exit]; f.distance <= lowest {
			lowest, turning = f.distance, i+1
		}
	}
	if f == e.home {
		return need + 1, turning
	}
	return need + max(reserve(f.distance)-f.corn.total()*energyPerSize, lookEnergy+1), turning
}

// lookEnergy is the most that it takes to look around and then face any way.
const lookEnergy = 6 * turnEnergy

// reserve is enough energy to look around at a distance and get home alive. The
// hamster always has that much, counting the food at hand.
func reserve(distance int) int { return lookEnergy + distance*(stepEnergy+turnEnergy) + 1 }

func (e *expert) step(exit int) {
	e.leave(exit)
	if e.at = e.at.beyond[exit]; !e.at.visited {
		e.enter(e.sense())
	}
}

// enter records the first visit to the field under the hamster.
func (e *expert) enter(s observation) {
	f := e.at
	f.visited, f.seenCorn = true, false
	f.known[beam] = f.beyond[beam] != nil || s.here&seesBeamer == 0
	e.setCorn(f, s.corn)
	e.noteAhead(f, e.heading, s.ahead)
	e.cornFound += min(s.corn.total(), usualPile)
}

func (e *expert) goHome() {
	if !e.travel(wayHome(e.at, e.heading)) {
		panic("the reserve does not cover the way home")
	}
	e.unload()
}

// pack fills the cheeks as well as this field allows.
func (e *expert) pack() {
	if e.at != e.home && e.at.corn != (grains{}) {
		e.exchange(e.bestLoad(e.at))
	}
}

// bestLoad returns the fullest cheeks that trading grains with a field can give.
func (e *expert) bestLoad(f *field) grains {
	if best := f.corn.plus(e.cheeks).fullest(cheekCapacity); e.canTrade(f, best) {
		return best
	}
	return e.cheeks.plus(f.corn.fullest(cheekCapacity - e.cheeks.total()))
}

// unload empties the cheeks, if this field has room.
func (e *expert) unload() {
	if e.canTrade(e.at, grains{}) {
		e.exchange(grains{})
	}
}

// canTrade reports whether a field has room for the grains that the cheeks must give up to hold want.
func (e *expert) canTrade(f *field, want grains) bool {
	dropped := e.surplus(want)
	return f == e.home || dropped == 0 || f.corn.total()+dropped <= fieldCapacity
}

func (e *expert) surplus(want grains) int {
	total := 0
	for size, count := range e.cheeks {
		total += size * max(count-want[size], 0)
	}
	return total
}

// exchange trades with this field until the cheeks hold want. A pile that was
// given up gets a new chance when something is added to it.
func (e *expert) exchange(want grains) {
	e.update(e.at, func() {
		e.at.corn = e.at.corn.plus(e.cheeks).minus(want)
		e.at.givenUp = e.at.givenUp && e.surplus(want) == 0
	})
	e.hold(want)
}
