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

// firstRank is the rank that the lowest bit in one word of a set stands for.
func firstRank(word uint8, set uint64) rank { return word*wordBits + rank(lowestBit(set)) }

// only holds, for each rank, the set of that rank alone.
var only = func() (sets [cells]cellSet) {
	for r := range sets {
		sets[r].add(rank(r))
	}
	return sets
}()

// fourRanks has a byte for each direction. Unlike an array, it stays in a register.
type fourRanks uint32

func (f fourRanks) of(d Direction) rank { return rank(f >> (8 * d)) }

// A view is what a lone piece sees from its cell, in one word of a [cellSet].
type view struct {
	// ray is the cells from there to the wall.
	ray [directions]uint64
	// sight is all four rays, and next the first cell of each.
	sight, next uint64
	// hinders is where another piece changes the way back: next, and the rays that lead away from a wall.
	hinders uint64
	_       uint64 // a view fills a cache line
}

// A geometry is what the fast search works out about a level before it starts.
type geometry struct {
	slides
	// free is the number of ranks in use.
	free   int
	rankOf [cells]rank
	cellOf [cells]cell
	// line holds the ranks from a cell, which comes first, to the wall, and loneEnds the last of each.
	line     [cells][directions][Size]rank
	loneEnds [cells]fourRanks
	views    [words][cells]view
	// stops and origins are, by rank, where a lone piece gets in one move and where it may have come from.
	stops, origins [cells]cellSet
	// The first originCount ranks of originList are the origins of a cell.
	originList  [cells][2 * Size]rank
	originCount [cells]uint8
	// atWall is the cells that have origins.
	atWall cellSet
}

func (t *geometry) measure(level *Level, start state) {
	*t = geometry{}
	t.slides.measure(level)
	t.rankCells(level, start)
	for _, c := range t.cellOf[:t.free] {
		for d := range Direction(directions) {
			t.look(c, d)
		}
		t.loneEnds[c] = t.ends(c, t.walls[c])
	}
}

// end is the rank on which a piece on p, whose range is w, comes to rest.
func (t *geometry) end(p cell, w slideRange, d Direction) rank {
	return t.line[p][d%directions][w.length(d)%Size]
}

func (t *geometry) ends(p cell, w slideRange) fourRanks {
	return fourRanks(t.end(p, w, Left))<<(8*Left) | fourRanks(t.end(p, w, Right))<<(8*Right) |
		fourRanks(t.end(p, w, Up))<<(8*Up) | fourRanks(t.end(p, w, Down))<<(8*Down)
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
	line := t.line[c][d][:1+w.length(d)]
	if line[0] = r; len(line) == 1 {
		return
	}
	var ray cellSet
	for i, at := 1, c+d.step(); i < len(line); i, at = i+1, at+d.step() {
		line[i] = t.rankOf[at]
		ray.add(line[i])
	}
	t.stops[r].add(line[len(line)-1])
	arrival := w.length(d.opposite()) == 0
	if arrival {
		t.atWall.add(r)
		t.originCount[c] += uint8(copy(t.originList[c][t.originCount[c]:], line[1:]))
	}
	for word, set := range ray {
		v := &t.views[word][c]
		v.ray[d] = set
		v.sight |= set
		v.next |= only[line[1]][word]
		v.hinders |= v.next
		if arrival {
			v.hinders |= set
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
			for i, origins := range t.origins[word*wordBits+lowestBit(set)] {
				within[i] |= origins
			}
		}
	}
	for _, set := range within {
		count += bits.OnesCount64(set)
	}
	return count
}

// lowestBit is the place of the lowest bit that is set. The instruction that Go
// takes for [bits.TrailingZeros64] is slower than a count on AMD's processors.
func lowestBit(set uint64) int { return bits.OnesCount64(^set & (set - 1)) }
