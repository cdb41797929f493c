package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// BenchmarkRunCost judges 10 empty static programs on 100 cases with `podium run --jobs 1`,
// from the command's start to its end, with only the builds cached. Beside each
// round it starts the same programs bare and in bwrap. It reports medians for one run.
func BenchmarkRunCost(b *testing.B) {
	const entries, cases, bwrapCases = 10, 100, 20
	for _, tool := range []string{"gcc", "bwrap"} {
		if _, err := exec.LookPath(tool); err != nil {
			b.Skipf("needs %s: it is not installed", tool)
		}
	}
	run := func(command *exec.Cmd) {
		if err := command.Run(); err != nil {
			b.Fatalf("%s: %v", command, err)
		}
	}
	dir, tree := b.TempDir(), store.Tree{
		{Path: "contests.yaml", Data: []byte("contests: {empty: {game: package, path: task}}\n")},
		{Path: "task/problem.yaml", Data: []byte("problem_format_version: 2025-09\nname: Empty\nlimits: {time_limit: 1}\n")},
	}
	for i := range cases {
		name := fmt.Sprintf("task/data/secret/%03d", i)
		tree = append(tree, store.File{Path: name + ".in", Data: fmt.Appendln(nil, i)}, store.File{Path: name + ".ans", Data: []byte("\n")})
	}
	if err := errors.Join(tree.Write(dir), os.MkdirAll(dir+"/submissions/empty", 0o755)); err != nil {
		b.Fatal(err)
	}
	var programs []string
	for i := range entries {
		programs = append(programs, filepath.Join(dir, "submissions/empty", fmt.Sprint("entry-", i)))
		compile := exec.Command("gcc", "-O2", "-static", "-s", "-x", "c", "-o", programs[i], "-")
		compile.Stdin = strings.NewReader(fmt.Sprintf("int id = %d; int main(void) { return 0; }", i))
		run(compile)
	}
	b.Setenv("PODIUM_LOCKS", b.TempDir())
	rounds := 0
	judge := func() {
		rounds++
		out, err := podium(dir, "run", "--jobs", "1", "--format", "json", "--round", fmt.Sprint("r", rounds)).Output()
		round, readErr := results.Read(bytes.NewReader(out))
		if err != nil || readErr != nil || round.Contests[0].Standings[entries-1].Score != cases {
			b.Fatalf("%v, %v: %.2000s", err, readErr, out)
		}
	}
	judge()
	times := map[string][]float64{}
	measure := func(name string, runs int, f func()) {
		begun, used := time.Now(), cpuSeconds()
		f()
		times[name+"-cpu"] = append(times[name+"-cpu"], (cpuSeconds()-used)*1000/float64(runs))
		times[name] = append(times[name], time.Since(begun).Seconds()*1000/float64(runs))
	}
	for b.Loop() {
		measure("podium", entries*cases, judge)
		measure("bare", entries*cases, func() {
			for _, program := range slices.Repeat(programs, cases) {
				run(exec.Command(program))
			}
		})
		measure("bwrap", entries*bwrapCases, func() {
			for _, program := range slices.Repeat(programs, bwrapCases) {
				run(exec.Command("bwrap", "--unshare-all", "--ro-bind", "/usr", "/usr", "--ro-bind", program, "/entry", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "/entry"))
			}
		})
	}
	median := map[string]float64{}
	for name, all := range times {
		slices.Sort(all)
		median[name] = all[len(all)/2]
		b.ReportMetric(median[name], name+"-ms")
	}
	b.ReportMetric(median["podium"]/median["bare"], "podium/bare")
	b.ReportMetric(median["podium"]/median["bwrap"], "podium/bwrap")
	b.ReportMetric(median["podium-cpu"]/median["bare-cpu"], "podium/bare-cpu")
	b.ReportMetric(0, "ns/op")
}

// cpuSeconds is the CPU time of this process and of all that it has waited for.
func cpuSeconds() (sum float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var used syscall.Rusage
		_ = syscall.Getrusage(who, &used) // it fails only for an unknown kind
		sum += time.Duration(used.Utime.Nano() + used.Stime.Nano()).Seconds()
	}
	return sum
}
