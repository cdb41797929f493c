package hamster

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Style is the kind of floor that [Generate] makes.
type Style string

// The styles.
const (
	Mixed     Style = "mixed"     // one of the others for each floor
	Corridors Style = "corridors" // one way to each field
	Loops     Style = "loops"     // corridors with many ways round
	Rooms     Style = "rooms"     // open rooms with doors, among corridors
)

// Choices lists the styles.
func (Style) Choices() []string {
	return []string{string(Mixed), string(Corridors), string(Loops), string(Rooms)}
}

// Options steer [Generate]. A zero leaves the choice to the seed.
type Options struct {
	// Width and Height are those of each floor. The seed picks 8 to 32 and 6 to 20.
	Width, Height int
	// Floors is their number. The seed picks 1 to 3.
	Floors int
	// Corn is the share of fields with a pile, in percent. The seed picks 4 to 12.
	Corn  int
	Style Style
}

// What the seed chooses from.
const (
	leastWidth, mostWidth   = 8, 32
	leastHeight, mostHeight = 6, 20
	mostFloors              = 3
	leastCorn, mostCorn     = 4, 12
	defaultCorn             = (leastCorn + mostCorn) / 2
	mostSizesInPile         = 3
)

// Validate says what is wrong with the options.
func (o Options) Validate() error {
	for _, option := range []struct {
		name        string
		value, most int
	}{{"width", o.Width, MaxSide}, {"height", o.Height, MaxSide}, {"floors", o.Floors, maxFloors}, {"corn", o.Corn, 100}} {
		if option.value < 0 || option.value > option.most {
			return fmt.Errorf("%s must be from 1 to %d, not %d", option.name, option.most, option.value)
		}
	}
	if o.Style != "" && !slices.Contains(o.Style.Choices(), string(o.Style)) {
		return fmt.Errorf("the style %q is none of %s", o.Style, strings.Join(o.Style.Choices(), ", "))
	}
	area, floors := int64(cmp.Or(o.Width, mostWidth)*cmp.Or(o.Height, mostHeight)), int64(cmp.Or(o.Floors, mostFloors))
	switch {
	case area < 4:
		return fmt.Errorf("a floor of %dx%d has no room for home, corn and beamers; give it at least 4 fields", o.Width, o.Height)
	case area*floors > MaxFields:
		return fmt.Errorf("%d floors of %d fields are more than the limit of %d fields; lower width, height or floors", floors, area, MaxFields)
	case area*floors*int64(cmp.Or(o.Corn, mostCorn))/100 > maxStatements/(mostSizesInPile+1):
		return fmt.Errorf("that could be more than %d piles; lower corn", maxStatements/(mostSizesInPile+1))
	}
	return nil
}

// Generate makes a maze. One seed gives the same maze on every platform. Each
// floor can be reached, and some corn too.
func Generate(ctx context.Context, seed uint64, o Options) (*Maze, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	g := newGenerator(newMaze(), seed)
	var open [][]Place // for each floor, its fields in reach that are still free, shuffled
	for floor := range cmp.Or(o.Floors, g.between(1, mostFloors)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		open = append(open, g.addFloor(floor, o))
	}
	g.maze.Home, g.maze.Heading = pop(&open[0]), Heading(g.IntN(4))
	g.addPile(pop(&open[0]))
	g.addBeamers(open)
	g.scatterCorn(cmp.Or(o.Corn, g.between(leastCorn, mostCorn)))
	return g.maze, nil
}

// A generator draws whole numbers only, and never ranges over a map.
type generator struct {
	*rand.Rand
	maze *Maze
}

func newGenerator(m *Maze, seed uint64) generator {
	const stream = 0x68616d73746572
	return generator{rand.New(rand.NewPCG(seed, stream)), m}
}

func (g generator) between(least, most int) int { return least + g.IntN(most-least+1) }

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func pop[T any](list *[]T) T {
	last := (*list)[len(*list)-1]
	*list = (*list)[:len(*list)-1]
	return last
}

// addFloor returns the new floor's connected fields, shuffled.
func (g generator) addFloor(number int, o Options) []Place {
	width, height := cmp.Or(o.Width, g.between(leastWidth, mostWidth)), cmp.Or(o.Height, g.between(leastHeight, mostHeight))
	floor := NewFloor(g.between(-width, width/2), g.between(-height, height/2), width, height)
	g.maze.Floors = append(g.maze.Floors, floor)
	style := o.Style
	if style == "" || style == Mixed {
		style = []Style{Corridors, Loops, Rooms}[g.IntN(3)]
	}
	fields := carve(g, floor, style)
	for i := range fields {
		fields[i].Floor = number
	}
	g.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	return fields
}

// addBeamers links each floor to an earlier one, and then adds a few pairs anywhere.
func (g generator) addBeamers(open [][]Place) {
	link := func(one, other int) {
		p, q := pop(&open[one]), pop(&open[other])
		g.maze.Beamers[p], g.maze.Beamers[q] = q, p
	}
	for floor := 1; floor < len(open); floor++ {
		earlier := g.IntN(floor)
		if len(open[earlier]) == 0 {
			earlier = floor - 1 // which has given up only one field so far
		}
		link(earlier, floor)
	}
	for range g.IntN(len(open) + 2) {
		if one, other := g.IntN(len(open)), g.IntN(len(open)); len(open[one]) > 1 && len(open[other]) > 1 {
			link(one, other)
		}
	}
}

// scatterCorn puts a pile on a share of all fields, in reach or not.
func (g generator) scatterCorn(percent int) {
	for number, f := range g.maze.Floors {
		for i := range f.walls {
			if g.chance(percent) {
				g.addPile(Place{number, f.X + i%f.width, f.Y + i/f.width})
			}
		}
	}
}

// addPile mostly adds a few grains of a size, now and then up to 16, and seldom up to 80.
func (g generator) addPile(p Place) {
	if p == g.maze.Home {
		return
	}
	most := 4
	switch luck := g.IntN(100); {
	case luck == 0:
		most = 80
	case luck < 10:
		most = 16
	}
	for range g.between(1, mostSizesInPile) {
		g.maze.addCorn(p, g.between(1, MaxGrain), g.between(1, most))
	}
}
