package main

import "math/bits"

// grains counts grains by their size. Element 0 is unused.
type grains [largestGrain + 1]int

func (g grains) total() int {
	total := 0
	for size, count := range g {
		total += size * count
	}
	return total
}

func (g grains) plus(other grains) grains {
	for size, count := range other {
		g[size] += count
	}
	return g
}

func (g grains) minus(other grains) grains {
	for size, count := range other {
		g[size] -= count
	}
	return g
}

// smallest returns the size of the smallest grain, or 0 if there is none.
func (g grains) smallest() int {
	for size, count := range g {
		if count > 0 {
			return size
		}
	}
	return 0
}

// fullest returns the grains that come closest to filling a room of at most a
// load. It prefers large ones, since the small ones fill the gaps of later loads.
func (g grains) fullest(room int) grains {
	// Bit n of sums[size] says that grains up to that size can add up to n.
	sums := [largestGrain + 1]uint64{1}
	for size := 1; size <= largestGrain; size++ {
		for count := range min(g[size], room/size) + 1 {
			sums[size] |= sums[size-1] << (count * size)
		}
		sums[size] &= 1<<(room+1) - 1
	}
	var chosen grains
	left := bits.Len64(sums[largestGrain]) - 1
	for size := largestGrain; size >= 1; size-- {
		count := min(g[size], left/size)
		for sums[size-1]&(1<<(left-count*size)) == 0 {
			count--
		}
		chosen[size], left = count, left-count*size
	}
	return chosen
}
