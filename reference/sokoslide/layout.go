package sokoslide

import (
	"math/rand/v2"
	"slices"
)

// inner is the number of rows and of columns inside the border.
const inner = Size - 2

// leastIce keeps a layout from closing up as walls are added.
const leastIce = 110

// A block is a rectangle of wall.
type block struct{ top, left, height, width int }

// A shape is a few blocks that the eye takes for one thing.
type shape []block

// A layout is the walls of a level. It is made and changed by whole shapes, so
// that it looks drawn however long the generator works on it.
type layout struct {
	shapes []shape
	// style makes a shape that suits the others.
	style func(*rand.Rand) shape
	// A shape has a twin: across the middle column, or turned about the centre.
	mirrored, turned bool
}

// between draws a number from least to most.
func between(random *rand.Rand, least, most int) int {
	return least + random.IntN(most-least+1)
}

// place puts a block somewhere, at least margin cells from the border.
func place(random *rand.Rand, height, width, margin int) block {
	return block{
		top:    between(random, 1+margin, 1+inner-margin-height),
		left:   between(random, 1+margin, 1+inner-margin-width),
		height: height, width: width,
	}
}

func pillar(random *rand.Rand) shape {
	side := []int{1, 1, 1, 2, 2, 3}[random.IntN(6)]
	return shape{place(random, side, side, 1)}
}

func bar(random *rand.Rand) shape {
	length := between(random, 3, 8)
	if random.IntN(2) == 0 {
		return shape{place(random, 1, length, 0)}
	}
	return shape{place(random, length, 1, 0)}
}

func barOrPillar(random *rand.Rand) shape {
	if random.IntN(2) == 0 {
		return bar(random)
	}
	return pillar(random)
}

// room is four walls, one of which has a door.
func room(random *rand.Rand) shape {
	r := place(random, between(random, 5, 8), between(random, 5, 8), 0)
	walls := shape{
		{r.top, r.left, 1, r.width}, {r.top + r.height - 1, r.left, 1, r.width},
		{r.top, r.left, r.height, 1}, {r.top, r.left + r.width - 1, r.height, 1},
	}
	side := random.IntN(len(walls))
	before, after := &walls[side], walls[side]
	door := between(random, 1, 2)
	if after.height == 1 {
		before.width = between(random, 1, after.width-door-1)
		after.left, after.width = after.left+before.width+door, after.width-before.width-door
	} else {
		before.height = between(random, 1, after.height-door-1)
		after.top, after.height = after.top+before.height+door, after.height-before.height-door
	}
	return append(walls, after)
}

// openLayout draws a few shapes in one style.
func openLayout(random *rand.Rand) layout {
	var plan layout
	switch random.IntN(3) {
	case 0:
		plan.mirrored = true
	case 1:
		plan.turned = true
	}
	count := between(random, 4, 8)
	if plan.mirrored || plan.turned {
		count /= 2
	}
	switch random.IntN(3) {
	case 0:
		plan.style = pillar
		count++
	case 1:
		plan.style = bar
	default:
		plan = plan.with(random, room)
		plan.style = barOrPillar
		count /= 2
	}
	for range count {
		plan = plan.with(random, plan.style)
	}
	return plan
}

// crowdedLayout draws a room and as many more shapes as fit. Such walls allow
// much longer levels than open ice does.
func crowdedLayout(random *rand.Rand) layout {
	const most = 12
	plan := layout{style: barOrPillar, turned: random.IntN(2) == 0}.with(random, room)
	for range most {
		plan = plan.with(random, plan.style)
	}
	return plan
}

// with returns the layout with one more shape, if a few tries find a place that
// leaves the ice connected and touches no other shape.
func (p layout) with(random *rand.Rand, draw func(*rand.Rand) shape) layout {
	const tries = 30
	before := p.walls()
	for range tries {
		added := draw(random)
		grown := p
		grown.shapes = append(slices.Clip(p.shapes), added)
		after := grown.walls()
		if _, split := after.cutOff(); !split && !added.touches(&before) && len(after.ice()) >= leastIce {
			return grown
		}
	}
	return p
}

// varied returns the layout with one more shape or, where none fits, with a new
// one in another's stead.
func (p layout) varied(random *rand.Rand) layout {
	if grown := p.with(random, p.style); len(grown.shapes) > len(p.shapes) || len(p.shapes) == 0 {
		return grown
	}
	gone := random.IntN(len(p.shapes))
	p.shapes = slices.Delete(slices.Clone(p.shapes), gone, gone+1)
	return p.with(random, p.style)
}

// touches reports whether a wall other than the border is in or next to the shape.
func (s shape) touches(l *Level) bool {
	for _, b := range s {
		for row := max(b.top-1, 1); row <= min(b.top+b.height, inner); row++ {
			for column := max(b.left-1, 1); column <= min(b.left+b.width, inner); column++ {
				if l[row][column] == wall {
					return true
				}
			}
		}
	}
	return false
}

// walls returns the layout as a grid without letters.
func (p layout) walls() Level {
	var l Level
	for c := range cells {
		l.set(cell(c), ice)
		if onBorder(cell(c)) {
			l.set(cell(c), wall)
		}
	}
	for _, s := range p.shapes {
		for _, b := range s {
			p.paint(&l, b)
		}
	}
	return l
}

func (p layout) paint(l *Level, b block) {
	for row := b.top; row < b.top+b.height; row++ {
		for column := b.left; column < b.left+b.width; column++ {
			l[row][column] = wall
			if p.mirrored {
				l[row][Size-1-column] = wall
			}
			if p.turned {
				l[Size-1-row][Size-1-column] = wall
			}
		}
	}
}

// ice lists the cells that are not wall.
func (l *Level) ice() []cell {
	var free []cell
	for c := range cells {
		if l.at(cell(c)) != wall {
			free = append(free, cell(c))
		}
	}
	return free
}
