// Package solver is a Hashi entry: it narrows down how many bridges each pair of
// neighbours can have, and guesses when that stalls. Whatever it prints goes to the log.
package solver

import "slices"

// A link joins island a to its neighbour b, to the right or below, with least to most bridges.
type link struct{ a, b, least, most int }

// Solve gets each island as x, y and its number, sorted by x and then y. It
// returns each bridge as x1, y1, x2, y2, and a double bridge twice.
func Solve(islands [][3]int) (bridges [][4]int, solvable bool) {
	var links []link
	for a := range islands {
		for axis := 0; axis < 2; axis++ {
			for b := a + 1; b < len(islands); b++ {
				if islands[b][axis] == islands[a][axis] {
					links = append(links, link{a, b, 0, 2})
					break
				}
			}
		}
	}
	solvable = search(islands, links)
	for _, l := range links {
		for i := 0; i < l.least; i++ {
			bridges = append(bridges, [4]int{islands[l.a][0], islands[l.a][1], islands[l.b][0], islands[l.b][1]})
		}
	}
	return bridges, solvable
}

// search settles all links, if that can be done.
func search(islands [][3]int, links []link) bool {
	for narrow(islands, links) && connected(len(islands), links) {
		open := slices.IndexFunc(links, func(l link) bool { return l.least < l.most })
		if open < 0 {
			return true
		}
		guess := slices.Clone(links)
		guess[open].least++
		if search(islands, guess) {
			copy(links, guess)
			return true
		}
		links[open].most = links[open].least
	}
	return false
}

// narrow applies the rules until they change nothing. It returns false if one is broken.
func narrow(islands [][3]int, links []link) bool {
	before := func(a, b int) bool { return islands[a][0] < islands[b][0] && islands[a][1] < islands[b][1] }
	for changed := true; changed; {
		changed = false
		// Each island still needs `missing` bridges, and can do without `spare` possible ones.
		missing, spare := make([]int, len(islands)), make([]int, len(islands))
		for i, island := range islands {
			missing[i], spare[i] = island[2], -island[2]
			for _, l := range links {
				if l.a == i || l.b == i {
					missing[i] -= l.least
					spare[i] += l.most
				}
			}
			if missing[i] < 0 || spare[i] < 0 {
				return false
			}
		}
		for i, l := range links {
			least := max(l.least, l.most-min(spare[l.a], spare[l.b]))
			most := min(l.most, l.least+min(missing[l.a], missing[l.b]))
			for _, other := range links {
				if other.least > 0 && before(l.a, other.b) && before(other.a, l.b) {
					most = 0 // it would cross that bridge
				}
			}
			if least > most {
				return false
			}
			changed = changed || least != l.least || most != l.most
			links[i].least, links[i].most = least, most
		}
	}
	return true
}

// connected says whether the links that may still get a bridge join all islands.
func connected(count int, links []link) bool {
	reached := make([]bool, count)
	reached[0] = true
	for grown := true; grown; {
		grown = false
		for _, l := range links {
			if l.most > 0 && reached[l.a] != reached[l.b] {
				reached[l.a], reached[l.b], grown = true, true, true
			}
		}
	}
	return !slices.Contains(reached, false)
}
