package sokoslide

import (
	"context"
	"slices"
)

// pollInterval is the number of states after which a search looks at its context.
const pollInterval = 1 << 12

// SolveBFS returns a shortest solution, or [ErrUnsolvable], by a breadth-first
// search that is plain enough to be checked by reading.
func SolveBFS(ctx context.Context, level Level) ([]Move, error) {
	if err := level.validate(); err != nil {
		return nil, err
	}
	start, goal := level.ends()
	seen := new([cells][cells][cells]bool)
	seen[start[0]][start[1]][start[2]] = true
	queue := []visit{{state: start}}
	for i := 0; i < len(queue); i++ {
		if i%pollInterval == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for piece := range pieces {
			for d := range Direction(directions) {
				s := level.push(queue[i].state, piece, d)
				if seen[s[0]][s[1]][s[2]] {
					continue
				}
				seen[s[0]][s[1]][s[2]] = true
				queue = append(queue, visit{s, int32(i)})
				if s == goal {
					return movesAlong(pathToLast(queue)), nil
				}
			}
		}
	}
	return nil, ErrUnsolvable
}

// A visit is a state and the place in the queue of the state that led to it.
type visit struct {
	state  state
	parent int32
}

func pathToLast(queue []visit) []state {
	var path []state
	for i := int32(len(queue) - 1); i != 0; i = queue[i].parent {
		path = append(path, queue[i].state)
	}
	path = append(path, queue[0].state)
	slices.Reverse(path)
	return path
}
