package sokoslide

import "math/bits"

// This file holds the fast search's inner loops. They treat a bundle as a whole
// while the blue piece is out of the others' sight, and take the few states in
// which it is not one by one.

// forward puts all states that are one move after the frontier into the inbox.
func (s *search) forward(frontier []bundle) {
	for _, b := range frontier {
		k, blue := b.key, b.blue
		red, green := s.cellOf[k.red()], s.cellOf[k.green()]

		w, ray := s.beside(red, green), &s.views[k.word()][red].ray
		s.add(k.withRed(s.rankOf[w.end(red, Left)]), blue&^ray[Left])
		s.add(k.withRed(s.rankOf[w.end(red, Right)]), blue&^ray[Right])
		s.add(k.withRed(s.rankOf[w.end(red, Up)]), blue&^ray[Up])
		s.add(k.withRed(s.rankOf[w.end(red, Down)]), blue&^ray[Down])

		w, ray = s.beside(green, red), &s.views[k.word()][green].ray
		s.add(k.withGreen(s.rankOf[w.end(green, Left)]), blue&^ray[Left])
		s.add(k.withGreen(s.rankOf[w.end(green, Right)]), blue&^ray[Right])
		s.add(k.withGreen(s.rankOf[w.end(green, Up)]), blue&^ray[Up])
		s.add(k.withGreen(s.rankOf[w.end(green, Down)]), blue&^ray[Down])

		inSight := blue & (s.views[k.word()][red].sight | s.views[k.word()][green].sight)
		s.moveLoneBlue(k, blue&^inSight, &s.stops)
		for ; inSight != 0; inSight &= inSight - 1 {
			s.pushInSight(k, inSight&-inSight)
		}
	}
}

// pushInSight makes the moves of one state that the bundle's moves left out: red
// and green toward blue, and all of blue's. Where blue is not in line with one of
// the others, that piece merely repeats a move.
func (s *search) pushInSight(k key, bit uint64) {
	red, green, blue := s.cellOf[k.red()], s.cellOf[k.green()], s.cellOf[k.firstBlue(bit)]
	s.add(k.withRed(s.rankOf[s.among(red, green, blue).end(red, heading(red, blue))]), bit)
	s.add(k.withGreen(s.rankOf[s.among(green, red, blue).end(green, heading(green, blue))]), bit)
	w := s.among(blue, red, green)
	s.addBlue(k, s.rankOf[w.end(blue, Left)])
	s.addBlue(k, s.rankOf[w.end(blue, Right)])
	s.addBlue(k, s.rankOf[w.end(blue, Up)])
	s.addBlue(k, s.rankOf[w.end(blue, Down)])
}

// moveLoneBlue moves a blue piece that no other can stop, by a table of the chart.
func (s *search) moveLoneBlue(k key, blue uint64, table *[cells]cellSet) {
	var set0, set1, set2, set3 uint64
	for ; blue != 0; blue &= blue - 1 {
		set := &table[k.firstBlue(blue)]
		set0, set1, set2, set3 = set0|set[0], set1|set[1], set2|set[2], set3|set[3]
	}
	s.addSet(k, set0, set1, set2, set3)
}

// backward puts all states that are one move before the frontier into the inbox.
func (s *search) backward(frontier []bundle) {
	for _, b := range frontier {
		k, blue := b.key, b.blue
		red, green := s.cellOf[k.red()], s.cellOf[k.green()]
		fromRed, fromGreen := &s.views[k.word()][red], &s.views[k.word()][green]

		if w := s.beside(red, green); uint64(w.arrivals())|blue&fromRed.next != 0 {
			s.pull(k&^redBits, 1<<redShift, blue, red, w)
		}
		if w := s.beside(green, red); uint64(w.arrivals())|blue&fromGreen.next != 0 {
			s.pull(k&^greenBits, 1, blue, green, w)
		}

		blue &= s.atWall[k.word()] | fromRed.next | fromGreen.next
		inSight := blue & (fromRed.sight | fromGreen.sight)
		if lone := blue &^ inSight; lone != 0 {
			s.moveLoneBlue(k, lone, &s.origins)
		}
		for ; inSight != 0; inSight &= inSight - 1 {
			c := s.cellOf[k.firstBlue(inSight)]
			s.pullBlue(k, c, s.among(c, red, green))
		}
	}
}

// pull takes back a move of the red or green piece on p, whose leeway without
// blue is w. Its rank times unit completes the key.
func (s *search) pull(k, unit key, blue uint64, p cell, w leeway) {
	views := &s.views[k.word()]
	for open := w.arrivals(); open != 0; open &= open - 1 {
		d := firstLane(open)
		s.pullAlong(k, unit, blue, p, d.step(), w.length(d))
	}
	// Where blue is next to the piece, it may be what stopped it.
	for next := blue & views[p].next; next != 0; next &= next - 1 {
		d := heading(s.cellOf[k.firstBlue(next)], p)
		s.pullAlong(k, unit, next&-next, p, d.step(), w.length(d))
	}
}

// pullAlong walks the piece back, and drops each state whose blue piece it runs into.
func (s *search) pullAlong(k, unit key, blue uint64, p, step cell, length uint8) {
	views := &s.views[k.word()]
	for ; length > 0; length-- {
		p += step
		blue &^= views[p].here
		s.add(k+unit*key(s.rankOf[p]), blue)
	}
}

// pullBlue takes back a move of the blue piece on p, whose leeway is w.
func (s *search) pullBlue(k key, p cell, w leeway) {
	for open := w.arrivals(); open != 0; open &= open - 1 {
		d := firstLane(open)
		end := w.end(p, d)
		ray := func(word int) uint64 { return s.views[word][p].ray[d] &^ s.views[word][end].ray[d] }
		s.addSet(k, ray(0), ray(1), ray(2), ray(3))
	}
}

func firstLane(w leeway) Direction {
	return Direction(bits.TrailingZeros64(uint64(w))/laneBits) % directions
}
