package sokoslide

// This file holds the fast search's inner loops. They treat a bundle as a whole
// while the blue piece is out of the others' sight, and take the few states in
// which it is not one by one.

// forward adds the states that are one move after the frontier.
func (s *search) forward(frontier []bundle) {
	for _, b := range frontier {
		redRank, greenRank, word := s.split(b.key)
		red, green := s.cellOf[redRank], s.cellOf[greenRank]
		fromRed, fromGreen := &s.views[word][red], &s.views[word][green]
		noRed, noGreen := b.key-key(redRank)*s.redStride, b.key-key(greenRank)

		redEnds, greenEnds := s.loneEnds[red], s.loneEnds[green]
		if w := s.beside(red, green); w != s.walls[red] {
			redEnds, greenEnds = s.ends(red, w), s.ends(green, s.beside(green, red))
		}
		s.push(noRed, s.redStride, redEnds, fromRed, b.blue)
		s.push(noGreen, 1, greenEnds, fromGreen, b.blue)

		inSight := b.blue & (fromRed.sight | fromGreen.sight)
		var moved cellSet
		moveLoneBlue(&moved, word, b.blue&^inSight, &s.stops)
		for ; inSight != 0; inSight &= inSight - 1 {
			bit, c := inSight&-inSight, s.cellOf[firstRank(word, inSight)]
			if bit&fromRed.sight != 0 {
				s.add(noRed+s.redStride*key(s.end(red, s.among(red, green, c), heading(red, c))), bit)
			}
			if bit&fromGreen.sight != 0 {
				s.add(noGreen+key(s.end(green, s.among(green, red, c), heading(green, c))), bit)
			}
			s.pushBlue(&moved, c, s.among(c, red, green))
		}
		s.addSet(b.key-key(word)*s.wordStride, &moved)
	}
}

// push makes the moves of the red or green piece that blue is not in the way of. Its rank times stride completes the key k.
func (s *search) push(k, stride key, ends fourRanks, v *view, blue uint64) {
	left, right, up, down := k+stride*key(ends.of(Left)), k+stride*key(ends.of(Right)), k+stride*key(ends.of(Up)), k+stride*key(ends.of(Down))
	reached, ray := s.reached, &v.ray
	reached[left] |= blue &^ ray[Left]
	reached[right] |= blue &^ ray[Right]
	reached[up] |= blue &^ ray[Up]
	reached[down] |= blue &^ ray[Down]
	s.use(left)
	s.use(right)
	s.use(up)
	s.use(down)
}

// pushBlue adds to moved the cells on which the blue piece on p, whose range is w, may come to rest.
func (s *search) pushBlue(moved *cellSet, p cell, w slideRange) {
	left, right, up, down := &only[s.end(p, w, Left)], &only[s.end(p, w, Right)], &only[s.end(p, w, Up)], &only[s.end(p, w, Down)]
	moved[0] |= left[0] | right[0] | up[0] | down[0]
	moved[1] |= left[1] | right[1] | up[1] | down[1]
	moved[2] |= left[2] | right[2] | up[2] | down[2]
	moved[3] |= left[3] | right[3] | up[3] | down[3]
}

// moveLoneBlue sets moved to where a blue piece gets that no other can stop, by a table of the geometry.
func moveLoneBlue(moved *cellSet, word uint8, blue uint64, moves *[cells]cellSet) {
	var set0, set1, set2, set3 uint64 // an array would not stay in registers
	for ; blue != 0; blue &= blue - 1 {
		set := &moves[firstRank(word, blue)]
		set0, set1, set2, set3 = set0|set[0], set1|set[1], set2|set[2], set3|set[3]
	}
	moved[0], moved[1], moved[2], moved[3] = set0, set1, set2, set3
}

// backward adds the states that are one move before the frontier.
func (s *search) backward(frontier []bundle) {
	for _, b := range frontier {
		redRank, greenRank, word := s.split(b.key)
		red, green := s.cellOf[redRank], s.cellOf[greenRank]
		fromRed, fromGreen := &s.views[word][red], &s.views[word][green]

		if w := s.beside(red, green); w != s.walls[red] || b.blue&fromRed.hinders != 0 {
			s.pull(b.key-key(redRank)*s.redStride, s.redStride, red, w, word, b.blue)
		} else {
			s.pullLone(b.key-key(redRank)*s.redStride, s.redStride, red, b.blue)
		}
		if w := s.beside(green, red); w != s.walls[green] || b.blue&fromGreen.hinders != 0 {
			s.pull(b.key-key(greenRank), 1, green, w, word, b.blue)
		} else {
			s.pullLone(b.key-key(greenRank), 1, green, b.blue)
		}

		if blue := b.blue & (s.atWall[word] | fromRed.next | fromGreen.next); blue != 0 {
			inSight := blue & (fromRed.sight | fromGreen.sight)
			var moved cellSet
			moveLoneBlue(&moved, word, blue&^inSight, &s.origins)
			for ; inSight != 0; inSight &= inSight - 1 {
				c := s.cellOf[firstRank(word, inSight)]
				s.pullBlue(&moved, c, s.among(c, red, green))
			}
			s.addSet(b.key-key(word)*s.wordStride, &moved)
		}
	}
}

// pull takes back a move of the red or green piece on p, whose range without
// blue is w. Its rank times stride completes the key k.
func (s *search) pull(k, stride key, p cell, w slideRange, word uint8, blue uint64) {
	word %= words
	for open := w.arrivals(); open != 0; open &= open - 1 {
		d := firstLane(open)
		s.walkBack(k, stride, s.line[p][d][1:1+w.length(d)], word, blue)
	}
	// Where blue is next to the piece, it may be what stopped it.
	for next := blue & s.views[word][p].next; next != 0; next &= next - 1 {
		d := heading(s.cellOf[firstRank(word, next)], p)
		s.walkBack(k, stride, s.line[p][d%directions][1:1+w.length(d)], word, next&-next)
	}
}

// pullLone is pull for a piece whose way back no other piece has a part in.
func (s *search) pullLone(k, stride key, p cell, blue uint64) {
	reached := s.reached
	for _, r := range s.originList[p][:s.originCount[p]] {
		to := k + stride*key(r)
		reached[to] |= blue
		s.use(to)
	}
}

// walkBack takes a piece over some cells, and drops each state whose blue piece it runs into.
func (s *search) walkBack(k, stride key, way []rank, word uint8, blue uint64) {
	word %= words
	for _, r := range way {
		blue &^= only[r][word]
		s.add(k+stride*key(r), blue)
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
	return Direction(lowestBit(uint64(w))/laneBits) % directions
}
