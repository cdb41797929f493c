package sokoslide

import "math/bits"

// This file holds the fast search's inner loops. They treat a bundle as a whole
// while the blue piece is out of the others' sight, and take the few states in
// which it is not one by one.

// forward adds the states that are one move after the frontier, until the sides meet.
func (s *search) forward(frontier []bundle) {
	for i := 0; i < len(frontier) && !s.met(); i++ {
		b := &frontier[i]
		red, green, blue := s.cellOf[b.red], s.cellOf[b.green], b.blue
		fromRed, fromGreen := &s.views[b.word%words][red], &s.views[b.word%words][green]

		// All keys are worked out before the first store, for which later loads might wait.
		w, noRed := s.beside(red, green), b.key-s.rowOf[red]
		v, noGreen := s.beside(green, red), b.key-key(b.green)
		redKeys := [directions]key{s.rowOf[w.end(red, Left)], s.rowOf[w.end(red, Right)], s.rowOf[w.end(red, Up)], s.rowOf[w.end(red, Down)]}
		greenKeys := [directions]rank{s.rankOf[v.end(green, Left)], s.rankOf[v.end(green, Right)], s.rankOf[v.end(green, Up)], s.rankOf[v.end(green, Down)]}
		s.add(fromStart, noRed+redKeys[Left], blue&^fromRed.ray[Left])
		s.add(fromStart, noRed+redKeys[Right], blue&^fromRed.ray[Right])
		s.add(fromStart, noRed+redKeys[Up], blue&^fromRed.ray[Up])
		s.add(fromStart, noRed+redKeys[Down], blue&^fromRed.ray[Down])
		s.add(fromStart, noGreen+key(greenKeys[Left]), blue&^fromGreen.ray[Left])
		s.add(fromStart, noGreen+key(greenKeys[Right]), blue&^fromGreen.ray[Right])
		s.add(fromStart, noGreen+key(greenKeys[Up]), blue&^fromGreen.ray[Up])
		s.add(fromStart, noGreen+key(greenKeys[Down]), blue&^fromGreen.ray[Down])

		inSight := blue & (fromRed.sight | fromGreen.sight)
		var moved cellSet
		moveLoneBlue(&moved, b, blue&^inSight, &s.stops)
		for ; inSight != 0; inSight &= inSight - 1 {
			bit, c := inSight&-inSight, s.cellOf[b.firstBlue(inSight)]
			if bit&fromRed.sight != 0 {
				s.add(fromStart, noRed+s.rowOf[s.among(red, green, c).end(red, heading(red, c))], bit)
			}
			if bit&fromGreen.sight != 0 {
				s.add(fromStart, noGreen+key(s.rankOf[s.among(green, red, c).end(green, heading(green, c))]), bit)
			}
			w := s.among(c, red, green)
			left, right, up, down := s.rankOf[w.end(c, Left)], s.rankOf[w.end(c, Right)], s.rankOf[w.end(c, Up)], s.rankOf[w.end(c, Down)]
			moved.add(left)
			moved.add(right)
			moved.add(up)
			moved.add(down)
		}
		s.addSet(fromStart, b, &moved)
	}
}

// moveLoneBlue sets moved to where a blue piece gets that no other can stop, by a table of the geometry.
func moveLoneBlue(moved *cellSet, b *bundle, blue uint64, moves *[cells]cellSet) {
	var set0, set1, set2, set3 uint64 // an array would not stay in registers
	for ; blue != 0; blue &= blue - 1 {
		set := &moves[b.firstBlue(blue)]
		set0, set1, set2, set3 = set0|set[0], set1|set[1], set2|set[2], set3|set[3]
	}
	moved[0], moved[1], moved[2], moved[3] = set0, set1, set2, set3
}

// backward adds the states that are one move before the frontier, until the sides meet.
func (s *search) backward(frontier []bundle) {
	for i := 0; i < len(frontier) && !s.met(); i++ {
		b := &frontier[i]
		red, green, blue := s.cellOf[b.red], s.cellOf[b.green], b.blue
		fromRed, fromGreen := &s.views[b.word%words][red], &s.views[b.word%words][green]

		if w := s.beside(red, green); uint64(w.arrivals())|blue&fromRed.next != 0 {
			s.pull(b, b.key-s.rowOf[red], s.redStride, red, w)
		}
		if w := s.beside(green, red); uint64(w.arrivals())|blue&fromGreen.next != 0 {
			s.pull(b, b.key-key(b.green), 1, green, w)
		}

		if blue &= s.atWall[b.word%words] | fromRed.next | fromGreen.next; blue == 0 {
			continue
		}
		inSight := blue & (fromRed.sight | fromGreen.sight)
		var moved cellSet
		moveLoneBlue(&moved, b, blue&^inSight, &s.origins)
		for ; inSight != 0; inSight &= inSight - 1 {
			c := s.cellOf[b.firstBlue(inSight)]
			s.pullBlue(&moved, c, s.among(c, red, green))
		}
		s.addSet(fromGoal, b, &moved)
	}
}

// pull takes back a move of the red or green piece on p, whose range without
// blue is w. Its rank times stride completes the key k.
func (s *search) pull(b *bundle, k, stride key, p cell, w slideRange) {
	views := &s.views[b.word%words]
	// Where blue is next to the piece, it may be what stopped it.
	for open, next := w.arrivals(), b.blue&views[p].next; uint64(open)|next != 0; {
		var d Direction
		blue := b.blue
		if open != 0 {
			d, open = firstLane(open), open&(open-1)
		} else {
			d, blue, next = heading(s.cellOf[b.firstBlue(next)], p), next&-next, next&(next-1)
		}
		// The piece walks back, and each state is dropped whose blue piece it runs into.
		for at, step, length := p, d.step(), w.length(d); length > 0; length-- {
			at += step
			blue &^= views[at].here
			s.add(fromGoal, k+stride*key(s.rankOf[at]), blue)
		}
	}
}

// pullBlue adds to moved the cells from which the blue piece on p, whose range is w, may have come.
func (s *search) pullBlue(moved *cellSet, p cell, w slideRange) {
	for open := w.arrivals(); open != 0; open &= open - 1 {
		d := firstLane(open)
		end := w.end(p, d)
		ray := func(word int) uint64 { return s.views[word][p].ray[d] &^ s.views[word][end].ray[d] }
		moved[0], moved[1], moved[2], moved[3] = moved[0]|ray(0), moved[1]|ray(1), moved[2]|ray(2), moved[3]|ray(3)
	}
}

func firstLane(w slideRange) Direction {
	return Direction(bits.TrailingZeros64(uint64(w))/laneBits) % directions
}
