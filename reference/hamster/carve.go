package hamster

// A carver turns a floor with every wall up into a labyrinth.
type carver struct {
	generator
	floor *Floor
	// sealed marks the fields of vaults, which no way leads into.
	sealed []bool
}

// An area is a rectangle of fields.
type area struct{ x, y, width, height int }

// carve draws a floor's walls, and returns the fields outside its vaults, which are all connected.
func carve(g generator, f *Floor, style Style) []Place {
	c := carver{g, f, make([]bool, len(f.walls))}
	for i := range f.walls {
		f.walls[i] = 1<<North | 1<<East | 1<<South | 1<<West
	}
	const fieldsPerVault, fieldsPerRoom = 400, 50
	for range c.IntN(len(f.walls)/fieldsPerVault + 2) {
		c.addVault()
	}
	fields := c.digCorridors()
	switch style {
	case Loops:
		c.breakWalls(fields, c.between(8, 20))
	case Rooms:
		for range len(f.walls)/fieldsPerRoom + 1 {
			c.clear(c.pickArea(c.between(3, 7), c.between(2, 5)))
		}
	}
	return fields
}

func (c carver) pickArea(width, height int) area {
	f := c.floor
	width, height = min(width, f.width), min(height, f.height)
	return area{f.X + c.IntN(f.width-width+1), f.Y + c.IntN(f.height-height+1), width, height}
}

func (a area) fields(yield func(Place) bool) {
	for i := range a.width * a.height {
		if !yield(Place{X: a.x + i%a.width, Y: a.y + i/a.width}) {
			return
		}
	}
}

func (c carver) isSealed(p Place) bool { return c.sealed[c.floor.index(p.X, p.Y)] }

// addVault seals a small room. A ring of free fields around it keeps the rest connected.
func (c carver) addVault() {
	ring := c.pickArea(c.between(4, 5), c.between(3, 5))
	if ring.width < 3 || ring.height < 3 {
		return
	}
	for p := range ring.fields {
		if c.isSealed(p) {
			return
		}
	}
	vault := area{ring.x + 1, ring.y + 1, ring.width - 2, ring.height - 2}
	c.clear(vault)
	for p := range vault.fields {
		c.sealed[c.floor.index(p.X, p.Y)] = true
	}
}

// open takes down a wall, unless it is a vault's or the floor's own.
func (c carver) open(p Place, side Heading) {
	if next := p.Next(side); c.floor.Contains(next.X, next.Y) && !c.isSealed(p) && !c.isSealed(next) {
		c.floor.SetWall(p.X, p.Y, side, false)
	}
}

// clear takes down the walls inside an area.
func (c carver) clear(a area) {
	for p := range a.fields {
		if p.X > a.x {
			c.open(p, West)
		}
		if p.Y > a.y {
			c.open(p, North)
		}
	}
}

// digCorridors grows a tree over the fields. It mostly digs on from the newest
// field and likes to go straight, which makes long corridors with side branches.
func (c carver) digCorridors() []Place {
	f := c.floor
	start := Place{X: f.X + c.IntN(f.width), Y: f.Y} // no vault touches the rim
	dug := make([]bool, len(f.walls))
	dug[f.index(start.X, start.Y)] = true
	fields, active := []Place{start}, []Place{start}
	branching, straight := c.between(5, 25), c.between(20, 60)
	heading := South
	for len(active) > 0 {
		if c.chance(branching) {
			i, last := c.IntN(len(active)), len(active)-1
			active[i], active[last] = active[last], active[i]
		}
		p := pop(&active)
		if !c.chance(straight) {
			heading = Heading(c.IntN(4))
		}
		for range 4 {
			if next := p.Next(heading); f.Contains(next.X, next.Y) && !dug[f.index(next.X, next.Y)] && !c.isSealed(next) {
				c.open(p, heading)
				dug[f.index(next.X, next.Y)] = true
				fields, active = append(fields, next), append(active, p, next)
				break
			}
			heading = heading.Turn(1)
		}
	}
	return fields
}

// breakWalls opens one side of a share of the fields.
func (c carver) breakWalls(fields []Place, percent int) {
	for _, p := range fields {
		if c.chance(percent) {
			c.open(p, Heading(c.IntN(4)))
		}
	}
}
