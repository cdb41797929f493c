package search

import (
	"math"
	"slices"
)

// Beliefs estimate how likely each edge is to carry no, one or two bridges, by
// belief propagation over the sums and the crossings. They only steer decisions.
//
// Every product that is added is first rounded by a conversion. Otherwise some
// processors would fuse the two operations, and the search would differ there.
type beliefs struct {
	prior    []odds    // by edge; zero for what is ruled out
	messages [][2]odds // by edge: what its islands A and B say
	// free is how likely it is that no bridge crosses an edge.
	free      []float32
	crossings []crossing
	islands   []int32 // those with an open edge
	grades    []uint8 // by edge: how doubtful its likeliest value is
}

// Odds weigh no, one and two bridges against each other.
type odds [3]float32

// A crossing holds two open edges, and how likely each is to leave the way free for the other.
type crossing struct {
	edges  [2]int32
	yields [2]float32
}

const (
	// minOdds keeps every estimate away from zero, from which it could not return.
	minOdds = 1e-3
	// singleWeight favours single bridges. Beliefs know nothing of connectivity,
	// and a sum that is respace over more edges is more likely to join all islands.
	singleWeight = 3
	// rounds is kept low: on a graph full of loops, more make beliefs too sure of themselves.
	rounds = 4
	// tiny keeps a divisor from being zero.
	tiny = 1e-30
)

// reset makes all values of all edges equally likely.
func (b *beliefs) reset(s *Search) {
	m := len(s.graph.Edges)
	b.prior, b.messages, b.free, b.crossings = zeros(b.prior, m), zeros(b.messages, m), zeros(b.free, m), b.crossings[:0]
	for e := range int32(m) {
		b.messages[e], b.free[e] = [2]odds{{1, 1, 1}, {1, 1, 1}}, 1
		if !s.open(claim(e, some)) {
			continue
		}
		for _, f := range s.graph.Crossing(e) {
			if e < f && s.open(claim(f, some)) {
				b.crossings = append(b.crossings, crossing{[2]int32{e, f}, [2]float32{1, 1}})
			}
		}
	}
}

// believe refines the beliefs in the light of what is known, and lets them steer the search.
func (s *Search) believe() {
	b := &s.beliefs
	if s.believeAt == 0 {
		b.reset(s)
	}
	b.observe(s)
	for range rounds {
		for _, island := range b.islands {
			b.weighIsland(s.graph, island)
		}
		slices.Reverse(b.islands)
		b.weighCrossings()
	}
	s.follow(b)
}

// priors gives an edge's prior odds by its nibble of claims.
var priors = [16]odds{
	0:                      {1, singleWeight, 1},
	1 << some:              {0, singleWeight, 1},
	1 << notDouble:         {1, singleWeight, 0},
	1<<none | 1<<notDouble: {1, 0, 0},
	1<<some | 1<<notDouble: {0, 1, 0},
	1<<some | 1<<double:    {0, 0, 1},
}

func (b *beliefs) observe(s *Search) {
	b.islands = b.islands[:0]
	for e, edge := range s.graph.Edges {
		b.prior[e] = priors[s.claims[edge.A]>>(4*edge.Direction)&0xF]
	}
	for island, claims := range s.claims {
		if ^(claims|claims>>1)&lowerBounds != 0 {
			b.islands = append(b.islands, int32(island))
		}
	}
}

// follow makes the likeliest values the phases, and lists the edges, the surest first.
func (s *Search) follow(b *beliefs) {
	var starts [257]int32
	b.grades = zeros(b.grades, len(b.prior))
	grades := b.grades
	for e := range grades {
		o := b.of(int32(e))
		s.phase[2*e], s.phase[2*e+1] = oneIf(o[0] > o[1]+o[2]), oneIf(o[1] > o[2])
		// The upper bits of a float are its logarithm: here in eighths, from 2^-31 to 1.
		all := o[0] + o[1] + o[2] + tiny
		risk := (all-max(o[0], o[1], o[2]))/all + 1e-9
		grades[e] = uint8(math.Float32bits(risk) >> 20)
		starts[int(grades[e])+1]++
	}
	for grade := range 256 {
		starts[grade+1] += starts[grade]
	}
	for e, grade := range grades {
		s.order.listed[starts[grade]] = int32(e)
		starts[grade]++
	}
	s.order.reset()
}

// oneIf compiles to no branch, for conditions that a processor cannot guess.
func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}

func (b *beliefs) of(e int32) odds {
	prior, messages := &b.prior[e], &b.messages[e]
	return odds{
		float32(prior[0] * messages[0][0] * messages[1][0]),
		float32(prior[1] * messages[0][1] * messages[1][1] * b.free[e]),
		float32(prior[2] * messages[0][2] * messages[1][2] * b.free[e]),
	}
}

// weighIsland tells each edge of an island how well the other three can make up the rest of its sum.
func (b *beliefs) weighIsland(g *Graph, island int32) {
	var in [4]odds
	for direction, e := range &g.Around[island] {
		if e == None {
			in[direction][0] = 1
			continue
		}
		prior, far, free := &b.prior[e], &b.messages[e][direction&1^1], b.free[e]
		in[direction] = odds{prior[0] * far[0], prior[1] * far[1] * free, prior[2] * far[2] * free}
	}
	need := int(g.Need[island])
	for axis := 0; axis < 4; axis += 2 {
		// sums[4+k] weighs k bridges on the other axis, so rest[4-k] weighs k on this one.
		p, q := &in[axis^2], &in[axis^3]
		var sums [16]float32
		sums[4] = p[0] * q[0]
		sums[5] = float32(p[0]*q[1]) + float32(p[1]*q[0])
		sums[6] = float32(p[0]*q[2]) + float32(p[1]*q[1]) + float32(p[2]*q[0])
		sums[7] = float32(p[1]*q[2]) + float32(p[2]*q[1])
		sums[8] = p[2] * q[2]
		rest := (*[5]float32)(sums[need:])
		for direction := axis; direction < axis+2; direction++ {
			e := g.Around[island][direction]
			if e == None {
				continue
			}
			o := &in[direction^1]
			zero := float32(o[0]*rest[4]) + float32(o[1]*rest[3]) + float32(o[2]*rest[2])
			one := float32(o[0]*rest[3]) + float32(o[1]*rest[2]) + float32(o[2]*rest[1])
			two := float32(o[0]*rest[2]) + float32(o[1]*rest[1]) + float32(o[2]*rest[0])
			scale := 1 / (zero + one + two + tiny)
			t := &b.messages[e][direction&1]
			*t = odds{float32(zero*scale) + minOdds, float32(one*scale) + minOdds, float32(two*scale) + minOdds}
		}
	}
}

func (b *beliefs) weighCrossings() {
	for i := range b.crossings {
		c := &b.crossings[i]
		for side, e := range c.edges {
			o := b.of(e)
			// What the other edge has said is left out, or it would get its own message back.
			yields := o[0]/(o[0]+(o[1]+o[2])/c.yields[side^1]+tiny) + minOdds
			b.free[c.edges[side^1]] *= yields / c.yields[side]
			c.yields[side] = yields
		}
	}
}
