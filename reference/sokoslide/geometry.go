package sokoslide

import "math/bits"

const (
	wordBits = 64
	words    = cells / wordBits
)

// A rank numbers a free cell. The cells on which pieces often rest come first, so
// that the states of a search lie close together in its tables.
type rank = uint8

// A cellSet has one bit for each rank.
type cellSet [words]uint64

func (s *cellSet) add(r rank) { s[r/wordBits] |= 1 << (r % wordBits) }

// A view is what a lone piece sees from its cell, in one word of a [cellSet].
type view struct {
	// here is the cell itself, and ray the cells from it to the wall.
	here uint64
	ray  [directions]uint64
	// sight is all four rays, and next the first cell of each.
	sight, next uint64
	_           uint64 // a view fills a cache line
}

// A geometry is what the fast search works out about a level before it starts.
type geometry struct {
	slides
	// free is the number of ranks in use.
	free   int
	rankOf [cells]rank
	cellOf [cells]cell
	// rowOf is what a red piece on a cell adds to a key.
	rowOf [cells]key
	views [words][cells]view
	// stops and origins are, by rank, where a lone piece gets in one move and where it may have come from.
	stops, origins [cells]cellSet
	// atWall is the cells that have origins.
	atWall cellSet
}

func (t *geometry) measure(level *Level, start state) {
	*t = geometry{}
	t.slides.measure(level)
	t.rankCells(level, start)
	for _, c := range t.cellOf[:t.free] {
		r := t.rankOf[c]
		t.rowOf[c] = key(r) * key(t.free)
		t.views[r/wordBits][c].here = 1 << (r % wordBits)
	}
	for _, c := range t.cellOf[:t.free] {
		for d := range Direction(directions) {
			t.look(c, d)
		}
	}
}

// rankCells fills the first word with the cells that lone pieces reach from the
// start, and those on which a second piece stops against them. The rest follow row by row.
func (t *geometry) rankCells(level *Level, start state) {
	var ranked [cells]bool
	enter := func(c cell, limit int) {
		if !ranked[c] && t.free < limit {
			ranked[c], t.rankOf[c], t.cellOf[t.free] = true, rank(t.free), c
			t.free++
		}
	}
	for _, c := range start {
		enter(c, wordBits)
	}
	for slid, stacked := 0, 0; stacked < t.free; stacked++ {
		for ; slid < t.free; slid++ {
			for d := range Direction(directions) {
				enter(t.walls[t.cellOf[slid]].end(t.cellOf[slid], d), wordBits)
			}
		}
		c := t.cellOf[stacked]
		for d := range Direction(directions) {
			if t.walls[c].arrivals().length(d) > 0 {
				enter(c+d.step(), wordBits)
			}
		}
	}
	for _, c := range level.ice() {
		enter(c, cells)
	}
}

// look enters what a lone piece on c sees in one direction.
func (t *geometry) look(c cell, d Direction) {
	w, r := t.walls[c], t.rankOf[c]
	if w.length(d) == 0 {
		return
	}
	end := w.end(c, d)
	t.stops[r].add(t.rankOf[end])
	var ray cellSet
	for at := end; at != c; at -= d.step() {
		ray.add(t.rankOf[at])
	}
	arrival := w.length(d.opposite()) == 0
	if arrival {
		t.atWall.add(r)
	}
	for word, set := range ray {
		v := &t.views[word][c]
		v.ray[d] = set
		v.sight |= set
		v.next |= t.views[word][c+d.step()].here
		if arrival {
			t.origins[r][word] |= set
		}
	}
}

// spread counts the cells from which a lone piece gets to r in two moves or fewer.
// Those that take one move count twice.
func (t *geometry) spread(r rank) (count int) {
	within := t.origins[r]
	for word, set := range t.origins[r] {
		for ; set != 0; set &= set - 1 {
			count++
			for i, origins := range t.origins[word*wordBits+bits.TrailingZeros64(set)] {
				within[i] |= origins
			}
		}
	}
	for _, set := range within {
		count += bits.OnesCount64(set)
	}
	return count
}
