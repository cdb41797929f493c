package server

import (
	"context"
	"slices"
	"sync"
)

// A fairQueue hands out items so that their owners take turns. An owner has at
// most one item out at a time, and then goes to the back.
type fairQueue[T comparable] struct {
	mu sync.Mutex
	// turns lists the owners who have items waiting and none out, and busy those with one out.
	turns, busy []string
	waiting     map[string][]T
	// changed is closed and replaced when an owner gets a turn.
	changed chan struct{}
}

func newFairQueue[T comparable]() *fairQueue[T] {
	return &fairQueue[T]{waiting: map[string][]T{}, changed: make(chan struct{})}
}

func (q *fairQueue[T]) push(owner string, item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting[owner]) == 0 && !slices.Contains(q.busy, owner) {
		q.giveTurn(owner)
	}
	q.waiting[owner] = append(q.waiting[owner], item)
}

func (q *fairQueue[T]) giveTurn(owner string) {
	q.turns = append(q.turns, owner)
	close(q.changed)
	q.changed = make(chan struct{})
}

// take waits for an item. The caller calls done when it has finished with it.
func (q *fairQueue[T]) take(ctx context.Context) (item T, done func(), err error) {
	for ctx.Err() == nil {
		q.mu.Lock()
		if len(q.turns) > 0 {
			owner := q.turns[0]
			item, q.turns, q.busy = q.waiting[owner][0], q.turns[1:], append(q.busy, owner)
			q.waiting[owner] = q.waiting[owner][1:]
			q.mu.Unlock()
			return item, func() { q.finish(owner) }, nil
		}
		changed := q.changed
		q.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return item, nil, ctx.Err()
}

func (q *fairQueue[T]) finish(owner string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.busy = slices.DeleteFunc(q.busy, func(other string) bool { return other == owner })
	if len(q.waiting[owner]) > 0 {
		q.giveTurn(owner)
	} else {
		delete(q.waiting, owner)
	}
}

// list returns the waiting items in the order in which they will go out, if no more come.
func (q *fairQueue[T]) list() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	var items []T
	for turn, owners := 0, slices.Concat(q.turns, q.busy); len(owners) > 0; turn++ {
		owners = slices.DeleteFunc(owners, func(owner string) bool { return len(q.waiting[owner]) <= turn })
		for _, owner := range owners {
			items = append(items, q.waiting[owner][turn])
		}
	}
	return items
}

// place is an item's in [fairQueue.list], from 1, or 0 if it does not wait. It takes no longer for a longer queue of the same owners.
func (q *fairQueue[T]) place(owner string, item T) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	turn := slices.Index(q.waiting[owner], item)
	if turn < 0 {
		return 0
	}
	place, turns := 0, turn+1
	for _, other := range slices.Concat(q.turns, q.busy) {
		if place += min(len(q.waiting[other]), turns); other == owner {
			turns = turn
		}
	}
	return place
}

func (q *fairQueue[T]) count(owner string) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting[owner])
}
