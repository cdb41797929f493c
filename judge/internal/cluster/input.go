package cluster

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/store"
)

// An input is a file or a tree that a job names by its hash.
type input struct {
	hash string
	tree bool
}

func inputsOf(j job.Job) []input {
	all := []input{{j.Contest.Game.Assets, true}}
	for _, program := range j.Programs {
		all = append(all, input{program.Entry.Build.Source, true})
	}
	if j.Level != nil {
		all = append(all, input{j.Level.Hash, false})
	}
	if j.Check != nil {
		all = append(all, input{j.Check.Files, true})
		for _, level := range j.Check.Levels {
			all = append(all, input{level.Hash, false})
		}
	}
	return slices.DeleteFunc(all, func(in input) bool { return in.hash == "" })
}

func (in input) String() string {
	if in.tree {
		return "trees/" + in.hash
	}
	return "files/" + in.hash
}

func (in input) pack(from store.Store) ([]byte, error) {
	if !in.tree {
		return from.Get(in.hash)
	}
	tree, err := from.Tree(in.hash)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	err = gob.NewEncoder(&packed).Encode(tree)
	return packed.Bytes(), err
}

// unpack stores what pack returned, if it has the right hash.
func (in input) unpack(data []byte, into store.Store) (err error) {
	var tree store.Tree
	switch {
	case !in.tree && store.Hash(data) == in.hash:
		_, err = into.Put(data)
	case in.tree && gob.NewDecoder(bytes.NewReader(data)).Decode(&tree) == nil && tree.Hash() == in.hash:
		_, err = into.PutTree(tree)
	default:
		err = fmt.Errorf("the server's copy of %s does not match its hash", in)
	}
	return err
}

// An upload is an input on its way to the server. Batches that need the same one wait for each other.
type upload struct {
	lock *semaphore.Weighted
	done bool
}

// provide makes sure that the server has an input.
func (q *Queue) provide(ctx context.Context, in input) error {
	q.mu.Lock()
	if q.uploads[in] == nil {
		q.uploads[in] = &upload{lock: semaphore.NewWeighted(1)}
	}
	u := q.uploads[in]
	q.mu.Unlock()
	if err := u.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer u.lock.Release(1)
	if u.done {
		return nil
	}
	found, err := q.has(ctx, in.String())
	if err == nil && !found {
		var data []byte
		if data, err = in.pack(q.round.Store); err == nil {
			err = q.upload(ctx, in.String(), data)
		}
	}
	u.done = err == nil
	return err
}
