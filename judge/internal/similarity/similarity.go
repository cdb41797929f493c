// Package similarity ranks pairs of entries by the code that they share.
//
// An entry is the set of its runs of tokens, with names and strings blanked, so
// that renaming, reformatting and reordering change little. A run weighs more
// the fewer owners have it. A pair's score is the weight that it shares, as a
// part of the smaller entry's weight, so that padding a copy does not hide it.
//
// The runs have 3 and 12 tokens. One loses weight once half of the owners have it, and is
// ignored from four fifths on, unless no more than four have it.
package similarity

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// A File is one file of an entry. Those that are no sources are passed over.
type File struct {
	// Path is relative to the entry, with slashes.
	Path string
	Text string
}

// toolFolder matches a path in a folder that CMake or a package manager fills.
var toolFolder = regexp.MustCompile(`(^|/)(CMakeFiles|_deps|node_modules|site-packages)/`)

// Sources returns the files of a tree that can be compared.
func Sources(tree store.Tree) []File {
	const headSize = 256 // enough for a #! line
	var files []File
	for _, file := range tree {
		head := File{Path: file.Path, Text: string(file.Data[:min(len(file.Data), headSize)])}
		if head.language() != nil && !toolFolder.MatchString(file.Path) {
			files = append(files, File{Path: file.Path, Text: text.Decode(file.Data)})
		}
	}
	return files
}

// An Entry is one side of a pair.
type Entry struct {
	Name string
	// Owner is who handed it in; the default is Name. One owner's entries form no pair.
	Owner string
	// Earlier says that it is from another year. Two such entries form no pair.
	Earlier bool
	Files   []File
}

// A Pair is two entries that share code.
type Pair struct {
	A, B *Entry
	// Score is above 0, and is 1 if all that counts in one entry is in the other too.
	Score float64
}

// Pairs returns the pairs with the highest scores, best first, or all if top is 0.
// Entries that share nothing form no pair.
func (x *Index) Pairs(top int) []Pair {
	var pairs []Pair
	least := 0.0
	shared := make([]float64, len(x.entries))
	var partners []int32
	for a, runs := range x.runsOf {
		for _, id := range runs {
			run := x.runs[id]
			for _, b := range slices.Backward(run.entries) {
				if int(b) == a {
					break
				}
				if shared[b] == 0 {
					partners = append(partners, b)
				}
				shared[b] += run.weight
			}
		}
		for _, b := range partners {
			pair := Pair{A: x.entries[a], B: x.entries[b], Score: x.score(a, int(b), shared[b])}
			if pair.Score > 0 && pair.Score >= least && x.owners[a] != x.owners[b] && (!pair.A.Earlier || !pair.B.Earlier) {
				pairs = append(pairs, pair.ordered())
			}
			shared[b] = 0
		}
		partners = partners[:0]
		if top > 0 && len(pairs)/2 > top {
			pairs = best(pairs, top)
			least = pairs[top-1].Score
		}
	}
	return best(pairs, top)
}

// ordered puts this year's entry first, or else the first by name.
func (p Pair) ordered() Pair {
	if p.A.Earlier || !p.B.Earlier && p.B.Name < p.A.Name {
		p.A, p.B = p.B, p.A
	}
	return p
}

func best(pairs []Pair, top int) []Pair {
	slices.SortFunc(pairs, func(p, q Pair) int {
		if p.Score != q.Score {
			return cmp.Compare(q.Score, p.Score)
		}
		return cmp.Or(cmp.Compare(p.A.Name, q.A.Name), cmp.Compare(p.B.Name, q.B.Name))
	})
	if top > 0 && len(pairs) > top {
		return pairs[:top]
	}
	return pairs
}
