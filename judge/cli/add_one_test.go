package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/store"
)

// BenchmarkAddOneEntry judges a round of 1,000 scripts on 10 cases, and then measures
// `podium run` after one more is added, from its start to its end, publishing included.
func BenchmarkAddOneEntry(b *testing.B) {
	const entries, cases = 1000, 10
	entry := func(n int) store.File {
		return store.File{Path: fmt.Sprintf("submissions/copy/entry-%d.sh", n), Data: fmt.Appendf(nil, "#!/bin/sh\nread n; echo $n # %d\n", n)}
	}
	dir, tree := b.TempDir(), store.Tree{
		{Path: "contests.yaml", Data: []byte("contests: {copy: {game: package, path: task, limits: {time: 5s}}}\n")},
		{Path: "task/problem.yaml", Data: []byte("name: Copy\n")},
	}
	for i := range cases {
		name := fmt.Sprint("task/data/secret/", i)
		tree = append(tree, store.File{Path: name + ".in", Data: fmt.Appendln(nil, i)}, store.File{Path: name + ".ans", Data: fmt.Appendln(nil, i)})
	}
	for n := range entries {
		tree = append(tree, entry(n))
	}
	b.Setenv("PODIUM_LOCKS", b.TempDir())
	b.Setenv("PODIUM_CACHE", b.TempDir())
	judge := func(added store.Tree, runs int) {
		err := added.Write(dir)
		out, runErr := podium(dir, "run").CombinedOutput()
		if err != nil || runErr != nil || !strings.Contains(string(out), fmt.Sprintf("runs: %d in", runs)) {
			b.Fatalf("%v, %v: %.2000s", err, runErr, out)
		}
	}
	judge(tree, entries*cases)
	for n := entries; b.Loop(); n++ {
		judge(store.Tree{entry(n)}, cases)
	}
}
