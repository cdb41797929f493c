package sokoslide

// A slideRange says how far a piece can slide. It has a lane of 16 bits for each
// direction, with as many low bits set as there are free cells. In this unary
// form, the nearest of several obstacles is the AND of their ranges.
type slideRange uint64

const (
	laneBits     = 16
	longestSlide = inner - 1
	// firstSteps is the lowest bit of each lane.
	firstSteps slideRange = 0x0001_0001_0001_0001
)

func lane(d Direction, length int) slideRange { return (1<<length - 1) << (laneBits * d) }

// laneLength counts the bits of a lane. Only 14 of its entries are ever read, and
// it is faster than a count on processors that Go must ask for the instruction.
var laneLength = func() (lengths [1 << laneBits]uint8) {
	for length := range longestSlide + 1 {
		lengths[lane(0, length)] = uint8(length)
	}
	return lengths
}()

// length is the number of cells that the piece can slide.
func (w slideRange) length(d Direction) uint8 { return laneLength[uint16(w>>(laneBits*d&63))] }

// arrivals has the first step of each direction that is open while its opposite
// is not: the piece may have come from there, since it would have stopped here.
func (w slideRange) arrivals() slideRange {
	const leftAndUp = 0x0000_ffff_0000_ffff
	return w &^ (w&leftAndUp<<laneBits | w>>laneBits&leftAndUp) & firstSteps
}

// slides tells how far pieces slide on one level, without walking.
type slides struct {
	// walls is the range of a piece that is alone.
	walls [cells]slideRange
	// piece is the range that another piece allows, by the difference of their
	// cells. A difference that wraps around the grid is harmless, as the border is nearer.
	piece [cells]slideRange
}

func (t *slides) measure(level *Level) {
	for c := range cells {
		t.walls[c], t.piece[c] = 0, ^slideRange(0)
	}
	for d := range Direction(directions) {
		step := d.step()
		for length := range longestSlide {
			t.piece[step*cell(length+1)] &^= lane(d, laneBits) &^ lane(d, length)
		}
		for c := range cells {
			if from := cell(c); level.at(from) == wall || level.at(from+step) != wall {
				continue
			}
			// Each cell of the run that ends here has one more to go than the last.
			for at, length := cell(c), 0; level.at(at) != wall; at, length = at-step, length+1 {
				t.walls[at] |= lane(d, length)
			}
		}
	}
}

// beside is the range of a piece on p with one other piece on the ice.
func (t *slides) beside(p, other cell) slideRange { return t.walls[p] & t.piece[other-p] }

// among is the range of a piece on p with both other pieces on the ice.
func (t *slides) among(p, one, other cell) slideRange { return t.beside(p, one) & t.piece[other-p] }

// end is the cell on which a piece on p comes to rest.
func (w slideRange) end(p cell, d Direction) cell { return p + d.step()*w.length(d) }
