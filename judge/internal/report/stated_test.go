package report

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium/podium/judge/internal/report/sample"
	"github.com/podium/podium/judge/results"
)

// released returns the folder that commit 55ca087 published, with the pages of its site.
func released(tb testing.TB) (fstest.MapFS, results.Round) {
	tb.Helper()
	folder := fstest.MapFS{}
	for _, dir := range []string{"../../cli/testdata/format-1/results/round-1", "testdata/site-format-1"} {
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				folder[name] = &fstest.MapFile{Data: must(fs.ReadFile(os.DirFS(dir), name))}
			}
			return err
		})
		if err != nil {
			tb.Fatal(err)
		}
	}
	return folder, must(results.Read(bytes.NewReader(folder["results.json"].Data)))
}

func publishedFolder(tb testing.TB, round results.Round) fstest.MapFS {
	tb.Helper()
	folder := fstest.MapFS{}
	for name, data := range must(Files(round)) {
		folder[name] = &fstest.MapFile{Data: data}
	}
	for name, page := range writtenSite(tb, round, noReplays) {
		folder[name] = &fstest.MapFile{Data: []byte(page)}
	}
	return folder
}

func statedDifferences(folder fs.FS, round results.Round) (differences, unknown []string) {
	stated, faults := ReadStated(folder, round)
	differences, unknown = CheckStated(round, stated)
	return append(differences, each(faults, error.Error)...), unknown
}

func TestHonestFoldersStateTheirResults(t *testing.T) {
	old, stored := released(t)
	if differences, unknown := statedDifferences(old, stored); len(differences)+len(unknown) > 0 {
		t.Errorf("the released pages: %q, unknown %q", differences, unknown)
	}
	oddNames := sample.Overall(results.BySum)
	oddNames.Contests[0].Name, oddNames.Contests[1].Name = "Data", "overall"
	oddNames.Contests = append(oddNames.Contests, results.Contest{Name: "empty"})
	for name, round := range map[string]results.Round{
		"stored": stored, "typical": sample.Round(), "hostile": sample.Hostile(), "odd names": oddNames, "nothing solved": nothingSolved(), "lower": lowerIsBetter(),
		"icpc": sample.Overall(results.ByICPC), "many entries": sample.Large(30, 3), "many levels": sample.Large(3, 30), "many of both": sample.Large(30, 30),
	} {
		if differences, unknown := statedDifferences(publishedFolder(t, round), round); len(differences)+len(unknown) > 0 {
			t.Errorf("%s: %q, unknown %q", name, differences, unknown)
		}
	}
}

func TestTheReleasedPagesAreReadBack(t *testing.T) {
	stated, _ := ReadStated(released(t))
	for file, want := range map[string][]string{
		"README.md": {"1", "fetcher", "138", "4.5%"}, "index.html": {"1", "fetcher", "138", "4.5%"}, "hamster.csv": {"1", "fetcher", "", "", "ranked", "138"},
	} {
		if !slices.ContainsFunc(stated, func(s Stated) bool {
			return s.File == file && s.Contest == "hamster" && len(s.Rows) == 2 && len(s.Rows[0]) > len(want) && slices.Equal(s.Rows[0][:len(want)], want)
		}) {
			t.Errorf("%s is not read as %q", file, want)
		}
	}
}

// edited returns a folder in which the first match of a pattern in one file is replaced.
func edited(t *testing.T, folder fstest.MapFS, file, pattern, replacement string) fstest.MapFS {
	t.Helper()
	data, expression := folder[file].Data, regexp.MustCompile(pattern)
	at := expression.FindSubmatchIndex(data)
	if at == nil {
		t.Fatalf("%s has no %s", file, pattern)
	}
	copied := fstest.MapFS{file: {Data: slices.Concat(data[:at[0]], expression.Expand(nil, []byte(replacement), data, at), data[at[1]:])}}
	for name, content := range folder {
		if name != file {
			copied[name] = content
		}
	}
	return copied
}

