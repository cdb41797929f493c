package search

// An order ranks the edges by their part in recent conflicts. It is a heap that
// holds at least all open edges.
type order struct {
	activity []uint64
	step     uint64
	heap     []int32
	place    []int32 // in the heap, or None
}

func newOrder(edges int) order {
	o := order{activity: make([]uint64, edges), step: 1 << 20, heap: make([]int32, edges), place: make([]int32, edges)}
	for e := range int32(edges) {
		o.heap[e], o.place[e] = e, e
		o.activity[e] = uint64(int32(edges) - e)
	}
	return o
}

func (o *order) bump(e int32) {
	o.activity[e] += o.step
	if o.place[e] != None {
		o.rise(e, o.place[e])
	}
}

// decay makes later bumps count for more.
func (o *order) decay() {
	if o.step += o.step / 16; o.step > 1<<56 {
		o.step >>= 30
		for e := range o.activity {
			o.activity[e] >>= 30
		}
	}
}

func (o *order) release(e int32) {
	if o.place[e] == None {
		o.heap = append(o.heap, e)
		o.rise(e, int32(len(o.heap)-1))
	}
}

func (o *order) rise(e, at int32) {
	for at > 0 {
		parent := o.heap[(at-1)/2]
		if o.activity[parent] >= o.activity[e] {
			break
		}
		o.heap[at], o.place[parent] = parent, at
		at = (at - 1) / 2
	}
	o.heap[at], o.place[e] = e, at
}

// drop removes the first edge.
func (o *order) drop() {
	n := int32(len(o.heap) - 1)
	first, e := o.heap[0], o.heap[n]
	at := int32(0)
	for child := int32(1); child < n; child = 2*at + 1 {
		if child+1 < n && o.activity[o.heap[child+1]] > o.activity[o.heap[child]] {
			child++
		}
		if o.activity[o.heap[child]] <= o.activity[e] {
			break
		}
		o.heap[at], o.place[o.heap[child]] = o.heap[child], at
		at = child
	}
	o.heap[at], o.place[e] = e, at
	o.heap, o.place[first] = o.heap[:n], None
}
