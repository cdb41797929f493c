// Package solver is a Hashi entry: it tries 2, 1 and 0 bridges between each pair
// of neighbours. Whatever it prints goes to the log.
package solver

// A link is a place for bridges, from island a to the right or down to island b.
type link struct{ a, b, bridges int }

type search struct {
	islands [][3]int
	links   []link
	missing []int // the bridges that each island still needs
	open    []int // how many of each island's links are not decided
}

// Solve gets each island as x, y and its number, sorted by x and then y. It
// returns each bridge as x1, y1, x2, y2, and a double bridge twice.
func Solve(islands [][3]int) (bridges [][4]int, solvable bool) {
	s := search{islands: islands, open: make([]int, len(islands))}
	for a, from := range islands {
		s.missing = append(s.missing, from[2])
		for axis := 0; axis < 2; axis++ {
			for b := a + 1; b < len(islands); b++ {
				if islands[b][axis] == from[axis] {
					s.links = append(s.links, link{a: a, b: b})
					s.open[a]++
					s.open[b]++
					break
				}
			}
		}
	}
	if !s.decide(0) {
		return nil, false
	}
	for _, l := range s.links {
		for i := 0; i < l.bridges; i++ {
			bridges = append(bridges, [4]int{islands[l.a][0], islands[l.a][1], islands[l.b][0], islands[l.b][1]})
		}
	}
	return bridges, true
}

// decide settles the links from this one on, or leaves all as it was.
func (s *search) decide(next int) bool {
	if next == len(s.links) {
		return s.solved()
	}
	l := &s.links[next]
	s.open[l.a]--
	s.open[l.b]--
	for count := 2; count >= 0; count-- {
		l.bridges = count
		s.missing[l.a] -= count
		s.missing[l.b] -= count
		if s.hopeful(l.a) && s.hopeful(l.b) && (count == 0 || !s.crossed(*l)) && s.decide(next+1) {
			return true
		}
		s.missing[l.a] += count
		s.missing[l.b] += count
	}
	s.open[l.a]++
	s.open[l.b]++
	return false
}

func (s *search) hopeful(island int) bool {
	return s.missing[island] >= 0 && s.missing[island] <= 2*s.open[island]
}

// crossed says whether a bridge is in the link's way.
func (s *search) crossed(l link) bool {
	a, b := s.islands[l.a], s.islands[l.b]
	for _, other := range s.links {
		c, d := s.islands[other.a], s.islands[other.b]
		if other.bridges > 0 && a[0] < d[0] && c[0] < b[0] && a[1] < d[1] && c[1] < b[1] {
			return true
		}
	}
	return false
}

// solved says whether every island has its bridges and is reached from the first.
func (s *search) solved() bool {
	reached := map[int]bool{0: true}
	for range s.islands {
		for _, l := range s.links {
			if l.bridges > 0 && (reached[l.a] || reached[l.b]) {
				reached[l.a], reached[l.b] = true, true
			}
		}
	}
	for island, missing := range s.missing {
		if missing != 0 || !reached[island] {
			return false
		}
	}
	return true
}