func TestAChangedStandingIsFoundInEveryFile(t *testing.T) {
	old, round := released(t)
	for _, folder := range []fstest.MapFS{old, publishedFolder(t, round)} {
		for _, c := range []struct{ file, pattern, replacement, want string }{
			{"README.md", `\*\*fetcher\*\*( +\| 138 points)`, "**idle**$1", `winner of hamster: stated as "idle"`},
			{"README.md", `\*\*fetcher\*\* wins`, "idle wins", `winner of hamster: stated as ""`},
			{"README.md", `wins with 138`, "wins with 831", "fetcher has 138 points"},
			{"README.md", `2 \| idle`, "1 | idle", `the row of idle has Rank stated as "1"`},
			{"README.md", `138 \|`, "139 |", `Score stated as "139"`},
			{"README.md", `6.563 ms`, "6.563 s", `Time stated as "6.563 s"`},
			{"README.md", `\| fail`, "| pass", `Pass stated as "pass"`},
			{"README.md", `\| +2 \| idle.*\n`, "", "it has 1 row, and the results have 2"},
			{"README.md", `\*\*178\*\*`, "187", `fetcher stated as "187"`},
			{"README.md", `\| wrong-answer`, "| ok", `four stated as "ok"`},
			{"README.md", `## hashi`, "## other", "README.md has no leaderboard of hashi"},
			{"README.md", `## hamster\n`, "$0\n<table><tr><td><td><tr><td>1<td>idle<tr><td>2<td>fetcher</table>\n", `Entry stated as "idle"`},
			{"README.md", `## Data`, "## Final\n\n| Rank | Entry |\n|-|-|\n| 1 | idle |\n\n$0", "Final: there is no such contest"},
			{"hamster.csv", `1,fetcher`, "1,idle", `entry stated as "idle"`},
			{"hamster.csv", `178`, "200", `level cellar stated as "200"`},
			{"hamster.csv", `rank,`, "place,", "no column rank"},
			{"hamster.svg", `>fetcher<`, ">idle<", `place 1 shows "idle"`},
			{"hamster.svg", `>138<`, ">500<", "fetcher has 138 points"},
			{"index.html", `title="fetcher">fetcher`, ">idle", `podium of hamster: place 1 shows "idle"`},
			{"index.html", `<b>fetcher`, "<b>idle", `winner of hamster: stated as "idle"`},
			{"index.html", `<span>138<`, "<span>-138<", `Score stated as "-138"`},
			{"site/hamster/index.html", `>idle</a></td>`, ">other</a></td>", `Entry stated as "other"`},
			{"site/hamster/index.html", `"number">138`, `"number">9`, "chart of hamster"},
			{"site/hamster/idle.html", `(Rank</dt><dd[^>]*>)2`, "${1}1", `Rank stated as "1"`},
			{"site/sokoslide/four.html", `<dt>`, "<dt>Rank</dt><dd>1</dd></div><div><dt>", `Rank stated as "1"`},
		} {
			differences, _ := statedDifferences(edited(t, folder, c.file, c.pattern, c.replacement), round)
			if !strings.Contains(strings.Join(differences, "\n"), c.want) {
				t.Errorf("%s with %s changed: got %q, want %q", c.file, c.pattern, differences, c.want)
			}
		}
	}
	changed := edited(t, old, "README.md", `2.06–6.70 ms`, "3.70–3.74 ms")
	delete(changed, "site/hashi/index.html")
	if differences, _ := statedDifferences(changed, round); len(differences) != 2 {
		t.Errorf("a changed interval and a missing page give %q", differences)
	}
}

func TestAChangedOverallStandingIsFound(t *testing.T) {
	round := sample.Overall(results.ByICPC)
	folder := publishedFolder(t, round)
	for file, pattern := range map[string]string{"README.md": `(\| +)97( \|)`, "overall.csv": `(,)97(,)`, "index.html": `(<span>)97(<)`} {
		if differences, _ := statedDifferences(edited(t, folder, file, pattern, "${1}79${2}"), round); len(differences) != 1 {
			t.Errorf("another penalty in %s gives %q", file, differences)
		}
	}
}

func TestOtherWordsAndRoundingAreNoDifference(t *testing.T) {
	folder, round := released(t)
	reword := strings.NewReplacer(
		"wins with", "takes first place, having reached", "Rank", "Place", "Entry", "Team", "Of bound", "Share", "By level", "Runs",
		"script program", "a script", "6.563 ms", "0.0066 s", "1/1", "1 of 1", "Method", "How it was judged",
		"## Data", "## Thanks\n\n**All** of you.\n\n### Changes\n\n| Level | Why |\n|-|-|\n| pair | typo |\n\n## Files", "\n", "\r\n")
	for name, file := range folder {
		if strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".html") {
			file.Data = []byte(reword.Replace(string(file.Data)))
		}
	}
	if differences, unknown := statedDifferences(folder, round); len(differences) > 0 || !slices.Contains(unknown, "Share") {
		t.Errorf("got %q, unknown %q", differences, unknown)
	}
}

// Whatever the files hold, reading ends, and no one text passes for all of them.
func FuzzReadStated(f *testing.F) {
	folder, round := released(f)
	files := []string{"README.md", "index.html", "hamster.csv", "hamster.svg", "site/hamster/index.html", "site/hamster/idle.html"}
	for _, file := range files {
		f.Add(folder[file].Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range files {
			folder[file] = &fstest.MapFile{Data: data}
		}
		if differences, _ := statedDifferences(folder, round); len(differences) == 0 {
			t.Error("one text passes for every file")
		}
	})
}
