package sokoslide

import "math/bits"

// A key names the ranks of the red and the green piece, and one word of the
// blue piece's [cellSet]. From the top: 8 bits red, 2 bits word, 8 bits green.
type key uint32

const (
	keys = cells * words * cells

	wordShift     = 8
	redShift      = 10
	greenBits key = cells - 1
	wordField key = (words - 1) << wordShift
	redBits   key = (cells - 1) << redShift
)

func (k key) red() rank   { return rank(k >> redShift) }
func (k key) green() rank { return rank(k) }
func (k key) word() uint8 { return uint8(k>>wordShift) % words }

func (k key) withRed(r rank) key      { return k&^redBits | key(r)<<redShift }
func (k key) withGreen(r rank) key    { return k&^greenBits | key(r) }
func (k key) withWord(word uint8) key { return k&^wordField | key(word)<<wordShift }

// firstBlue is the rank that the lowest bit of a bundle's set stands for.
func (k key) firstBlue(set uint64) rank {
	return k.word()*wordBits + rank(bits.TrailingZeros64(set))
}

// A bundle is up to 64 states that differ only in the blue piece. A move of
// another piece is made for all of them at once.
type bundle struct {
	key  key
	blue uint64
}

// An inbox gathers the states of a search's next layer, and merges those of one key.
type inbox struct {
	blue [keys]uint64
	// used has a bit for each key that may have states.
	used [keys / wordBits]uint64
}

func (in *inbox) add(k key, blue uint64) {
	k %= keys
	in.blue[k] |= blue
	in.used[k/wordBits] |= 1 << (k % wordBits)
}

// addAny is add for a set that is often empty.
func (in *inbox) addAny(k key, blue uint64) {
	k %= keys
	in.blue[k] |= blue
	in.used[k/wordBits] |= nonzero(blue) << (k % wordBits)
}

// addSet adds the states of a whole [cellSet], whose words come apart to stay in registers.
func (in *inbox) addSet(k key, set0, set1, set2, set3 uint64) {
	k = k.withWord(0) % keys
	in.addAny(k, set0)
	in.addAny(k|1<<wordShift, set1)
	in.addAny(k|2<<wordShift, set2)
	// Only a level with hardly a wall needs the last word.
	if set3 != 0 {
		in.add(k|3<<wordShift, set3)
	}
}

// addBlue adds one state.
func (in *inbox) addBlue(k key, blue rank) {
	in.add(k.withWord(blue/wordBits), 1<<(blue%wordBits))
}

// appendKeys appends an empty bundle for each key in use, in order, and forgets
// that they are. No red piece has a rank from free on.
func (in *inbox) appendKeys(list []bundle, free int) []bundle {
	used := in.used[:free<<redShift/wordBits]
	for i, set := range used {
		for ; set != 0; set &= set - 1 {
			list = append(list, bundle{key: key(i*wordBits + bits.TrailingZeros64(set))})
		}
	}
	clear(used)
	return list
}

// nonzero is 0 for 0 and else 1, without a branch.
func nonzero(x uint64) uint64 { return (x | -x) >> 63 }
