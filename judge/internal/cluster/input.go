package cluster

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/store"
)

// An input is a file or a tree that a job names by its hash.
type input struct {
	hash string
	tree bool
	// entry says that it serves one submission, unlike a level.
	entry bool
}

func inputsOf(j job.Job) []input {
	all := []input{{hash: j.Contest.Game.Assets, tree: true}}
	for _, program := range j.Programs {
		all = append(all, input{hash: program.Entry.Build.Source, tree: true, entry: true})
	}
	if j.Level != nil {
		all = append(all, input{hash: j.Level.Hash})
	}
	if j.Check != nil {
		all = append(all, input{hash: j.Check.Files, tree: true})
		for _, level := range j.Check.Levels {
			all = append(all, input{hash: level.Hash})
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
