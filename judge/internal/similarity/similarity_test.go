package similarity

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/store"
)

// function makes up a C function of twelve lines. Its names start with the prefix.
func function(seed int, prefix string) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	variable := func() string { return fmt.Sprint(prefix, random.IntN(6)) }
	var expression func(depth int) string
	expression = func(depth int) string {
		switch choice := random.IntN(8); {
		case depth == 0 && choice < 6:
			return variable()
		case depth == 0:
			return fmt.Sprint(random.IntN(100))
		case choice == 0:
			return variable() + "[" + expression(depth-1) + "]"
		case choice == 1:
			return variable() + "(" + expression(depth-1) + ")"
		}
		return expression(depth-1) + " " + string("+-*/%&|^<>"[random.IntN(10)]) + " " + expression(random.IntN(depth))
	}
	code := fmt.Sprintf("int %s_%d(int %s) {\n", prefix, seed, variable())
	for range 10 {
		form := []string{"  %s = %s;\n", "  if (%s) return %s;\n", "  while (%s) %s;\n", "  int %s = %s;\n"}[random.IntN(4)]
		code += fmt.Sprintf(form, variable(), expression(2))
	}
	return code + "}\n"
}

// program has the functions with the seeds from first on.
func program(prefix string, first, count int) string {
	var code strings.Builder
	for i := range count {
		code.WriteString(function(first+i, prefix))
	}
	return code.String()
}

func entry(name, code string) *Entry {
	return &Entry{Name: name, Files: []File{{Path: "main.c", Text: code}}}
}

// class has entries that share nothing but their opening.
func class(size, functions int, opening string) []*Entry {
	var entries []*Entry
	for i := range size {
		entries = append(entries, entry(fmt.Sprintf("own-%04d", i), opening+program("v", (i+1)*1000, functions)))
	}
	return entries
}

func TestADisguisedCopyComesFirst(t *testing.T) {
	for seed := range 10 {
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		entries := class(12, 6, "")
		victim := random.IntN(len(entries))
		disguised := &Entry{Name: "copy", Files: []File{{"padding.c", program("w", 500, 12)}}}
		for _, i := range random.Perm(6) {
			code := strings.ReplaceAll(function((victim+1)*1000+i, "renamed"), ";\n", " ; // my own\r\n\r\n")
			disguised.Files = append(disguised.Files, File{fmt.Sprint(i, ".cpp"), code})
		}
		pairs := NewIndex(append(entries, disguised), nil).Pairs(2)
		if pairs[0].A != disguised || pairs[0].B != entries[victim] || pairs[0].Score < 0.9 || pairs[1].Score > 0.3 {
			t.Errorf("seed %d: got %v", seed, scoresOf(pairs))
		}
	}
}

func TestStarterCodeAndWhatMostShareDoNotCount(t *testing.T) {
	starter := program("s", 0, 20)
	for name, test := range map[string]struct {
		entries []*Entry
		starter []File
		high    bool
	}{
		"a starter":           {class(3, 2, starter), []File{{"starter.c", starter}}, false},
		"an unchanged one":    {class(3, 0, starter), []File{{"starter.c", starter}}, false},
		"shared by all":       {class(10, 2, starter), nil, false},
		"shared by most":      {append(class(8, 2, starter), entry("a", program("a", 100, 2)), entry("b", program("b", 200, 2))), nil, false},
		"three in a tiny one": {class(3, 2, starter), nil, true},
	} {
		pairs := NewIndex(test.entries, test.starter).Pairs(1)
		if high := len(pairs) > 0 && pairs[0].Score > 0.3; high != test.high {
			t.Errorf("%s: got %v", name, scoresOf(pairs))
		}
	}
}

