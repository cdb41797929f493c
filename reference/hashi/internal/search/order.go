package search

// An order says which edge to decide next: first those of recent conflicts, from
// a heap by activity, and then the others as they are listed.
type order struct {
	edges []edgeOrder
	step  uint64 // what a conflict adds to an activity
	heap  []int32
	// No edge in listed[:next] is open, unless it is in the heap.
	listed []int32
	next   int32
}

type edgeOrder struct {
	activity uint64
	// place is the index in the heap, or None, and rank that in the list.
	place, rank int32
}

const (
	firstStep = 1 << 20
	// memory is the number of conflicts over which an activity fades to about a third.
	memory = 16
)

// reset forgets all conflicts. It follows each change of the list.
func (o *order) reset() {
	o.step, o.heap, o.next = firstStep, o.heap[:0], 0
	for rank, e := range o.listed {
		o.edges[e] = edgeOrder{place: None, rank: int32(rank)}
	}
}

// bump is for an edge that has a value.
func (o *order) bump(e int32) {
	edge := &o.edges[e]
	edge.activity += o.step
	if edge.place != None {
		o.rise(e, edge.place)
	}
}

// decay makes later bumps count for more.
func (o *order) decay() {
	const shift = 30
	if o.step += o.step / memory; o.step > firstStep<<shift {
		o.step >>= shift
		for e := range o.edges {
			o.edges[e].activity >>= shift
		}
	}
}

// release notes that an edge is open again.
func (o *order) release(e int32) {
	if edge := &o.edges[e]; edge.activity == 0 {
		o.next = min(o.next, edge.rank)
	} else if edge.place == None {
		o.push(e)
	}
}

func (o *order) push(e int32) {
	o.heap = append(o.heap, e)
	o.rise(e, int32(len(o.heap)-1))
}

// first returns the edge to look at, which may turn out not to be open.
func (o *order) first() int32 {
	if len(o.heap) > 0 {
		return o.heap[0]
	}
	return o.listed[o.next]
}

// drop passes over the first edge.
func (o *order) drop() {
	n := int32(len(o.heap) - 1)
	if n < 0 {
		o.next++
		return
	}
	first, e := o.heap[0], o.heap[n]
	at := int32(0)
	for child := int32(1); child < n; child = 2*at + 1 {
		if child+1 < n && o.edges[o.heap[child+1]].activity > o.edges[o.heap[child]].activity {
			child++
		}
		if o.edges[o.heap[child]].activity <= o.edges[e].activity {
			break
		}
		o.put(o.heap[child], at)
		at = child
	}
	o.put(e, at)
	o.heap, o.edges[first].place = o.heap[:n], None
}

func (o *order) rise(e, at int32) {
	for ; at > 0 && o.edges[o.heap[(at-1)/2]].activity < o.edges[e].activity; at = (at - 1) / 2 {
		o.put(o.heap[(at-1)/2], at)
	}
	o.put(e, at)
}

func (o *order) put(e, at int32) {
	o.heap[at], o.edges[e].place = e, at
}
