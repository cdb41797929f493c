// The mapper is the reference hamster, which an entry must beat to pass.
//
// It maps the home floor depth first, and then fetches one pile after the other
// by the shortest way. It leaves much to do better: it uses no beamer, carries
// nothing while it explores, and never fills its cheeks from two piles.
package main

// Hamster lists the senses and actions that the mapper needs.
type Hamster interface {
	Forward() bool
	Left()
	Right()
	Take(size, count int) int
	Drop(size, count int) int
	Eat(size, count int) int
	Ahead() int
	Corn(size int) int
	Carried(size int) int
	Energy() int
}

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
	// reserve is the energy that is kept beyond what the way home needs.
	reserve = 50
	// appetite is the energy beyond the way home below which an explorer eats.
	appetite = 1000
	// farthest is the number of steps past which no load pays for its way.
	farthest = pointsPerSize * cheeks / 2
)

// A spot is a field, counted from home. Direction 0 is the first heading, and the others follow clockwise.
type spot struct{ x, y int }

func (s spot) next(direction int) spot {
	return spot{s.x + [4]int{0, 1, 0, -1}[direction], s.y + [4]int{-1, 0, 1, 0}[direction]}
}

func opposite(direction int) int { return (direction + 2) % 4 }

type field struct {
	open [4]bool
	corn int // total size
}

type mapper struct {
	Hamster
	at      spot
	heading int
	fields  map[spot]*field
}

// Run plays one maze.
func Run(h Hamster) {
	m := &mapper{Hamster: h, fields: map[spot]*field{}}
	m.explore(0)
	nearestFirst, lastMove := m.search()
	for _, pile := range nearestFirst[1:] {
		if m.fields[pile].corn > 0 {
			m.fetch(m.fields[pile], wayTo(pile, lastMove))
		}
	}
}

// explore maps all that lies behind this field, and comes back to it.
func (m *mapper) explore(depth int) {
	here := &field{}
	m.fields[m.at] = here
	for direction := range 4 {
		m.eatUpTo(depth*moveEnergy + appetite)
		here.corn = m.cornHere()
		if m.Energy() < (depth+2)*moveEnergy+reserve {
			return
		}
		m.face(direction)
		here.open[direction] = m.Ahead() != wall
		if here.open[direction] && m.fields[m.at.next(direction)] == nil && depth < farthest {
			m.move(direction)
			m.explore(depth + 1)
			m.move(opposite(direction))
		}
	}
}

// search returns the mapped fields by their distance from home, and the last move of a shortest way to each.
func (m *mapper) search() (nearestFirst []spot, lastMove map[spot]int) {
	nearestFirst, lastMove = []spot{{}}, map[spot]int{{}: 0}
	for i := 0; i < len(nearestFirst); i++ {
		for direction, open := range m.fields[nearestFirst[i]].open {
			next := nearestFirst[i].next(direction)
			if _, found := lastMove[next]; open && !found && m.fields[next] != nil {
				nearestFirst, lastMove[next] = append(nearestFirst, next), direction
			}
		}
	}
	return nearestFirst, lastMove
}

// wayTo returns the moves from home to a field.
func wayTo(goal spot, lastMove map[spot]int) []int {
	if goal == (spot{}) {
		return nil
	}
	return append(wayTo(goal.next(opposite(lastMove[goal])), lastMove), lastMove[goal])
}

// fetch carries a pile home for as long as a trip clearly pays.
func (m *mapper) fetch(pile *field, way []int) {
	steps := 2 * len(way)
	for pointsPerSize*min(pile.corn, cheeks) > 2*steps {
		if !m.eatUpTo(steps*moveEnergy + reserve) {
			return
		}
		for _, direction := range way {
			m.move(direction)
		}
		for size := largestGrain; size >= 1; size-- {
			if m.Corn(size) > 0 {
				m.Take(size, cheeks)
			}
		}
		pile.corn = m.cornHere()
		for i := len(way) - 1; i >= 0; i-- {
			m.move(opposite(way[i]))
		}
		for size := 1; size <= largestGrain; size++ {
			if m.Carried(size) > 0 {
				m.Drop(size, cheeks)
			}
		}
	}
}

// eatUpTo eats from this field, and reports whether that was enough.
func (m *mapper) eatUpTo(energy int) bool {
	for size := 1; size <= largestGrain; size++ {
		for m.Energy() < energy && m.Corn(size) > 0 {
			m.Take(size, 1)
			m.Eat(size, 1)
		}
	}
	return m.Energy() >= energy
}

func (m *mapper) cornHere() int {
	total := 0
	for size := 1; size <= largestGrain; size++ {
		total += size * m.Corn(size)
	}
	return total
}

func (m *mapper) face(direction int) {
	if direction == (m.heading+3)%4 {
		m.Left()
		m.heading = direction
	}
	for ; m.heading != direction; m.heading = (m.heading + 1) % 4 {
		m.Right()
	}
}

func (m *mapper) move(direction int) {
	m.face(direction)
	m.Forward()
	m.at = m.at.next(direction)
}
