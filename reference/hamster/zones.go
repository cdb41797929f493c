package hamster

import "slices"

// A zone stands for a chain of zones, one inside the other, of which only the
// innermost has corn of its own or several zones inside. Zones without corn are left out.
type zone struct {
	depth int // steps from home to the innermost
	outer int // index of the zone around the chain, which comes later in the list
	piles []Grains
	// bySevens says that the trips into the chain are counted by grains of size 7,
	// of which a load holds two, and not by total size.
	bySevens bool
}

// findZones joins the fields from the farthest inwards. Home's zone is the last.
func findZones(d *Distances) []zone {
	var zones []zone
	sets := newFieldSets(len(d.steps))
	for end := len(d.order); end > 0; {
		depth, start := d.steps[d.order[end-1]], end
		for start > 0 && d.steps[d.order[start-1]] == depth {
			start--
		}
		// zoneAt returns a set's zone of this depth, and starts one around its deeper zone if need be.
		zoneAt := func(set int32) int {
			inner := int(sets.zone[set])
			if inner >= 0 && zones[inner].depth == int(depth) {
				return inner
			}
			if inner >= 0 {
				zones[inner].outer = len(zones)
			}
			sets.zone[set] = int32(len(zones))
			zones = append(zones, zone{depth: int(depth)})
			return len(zones) - 1
		}
		layer := d.order[start:end]
		for _, inner := range sets.joinLayer(d, layer) {
			outer := zoneAt(sets.find(inner.field))
			zones[inner.zone].outer = outer
		}
		for _, field := range layer {
			if pile, found := d.maze.Corn[d.place(field)]; found || depth == 0 {
				z := zoneAt(sets.find(field))
				zones[z].piles = append(zones[z].piles, pile)
			}
		}
		end = start
	}
	return zones
}

// markSevens sets bySevens where it counts more trips if all corn is taken home. It reports whether it did anywhere.
func markSevens(zones []zone) bool {
	sizes, sevens, marked := make([]int, len(zones)), make([]int, len(zones)), false
	for i, z := range zones[:len(zones)-1] {
		for _, pile := range z.piles {
			sizes[i] += pile.Total()
			sevens[i] += pile[MaxGrain-1]
		}
		sizes[z.outer] += sizes[i]
		sevens[z.outer] += sevens[i]
		zones[i].bySevens = sevens[i]/sevensInLoad > sizes[i]/CheekCapacity+1
		marked = marked || zones[i].bySevens
	}
	return marked
}

const sevensInLoad = CheekCapacity / MaxGrain

// fieldSets is a union-find structure over field numbers.
type fieldSets struct {
	parent []int32
	zone   []int32 // for the root of a set, its outermost zone so far, or -1
}

// A joinedZone is a zone whose set was joined with one that had a zone too.
type joinedZone struct{ field, zone int32 }

func newFieldSets(fields int) fieldSets {
	s := fieldSets{make([]int32, fields), slices.Repeat([]int32{-1}, fields)}
	for i := range s.parent {
		s.parent[i] = int32(i)
	}
	return s
}

func (s fieldSets) find(field int32) int32 {
	for s.parent[field] != field {
		s.parent[field] = s.parent[s.parent[field]]
		field = s.parent[field]
	}
	return field
}

// joinLayer joins fields of one depth with their neighbours that are no nearer to home.
func (s fieldSets) joinLayer(d *Distances, layer []int32) []joinedZone {
	var joinedZones []joinedZone
	for _, field := range layer {
		for next := range d.neighbours(field) {
			a, b := s.find(field), s.find(next)
			if d.steps[next] < d.steps[field] || a == b {
				continue
			}
			s.parent[a] = b
			if s.zone[b] < 0 {
				s.zone[b] = s.zone[a]
			} else if s.zone[a] >= 0 {
				joinedZones = append(joinedZones, joinedZone{field, s.zone[a]})
			}
		}
	}
	return joinedZones
}