func TestOneOwnerAndEarlierYearsFormNoPairsAmongThemselves(t *testing.T) {
	files := entry("", program("v", 0, 3)).Files
	entries := []*Entry{{Name: "2025/a", Earlier: true, Files: files}, {Name: "2025/b", Earlier: true, Files: files}}
	for i := range 8 {
		entries = append(entries, &Entry{Name: fmt.Sprint("version-", i), Owner: "team", Files: files})
	}
	pairs := NewIndex(entries, nil).Pairs(0)
	if len(pairs) != 16 || slices.ContainsFunc(pairs, func(p Pair) bool { return p.A.Earlier || !p.B.Earlier || p.Score != 1 }) {
		t.Errorf("got %v", scoresOf(pairs))
	}
}

func TestALargeRingOfCopiesIsFound(t *testing.T) {
	const ring = 2 * sampleAbove
	entries := class(2*ring, 1, "")
	for i := range ring {
		entries = append(entries, entry(fmt.Sprint("ring-", i), program("r", 0, 4)))
	}
	for _, pair := range NewIndex(entries, nil).Pairs(ring * (ring - 1) / 2) {
		if !strings.HasPrefix(pair.A.Name, "ring") || pair.Score != 1 {
			t.Fatalf("%s and %s score %v", pair.A.Name, pair.B.Name, pair.Score)
		}
	}
}

func TestNeitherTheOrderOfEntriesNorTopChangesAScore(t *testing.T) {
	entries := class(30, 2, "")
	all := NewIndex(entries, nil).Pairs(0)
	random := rand.New(rand.NewPCG(1, 3))
	for range 10 {
		random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		top := 1 + random.IntN(100)
		if got := NewIndex(entries, nil).Pairs(top); !slices.Equal(got, all[:top]) {
			t.Errorf("the first %d pairs are %v, not %v", top, scoresOf(got), scoresOf(all[:top]))
		}
	}
}

func TestTheReportShowsMatchesAsTextAndLeavesOutTheStarter(t *testing.T) {
	starter, shared := program("starter", 0, 2), function(50, "v")
	index := NewIndex([]*Entry{
		entry("<b>first", starter+shared),
		{Name: "second", Files: []File{{"<i>.c", "\n\n" + strings.Replace(shared, "\n", " // </pre><script>\x1b\n", 1) + starter}}},
	}, []File{{"starter.c", starter}})
	var page strings.Builder
	if err := index.WriteReport(&page, "hashi", index.Pairs(0)); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"&lt;b&gt;first</b>: main.c, lines 25 to 35": true, "second</b>: &lt;i&gt;.c, lines 3 to 13": true, "&lt;/pre&gt;&lt;script&gt;": true,
		"<script>": false, "\x1b": false, "starter_": false,
	} {
		if strings.Contains(page.String(), text) != want {
			t.Errorf("whether the page has %q is not %t", text, want)
		}
	}
}

func TestSourcesAreDecodedAndToolsFoldersLeftOut(t *testing.T) {
	got := map[string]string{}
	for _, file := range Sources(store.Tree{
		{Path: "src/A.java", Data: []byte("\xff\xfea\x00")}, {Path: "build/CMakeFiles/id.c"}, {Path: "notes.txt"}, {Path: "run", Data: []byte("#!/usr/bin/python3")},
	}) {
		got[file.Path] = file.Text
	}
	if !maps.Equal(got, map[string]string{"src/A.java": "a", "run": "#!/usr/bin/python3"}) {
		t.Errorf("got %q", got)
	}
}

// BenchmarkClass ranks made-up entries of 600 lines and writes the report. A fifth of each
// is shared by all, and another fifth comes from a pool that each entry draws from.
func BenchmarkClass(b *testing.B) {
	for _, size := range []int{250, 1000, 4000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			entries := class(size, 30, program("s", 0, 10))
			for i, e := range entries {
				e.Files = append(e.Files, File{"library.c", program("l", 100+i%40, 10)})
			}
			for b.Loop() {
				index := NewIndex(entries, nil)
				if err := index.WriteReport(io.Discard, "class", index.Pairs(mostPairs)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
