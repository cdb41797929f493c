package similarity

import (
	"cmp"
	"math"
	"slices"
)

const (
	// Short runs survive the rewriting of statements, and long ones seldom match by chance.
	shortRun = 3
	longRun  = 12

	// A run counts less once half of the owners have it, and not at all from commonShare
	// on. Up to fewOwners are never "most", or copies in a small contest would go unseen.
	commonShare = 0.8
	fewOwners   = 4

	// A run in more than sampleAbove entries is used with a chance that falls as their number
	// grows, and its weight is raised to match. Scores stay the same on average, and the work
	// grows with the amount of code, not with the number of pairs.
	sampleAbove = 64
)

// An Index knows which entries have which runs of tokens.
type Index struct {
	entries []*Entry
	// owners numbers the owner of each entry.
	owners     []int
	ownerCount int
	// runs holds those that count and are shared, and runsOf lists them for each entry.
	runs   []sharedRun
	runsOf [][]int32
	// totals is the weight of each entry.
	totals []float64
	// ignored holds the runs of the starter code, and those that most entries share.
	ignored map[runKey]bool
}

type sharedRun struct {
	// entries is in ascending order.
	entries []int32
	weight  float64
}

// A runKey is the hash of a run, with its language's id in the lowest bits.
type runKey uint64

const languageBits = 3

func (k runKey) language() int { return int(k % (1 << languageBits)) }

// An occurrence says that an entry has a run.
type occurrence struct {
	key   runKey
	entry int32
}

// NewIndex reads the entries. Code that is in the starter files does not count.
func NewIndex(entries []*Entry, starter []File) *Index {
	x := &Index{
		entries: entries, owners: make([]int, len(entries)), runsOf: make([][]int32, len(entries)),
		totals: make([]float64, len(entries)), ignored: map[runKey]bool{},
	}
	for _, key := range runKeys(starter) {
		x.ignored[key] = true
	}
	var all []occurrence
	var users [languageCount][]int32
	ownerIDs := map[string]int{}
	for i, entry := range entries {
		owner := cmp.Or(entry.Owner, entry.Name)
		if _, known := ownerIDs[owner]; !known {
			ownerIDs[owner] = len(ownerIDs)
		}
		x.owners[i] = ownerIDs[owner]
		var uses [languageCount]bool
		for _, key := range runKeys(entry.Files) {
			if id := key.language(); !uses[id] {
				uses[id], users[id] = true, append(users[id], int32(i))
			}
			if !x.ignored[key] {
				all = append(all, occurrence{key, int32(i)})
			}
		}
	}
	x.ownerCount = len(ownerIDs)
	x.weigh(all, users)
	return x
}

// weigh fills in the runs and the totals. The users of a language are the entries with code in it.
func (x *Index) weigh(all []occurrence, users [languageCount][]int32) {
	slices.SortFunc(all, func(a, b occurrence) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.entry, b.entry)
	})
	countOwners := x.ownerCounter()
	var rivals [languageCount]int
	for id := range users {
		rivals[id] = countOwners(users[id])
	}
	var having []int32
	for len(all) > 0 {
		key := all[0].key
		for having = having[:0]; len(all) > 0 && all[0].key == key; all = all[1:] {
			having = append(having, all[0].entry)
		}
		weight := x.weight(countOwners(having), rivals[key.language()])
		if weight == 0 {
			x.ignored[key] = true
			continue
		}
		if len(having) > sampleAbove {
			if int(uint64(key>>languageBits)%uint64(len(having))) >= sampleAbove {
				continue
			}
			weight *= float64(len(having)) / sampleAbove
		}
		for _, entry := range having {
			x.totals[entry] += weight
		}
		if len(having) > 1 {
			for _, entry := range having {
				x.runsOf[entry] = append(x.runsOf[entry], int32(len(x.runs)))
			}
			x.runs = append(x.runs, sharedRun{slices.Clone(having), weight})
		}
	}
}

// ownerCounter returns a function that counts the different owners of some entries.
func (x *Index) ownerCounter() func(entries []int32) int {
	lastCall, call := make([]int, x.ownerCount), 0
	return func(entries []int32) (count int) {
		call++
		for _, entry := range entries {
			if owner := x.owners[entry]; lastCall[owner] != call {
				lastCall[owner] = call
				count++
			}
		}
		return count
	}
}

// weight is that of a run which some owners have, of those who use its language. A run
// of one owner weighs as much as a run of two, so that a copy of half an entry scores a half.
func (x *Index) weight(owners, rivals int) float64 {
	weight := math.Log(float64(max(rivals, 2)+1) / float64(max(owners, 2)))
	if share := float64(owners) / float64(x.ownerCount); owners > fewOwners && share > 0.5 {
		weight *= max(0, (commonShare-share)/(commonShare-0.5))
	}
	return weight
}

// score has four decimals.
func (x *Index) score(a, b int, shared float64) float64 {
	return math.Round(shared/min(x.totals[a], x.totals[b])*1e4) / 1e4
}

// runKeys returns each run in the files once.
func runKeys(files []File) []runKey {
	var keys []runKey
	for _, file := range files {
		if l := file.language(); l != nil {
			tokens := l.scan(file.Text)
			keys = l.appendRuns(l.appendRuns(keys, tokens, shortRun), tokens, longRun)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// appendRuns appends the key of the run that starts at each token. All strings are
// alike, and a name stands for the distance to its last use within the run: a = a + b
// matches x = x + y, but not x = y + z.
func (l *language) appendRuns(keys []runKey, tokens []token, length int) []runKey {
	const anyString, newName = 1, 2
	distances := make([]int, len(tokens))
	for i, t := range tokens {
		for back := 1; t.kind == name && back < length && back <= i; back++ {
			if tokens[i-back].hash == t.hash {
				distances[i] = back
				break
			}
		}
	}
	for start := 0; start+length <= len(tokens); start++ {
		var hash uint64
		for i, t := range tokens[start : start+length] {
			switch back := distances[start+i]; {
			case t.kind == quoted:
				hash = mix(hash, anyString)
			case t.kind != name:
				hash = mix(hash, t.hash)
			case back <= i:
				hash = mix(hash, uint64(newName+back))
			default:
				hash = mix(hash, newName)
			}
		}
		keys = append(keys, runKey(hash<<languageBits|uint64(l.id)))
	}
	return keys
}
