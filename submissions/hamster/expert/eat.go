package main

import "sort"

// usualStepEnergy is the energy of a step with its share of turns.
const usualStepEnergy = 4.5

// worth returns the points that one size of corn brings from a distance, if the
// food for its way is found there too.
func worth(distance int) float64 {
	steps := 2 * float64(distance) / cheekCapacity
	return (pointsPerSize - steps) / (1 + steps*usualStepEnergy/energyPerSize)
}

// stepCost returns the points that a step costs with its food, on a trip to a distance.
func stepCost(distance int) float64 {
	return 1 + max(worth(distance), 0)*usualStepEnergy/energyPerSize
}

// food returns the energy that is in the cheeks and on this field.
func (e *expert) food() int { return (e.cheeks.total() + e.at.corn.total()) * energyPerSize }

// eatUpTo eats what it takes to have the energy. If that is not at hand, it eats nothing.
func (e *expert) eatUpTo(energy int) bool {
	if energy > min(e.energy+e.food(), maxEnergy) {
		return false
	}
	for e.energy < energy {
		e.eatOne(e.cheeks.plus(e.at.corn).smallest())
	}
	return true
}

// eatOne eats a grain from the cheeks or the field. If the cheeks have no room to
// take it and the field has none to make some, it eats another from the cheeks.
func (e *expert) eatOne(size int) {
	if e.cheeks[size] == 0 && e.cheeks.total()+size > cheekCapacity {
		e.unload()
	}
	if e.cheeks[size] == 0 && e.cheeks.total()+size > cheekCapacity {
		size = e.cheeks.smallest()
	}
	if e.cheeks[size] == 0 {
		want := e.cheeks
		want[size]++
		e.exchange(want)
	}
	e.eatFromCheeks(size, 1)
}

// workAhead returns the energy that it takes to haul the known corn up to a distance.
func (e *expert) workAhead(farthest int) float64 {
	steps := 0.0
	for distance, size := range e.wantedAt[:min(farthest, maxDistance)+1] {
		steps += 2 * float64(distance*size) / cheekCapacity
	}
	return steps * usualStepEnergy
}

// foodBeyond returns the energy in the known corn past a distance.
func (e *expert) foodBeyond(distance int) float64 {
	size := 0
	for _, wanted := range e.wantedAt[min(distance, maxDistance)+1:] {
		size += wanted
	}
	return float64(size * energyPerSize)
}

// foodDistance returns the distance from which on all corn is needed as food for hauling the rest.
func (e *expert) foodDistance() int {
	return sort.Search(maxDistance, func(distance int) bool {
		return e.workAhead(distance) > float64(e.energy)+e.foodBeyond(distance)
	})
}

// eatAhead eats here for the work that is known to lie ahead, as far as corn from
// farther out will not cover it. What is eaten far from home need not be carried.
func (e *expert) eatAhead() {
	here := e.at.distance
	if e.at.corn == (grains{}) || here == 0 {
		return
	}
	// The way out for the next load is behind it, and the corn in the cheeks is yet to be carried.
	steps := float64(here) * (2*float64(e.cheeks.total())/cheekCapacity - 1)
	hunger := (e.workAhead(here)+steps*usualStepEnergy)*e.eatAheadShare - float64(e.energy) - e.foodBeyond(here)
	perSize := energyPerSize + 2*float64(here)/cheekCapacity*usualStepEnergy
	for appetite := min(int(hunger/perSize), (maxEnergy-e.energy)/energyPerSize); appetite > 0; {
		meal := e.at.corn.plus(e.cheeks).fullest(min(appetite, cheekCapacity))
		if meal == (grains{}) {
			return
		}
		for size, count := range meal {
			for range count {
				if e.cheeks[size]+e.at.corn[size] > 0 {
					e.eatOne(size)
				}
			}
		}
		appetite -= meal.total()
	}
}

// fetchFood goes to the nearest corn that can be reached and eats of it. It reports whether there was any.
func (e *expert) fetchFood() bool {
	const meal = 5 * energyPerSize
	e.eatUpTo(e.energy + min(e.food(), meal))
	var larder *field
	e.searchFrom(e.at, e.heading, func(f *field) searchStep {
		if f.steps*stepEnergy >= e.energy {
			return found
		}
		if f != e.at && f.corn != (grains{}) {
			if need, _ := e.energyFor(wayTo(f)); need <= e.energy {
				larder = f
				return found
			}
		}
		return goOn
	})
	if larder == nil || !e.travel(wayTo(larder)) {
		return false
	}
	return e.eatUpTo(e.energy + min(e.food(), meal))
}
