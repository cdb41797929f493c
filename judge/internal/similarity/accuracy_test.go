package similarity

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A labelledContest holds the solutions of one task, which are compared as one contest.
type labelledContest struct {
	entries []*Entry
	pairs   []labelledPair
}

type labelledPair struct {
	a, b string
	// tuning says that the constants of the index were chosen with this pair in view.
	copied, tuning bool
}

func (c *labelledContest) add(tb testing.TB, name, path string) {
	if !slices.ContainsFunc(c.entries, func(e *Entry) bool { return e.Name == name }) {
		c.entries = append(c.entries, &Entry{Name: name, Files: []File{{Path: "Main.java", Text: readText(tb, path)}}})
	}
}

func readText(tb testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func dataFolder(tb testing.TB, variable string) string {
	dir := os.Getenv(variable)
	if dir == "" {
		tb.Skipf("%s does not name the data set's folder", variable)
	}
	return dir
}

// conPlag reads ConPlag (Slobodkin and Sadovnikov, 2023). Its own training pairs are for tuning.
func conPlag(tb testing.TB, version string) map[string]*labelledContest {
	dir := dataFolder(tb, "PODIUM_CONPLAG")
	rows, err := csv.NewReader(strings.NewReader(readText(tb, filepath.Join(dir, "labels.csv")))).ReadAll()
	if err != nil {
		tb.Fatal(err)
	}
	training := wordSet(readText(tb, filepath.Join(dir, "train_pairs.csv")))
	contests := map[string]*labelledContest{}
	for _, row := range rows[1:] {
		a, b, task, pair := row[0], row[1], row[2], row[0]+"_"+row[1]
		if contests[task] == nil {
			contests[task] = &labelledContest{}
		}
		contest := contests[task]
		contest.add(tb, a, filepath.Join(dir, version, pair, a+".java"))
		contest.add(tb, b, filepath.Join(dir, version, pair, b+".java"))
		contest.pairs = append(contest.pairs, labelledPair{a: a, b: b, copied: row[3] == "1", tuning: training[pair]})
	}
	return contests
}

// irPlag reads IR-Plag (Karnalim and others, 2019), where each file is paired with its
// task's original. The first three tasks are for tuning.
func irPlag(tb testing.TB) map[string]*labelledContest {
	dir := dataFolder(tb, "PODIUM_IRPLAG")
	contests := map[string]*labelledContest{}
	for _, task := range "1234567" {
		contest := &labelledContest{}
		contests[string(task)] = contest
		for _, pattern := range []string{"original", "plagiarized/*/*", "non-plagiarized/*"} {
			files, err := filepath.Glob(filepath.Join(dir, "case-0"+string(task), pattern, "*.java"))
			if err != nil || len(files) == 0 {
				tb.Fatalf("task %c has no %s: %v", task, pattern, err)
			}
			for _, file := range files {
				if contest.add(tb, file, file); pattern != "original" {
					contest.pairs = append(contest.pairs, labelledPair{a: contest.entries[0].Name, b: file, copied: pattern[0] == 'p', tuning: task <= '3'})
				}
			}
		}
	}
	return contests
}

// auc is the chance that a copied pair scores above another pair, over all contests together.
func auc(contests map[string]*labelledContest, wanted func(labelledPair) bool) float64 {
	byLabel := map[bool][]float64{}
	for _, contest := range contests {
		scores := scoresOf(NewIndex(contest.entries, nil).Pairs(0))
		for _, pair := range contest.pairs {
			if wanted(pair) {
				byLabel[pair.copied] = append(byLabel[pair.copied], scores[min(pair.a, pair.b)+" "+max(pair.a, pair.b)])
			}
		}
	}
	wins := 0.0
	for _, copied := range byLabel[true] {
		for _, other := range byLabel[false] {
			if copied > other {
				wins++
			} else if copied == other {
				wins += 0.5
			}
		}
	}
	return wins / float64(len(byLabel[true])*len(byLabel[false]))
}

func scoresOf(pairs []Pair) map[string]float64 {
	scores := map[string]float64{}
	for _, pair := range pairs {
		scores[pair.A.Name+" "+pair.B.Name] = pair.Score
	}
	return scores
}

// BenchmarkAccuracy reports the area under the ROC curve on two public sets of labelled pairs.
// PODIUM_CONPLAG names the folder with labels.csv, and PODIUM_IRPLAG the one with case-01.
func BenchmarkAccuracy(b *testing.B) {
	report := func(b *testing.B, contests map[string]*labelledContest) {
		for b.Loop() {
			b.ReportMetric(auc(contests, func(labelledPair) bool { return true }), "AUC-all")
			b.ReportMetric(auc(contests, func(p labelledPair) bool { return p.tuning }), "AUC-tuning")
			b.ReportMetric(auc(contests, func(p labelledPair) bool { return !p.tuning }), "AUC-held-out")
		}
	}
	b.Run("ConPlag-raw", func(b *testing.B) { report(b, conPlag(b, "version_1")) })
	b.Run("ConPlag-without-templates", func(b *testing.B) { report(b, conPlag(b, "version_2")) })
	b.Run("IR-Plag", func(b *testing.B) { report(b, irPlag(b)) })
}
