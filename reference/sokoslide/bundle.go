package sokoslide

import "math/bits"

// A bundle is up to 64 states that differ only in the blue piece. A move of
// another piece is made for all of them at once.
type bundle struct {
	// blue is one word of the blue piece's [cellSet].
	blue       uint64
	key        key
	red, green rank
	word       uint8
}

// firstBlue is the rank that the lowest bit of a subset of the bundle stands for.
func (b *bundle) firstBlue(set uint64) rank {
	return b.word*wordBits + rank(bits.TrailingZeros64(set))
}

// A key is a place in a [table]: (word*free + red)*free + green, on a level with
// that many free cells.
type key = uint32

const mostKeys = words * cells * cells

// A slot holds two bits for each state of one key. One bit says which side has seen
// the state. Both mark it as new in the layer that is being built.
type slot [sides]uint64

// A table holds the states that a search has found. It is as large as its level needs.
type table struct {
	slots []slot
	// These are what a step of one in the red rank, and in the word, adds to a key.
	redStride, wordStride key
	// perRed is 2^32 / redStride, rounded up. A product with it is faster than a division.
	perRed uint64
	// meeting holds states that both sides have reached, once there are any.
	meeting bundle
	// used has a bit for each key that may have new states.
	used [mostKeys / wordBits]uint64
	// keys and layerMemory serve nextLayer, which has made so many bundles since the last reset.
	keys        []key
	layerMemory []bundle
	bundles     int
}

// reset empties the table, and sizes it for a number of free cells.
func (t *table) reset(free int) {
	t.redStride, t.wordStride, t.meeting = key(free), key(free*free), bundle{}
	t.perRed = 1<<32/uint64(free) + 1
	size := (free + wordBits - 1) / wordBits * free * free
	if size > cap(t.slots) {
		t.slots = make([]slot, size)
	} else {
		t.slots = t.slots[:size]
		clear(t.slots)
	}
	clear(t.used[:])
	if t.bundles > len(t.layerMemory) {
		t.layerMemory = make([]bundle, t.bundles)
	}
	t.bundles = 0
}

func (t *table) met() bool { return t.meeting.blue != 0 }

func (t *table) keyOf(red, green rank, word uint8) key {
	return key(word)*t.wordStride + key(red)*t.redStride + key(green)
}

// add notes that a side has reached some states.
func (t *table) add(from side, k key, blue uint64) {
	t.used[k%mostKeys/wordBits] |= 1 << (k % wordBits)
	s := &t.slots[k]
	blue &^= s[from]
	if both := blue & s[from^1]; both != 0 {
		t.meeting.key, t.meeting.blue = k, both
	}
	s[0] |= blue
	s[1] |= blue
}

// addSet adds the states in which red and green are as in the bundle, and blue is in the set.
func (t *table) addSet(from side, b *bundle, set *cellSet) {
	from %= sides
	k := t.keyOf(b.red, b.green, 0)
	t.add(from, k, set[0])
	if set[1] != 0 {
		t.add(from, k+t.wordStride, set[1])
	}
	if set[2] != 0 {
		t.add(from, k+2*t.wordStride, set[2])
	}
	if set[3] != 0 {
		t.add(from, k+3*t.wordStride, set[3])
	}
}

// nextLayer returns the new states, in the order of their keys, and leaves them as seen by a side.
func (t *table) nextLayer(from side) []bundle {
	keys := t.takeKeys()
	var layer []bundle
	if t.bundles += len(keys); t.bundles <= len(t.layerMemory) {
		layer = t.layerMemory[t.bundles-len(keys) : t.bundles]
	} else {
		layer = make([]bundle, len(keys))
	}
	for i, k := range keys {
		s := &t.slots[k]
		blue := s[0] & s[1]
		s[from%sides^1] &^= blue
		layer[i] = t.bundleAt(k, blue)
	}
	return layer
}

// takeKeys lists the keys that have new states, in order, and clears used.
func (t *table) takeKeys() []key {
	used, keys, n := t.used[:(len(t.slots)+wordBits-1)/wordBits], t.keys, 0
	for i, set := range used {
		if set == 0 {
			continue
		}
		used[i] = 0
		if n+wordBits > len(keys) {
			keys = append(keys, make([]key, len(keys)+wordBits)...)
		}
		for ; set != 0; set &= set - 1 {
			keys[n] = key(i*wordBits + bits.TrailingZeros64(set))
			n++
		}
	}
	t.keys = keys
	kept := 0
	for _, k := range keys[:n] {
		// A key without new states is written over. A branch would be guessed wrong for half.
		keys[kept] = k
		kept += int(nonzero(t.slots[k][0] & t.slots[k][1]))
	}
	return keys[:kept]
}

func (t *table) bundleAt(k key, blue uint64) bundle {
	row := key(uint64(k) * t.perRed >> 32)
	word := key(uint64(row) * t.perRed >> 32)
	return bundle{blue, k, rank(row - word*t.redStride), rank(k - row*t.redStride), uint8(word)}
}

// nonzero is 0 for 0 and else 1, without a branch.
func nonzero(x uint64) uint64 { return (x | -x) >> 63 }
