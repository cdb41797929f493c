package sokoslide

// A bundle is up to 64 states that differ only in the blue piece. A move of
// another piece is made for all of them at once.
type bundle struct {
	// blue is one word of the blue piece's [cellSet].
	blue uint64
	key  key
}

// A key is a place in a [table]: (word*free + red)*free + green, on a level with
// that many free cells.
type key = uint

const mostKeys = words * cells * cells

// A table holds the states that a search has found, in two words for each key. It
// is as large as its level needs.
type table struct {
	// reached holds where the moves of the current step have led, and seen the layers of both sides.
	reached, seen []uint64
	// keys and layerMemory serve nextLayer, which has filled the memory with so many bundles.
	keys        []uint32
	layerMemory []bundle
	bundles     int
	// These are what a step of one in the red rank, and in the word, adds to a key.
	redStride, wordStride key
	// perRed is 2^32 / redStride, rounded up. A product with it is faster than a division.
	perRed uint64
	// used has a bit for each key that the current step has reached.
	used [mostKeys / wordBits]uint64
}

// reset empties the table, and sizes it for a number of free cells.
func (t *table) reset(free int) {
	t.redStride, t.wordStride = key(free), key(free*free)
	t.perRed = 1<<32/uint64(free) + 1
	size := (free + wordBits - 1) / wordBits * free * free
	// A search ends in the middle of a step.
	for _, k := range t.takeKeys() {
		t.reached[k] = 0
	}
	if size > cap(t.seen) {
		t.reached, t.seen = zeroWords(size), zeroWords(size)
	} else {
		t.reached, t.seen = t.reached[:size], t.seen[:size]
		clear(t.seen)
	}
	t.bundles = 0
}

// zeroWords writes to each page of new memory. One that is read first costs two page faults.
func zeroWords(count int) []uint64 {
	const wordsPerPage = 512
	memory := make([]uint64, count)
	for i := 0; i < count; i += wordsPerPage {
		memory[i] = 0
	}
	return memory
}

func (t *table) keyOf(red, green rank, word uint8) key {
	return key(word)*t.wordStride + key(red)*t.redStride + key(green)
}

// split is the reverse of keyOf.
func (t *table) split(k key) (red, green rank, word uint8) {
	row := key(uint64(k) * t.perRed >> 32)
	plane := key(uint64(row) * t.perRed >> 32)
	return rank(row - plane*t.redStride), rank(k - row*t.redStride), uint8(plane % words)
}

// add notes that the current step has reached some states, whether or not they are new.
func (t *table) add(k key, blue uint64) {
	t.reached[k] |= blue
	t.use(k)
}

func (t *table) use(k key) { t.used[k/wordBits%(mostKeys/wordBits)] |= 1 << (k % wordBits) }

// addSet is add for a set of blue cells. The key is that of the set's first word.
func (t *table) addSet(k key, set *cellSet) {
	t.add(k, set[0])
	if set[1] != 0 {
		t.add(k+t.wordStride, set[1])
	}
	if set[2] != 0 {
		t.add(k+2*t.wordStride, set[2])
	}
	if set[3] != 0 {
		t.add(k+3*t.wordStride, set[3])
	}
}

// firstReached returns some states of a layer that the current step has reached, if there are any.
func (t *table) firstReached(layer []bundle) (bundle, bool) {
	reached := t.reached
	for _, b := range layer {
		if b.blue &= reached[b.key]; b.blue != 0 {
			return b, true
		}
	}
	return bundle{}, false
}

// nextLayer ends a step, and returns its new states in the order of their keys.
func (t *table) nextLayer() []bundle {
	keys := t.takeKeys()
	if len(t.layerMemory)-t.bundles < len(keys) {
		t.layerMemory, t.bundles = make([]bundle, len(keys)+len(t.layerMemory)), 0
	}
	layer, n := t.layerMemory[t.bundles:], 0
	reached, seen := t.reached, t.seen[:len(t.reached)]
	for _, k := range keys {
		blue := reached[k] &^ seen[k]
		seen[k] |= blue
		reached[k] = 0
		// A key without new states is written over. A branch would be guessed wrong for half.
		layer[n] = bundle{blue, key(k)}
		n += int(nonzero(blue))
	}
	t.bundles += n
	return layer[:n]
}

// takeKeys lists the keys that have new states, in order, and clears used.
func (t *table) takeKeys() []uint32 {
	const group = 4
	keys, n := t.keys, 0
	for g := range (len(t.reached) + group*wordBits - 1) / (group * wordBits) {
		sets := (*[group]uint64)(t.used[g*group:])
		if sets[0]|sets[1]|sets[2]|sets[3] == 0 {
			continue
		}
		if n+group*wordBits > len(keys) {
			keys = append(keys, make([]uint32, len(keys)+4*group*wordBits)...)
		}
		for i, set := range sets {
			for first := uint32((g*group + i) * wordBits); set != 0; set &= set - 1 {
				keys[n] = first + uint32(lowestBit(set))
				n++
			}
		}
		*sets = [group]uint64{}
	}
	t.keys = keys
	return keys[:n]
}

// nonzero is 0 for 0 and else 1, without a branch.
func nonzero(x uint64) uint64 {
	if x != 0 {
		return 1
	}
	return 0
}
