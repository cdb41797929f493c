// Package fetcher is a hamster that follows the left wall to the first corn, and
// carries one load home the way it came. Whatever it prints goes to the log.
package fetcher

// Hamster lists all that a hamster can do. Sensing is free.
type Hamster interface {
	Forward() bool // false after a collision
	Beam() bool    // false where there is no beamer
	Left()
	Right()
	// These move up to count grains of a size from 1 to 7, and return how many.
	Take(size, count int) int
	Drop(size, count int) int
	Eat(size, count int) int

	Ahead() int           // Wall, or a sum of Corn and Beamer
	Here() int            // a sum of Corn, Beamer and Home
	Corn(size int) int    // grains on this field
	Carried(size int) int // grains in the cheeks
	Position() (floor, x, y int)
	Heading() byte // 'N', 'E', 'S' or 'W'
	Energy() int
}

// What a hamster senses.
const (
	Corn   = 1
	Wall   = 2
	Beamer = 4
	Home   = 8
)

// farthest is a number of steps that leaves enough energy for the way back.
const farthest = 100

// Run steers the hamster. The run ends when it returns.
func Run(h Hamster) {
	var trail []byte // the heading of each step
	for len(trail) < farthest && h.Here()&(Corn|Home) != Corn {
		h.Left()
		for turns := 0; turns < 3 && h.Ahead() == Wall; turns++ {
			h.Right()
		}
		if h.Ahead() == Wall {
			return // home has walls on all sides
		}
		h.Forward()
		trail = append(trail, h.Heading())
	}
	for size := 7; size >= 1; size-- {
		h.Take(size, h.Corn(size))
	}
	for i := len(trail) - 1; i >= 0; i-- {
		for h.Heading() != trail[i] {
			h.Left()
		}
		h.Left()
		h.Left()
		h.Forward()
	}
	for size := 1; size <= 7; size++ {
		h.Drop(size, h.Carried(size))
	}
}
