package hamster

import "maps"

// What a hamster can hold.
const (
	CheekCapacity = 20 // total size
	StartEnergy   = 4000
	MaxEnergy     = 20000
)

const (
	fieldCapacity = 500 // total size to which dropping may fill a field other than home

	energyPerSize   = 200
	stepEnergy      = 4
	turnEnergy      = 1
	collisionEnergy = 20

	pointsPerSize    = 30
	collisionPenalty = 20
	faultPenalty     = 5000
	starvedPenalty   = 200
	awayPenalty      = 100
)

// A Run is one hamster in a maze.
type Run struct {
	maze   *Maze
	corn   map[Place]Grains // holds no empty pile
	result Result

	place   Place
	heading Heading
	energy  int
	cheeks  Grains

	steps, collisions int
}

// NewRun puts a hamster on the home field.
func NewRun(m *Maze) *Run {
	r := &Run{maze: m, corn: make(map[Place]Grains, len(m.Corn)), place: m.Home, heading: m.Heading, energy: StartEnergy}
	for p, pile := range m.Corn {
		r.setPile(p, pile)
	}
	return r
}

// Clone returns a run that goes on from here by itself. A viewer steps back by
// keeping one now and then.
func (r *Run) Clone() *Run {
	clone := *r
	clone.corn = maps.Clone(r.corn)
	return &clone
}

// Do carries out a command, which must be one that [ParseCommand] could return.
// [Stop] changes nothing, and neither does any command once the hamster is dead.
func (r *Run) Do(c Command) Result {
	if r.Starved() {
		return Dead
	}
	r.result = OK
	switch c.Action {
	case Forward:
		r.forward()
	case Left:
		r.turn(-1)
	case Right:
		r.turn(1)
	case Beam:
		r.beam()
	case Take, Drop, Eat:
		if r.moveGrains(c) < c.Count {
			r.result = No
		}
	}
	if r.Starved() {
		r.result = Dead
	}
	return r.result
}

func (r *Run) forward() {
	if r.maze.Wall(r.place, r.heading) {
		r.result, r.heading = Bump, r.heading.Turn(-1)
		r.collisions++
		r.energy -= collisionEnergy
		return
	}
	r.place = r.place.Next(r.heading)
	r.steps++
	r.energy -= stepEnergy
}

func (r *Run) turn(quarters int) {
	r.heading = r.heading.Turn(quarters)
	r.energy -= turnEnergy
}

func (r *Run) beam() {
	r.energy -= stepEnergy
	partner, found := r.maze.Beamers[r.place]
	if !found {
		r.result = No
		return
	}
	r.place = partner
	r.steps++
}

// moveGrains takes, drops or eats as many grains as it can, and returns their number.
func (r *Run) moveGrains(c Command) int {
	pile := r.corn[r.place]
	lying, carried := &pile[c.Size-1], &r.cheeks[c.Size-1]
	moved := min(c.Count, *carried)
	switch c.Action {
	case Take:
		moved = min(c.Count, *lying, (CheekCapacity-r.cheeks.Total())/c.Size)
		*lying -= moved
		*carried += moved
	case Drop:
		if r.place != r.maze.Home {
			moved = min(moved, max(fieldCapacity-pile.Total(), 0)/c.Size)
		}
		*lying += moved
		*carried -= moved
	default:
		*carried -= moved
		r.energy = min(r.energy+moved*c.Size*energyPerSize, MaxEnergy)
	}
	r.setPile(r.place, pile)
	return moved
}

func (r *Run) setPile(p Place, pile Grains) {
	if pile == (Grains{}) {
		delete(r.corn, p)
	} else {
		r.corn[p] = pile
	}
}

// Starved reports whether the energy is used up, which ends the run.
func (r *Run) Starved() bool { return r.energy <= 0 }

// Steps returns the number of steps so far.
func (r *Run) Steps() int { return r.steps }

// Corn returns the grains that lie on a field now.
func (r *Run) Corn(p Place) Grains { return r.corn[p] }

// State returns all that the hamster is told.
func (r *Run) State() State {
	s := State{Result: r.result, Place: r.place, Heading: r.heading, Energy: r.energy, Ahead: SeesWall, Cheeks: r.cheeks}
	if !r.maze.Wall(r.place, r.heading) {
		s.Ahead, _ = r.look(r.place.Next(r.heading))
	}
	s.Here, s.Field = r.look(r.place)
	if r.place == r.maze.Home {
		s.Here |= SeesHome
	}
	return s
}

func (r *Run) look(p Place) (Sight, Grains) {
	var sight Sight
	pile, found := r.corn[p]
	if found {
		sight |= SeesCorn
	}
	if r.maze.hasBeamer(p) {
		sight |= SeesBeamer
	}
	return sight, pile
}

// A Score holds the parts of a run's points.
type Score struct {
	// Corn is the total size on the home field.
	Corn       int
	Steps      int
	Collisions int
	// Penalty is what the way that the run ended costs, as a positive number.
	Penalty int
}

// Points returns the score as one number.
func (s Score) Points() int {
	return pointsPerSize*s.Corn - s.Steps - collisionPenalty*s.Collisions - s.Penalty
}

// Score returns the score of the run if it ends now. Faulted says that it ends
// by a crash, a timeout or another fault; no fault counts once it has starved.
func (r *Run) Score(faulted bool) Score {
	s := Score{Corn: r.corn[r.maze.Home].Total(), Steps: r.steps, Collisions: r.collisions}
	switch {
	case r.Starved():
		s.Penalty = starvedPenalty
	case faulted:
		s.Penalty = faultPenalty
	case r.place != r.maze.Home:
		s.Penalty = awayPenalty
	}
	return s
}
