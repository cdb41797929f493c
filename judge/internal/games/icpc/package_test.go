package icpc

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

const (
	current = "problem_format_version: 2025-09\n"
	scoring = current + "type: scoring\n"
)

type content = map[string]string

// with adds an empty input and answer for each case.
func with(files content, cases ...string) content {
	all := content{}
	for _, name := range cases {
		all["data/"+name+".in"], all["data/"+name+".ans"] = "", ""
	}
	maps.Copy(all, files)
	return all
}

func folder(tb testing.TB, files content) string {
	var tree store.Tree
	for name, data := range files {
		tree = append(tree, store.File{Path: name, Data: []byte(data)})
	}
	dir := tb.TempDir()
	if err := tree.Write(dir); err != nil {
		tb.Fatal(err)
	}
	return dir
}

// zipped makes a link of a file whose content starts with "->".
func zipped(tb testing.TB, top string, files content) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, data := range files {
		header := &zip.FileHeader{Name: top + name}
		if target, isLink := strings.CutPrefix(data, "->"); isLink {
			header.SetMode(fs.ModeSymlink | 0o777)
			data = target
		}
		w, err := archive.CreateHeader(header)
		if err != nil {
			tb.Fatal(err)
		}
		fmt.Fprint(w, data)
	}
	path := filepath.Join(tb.TempDir(), "task.kpp")
	if err := errors.Join(archive.Close(), os.WriteFile(path, out.Bytes(), 0o644)); err != nil {
		tb.Fatal(err)
	}
	return path
}

func open(t *testing.T, path string) *problemPackage {
	t.Helper()
	p, err := openPackage(path)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAFaultyPackageIsRefusedWithTheCause(t *testing.T) {
	const group, testdata = "data/secret/g/test_group.yaml", "data/secret/testdata.yaml"
	for _, c := range []struct{ problem, file, content, want string }{
		{current + "type: multi-pass", "", "", "calls for a custom validator"},
		{current + "type: [interactive, submit-answer]", "", "", "problem.yaml:2: type: a submit-answer problem runs no program"},
		{current + "type: [scoring, pass-fail]", "", "", "either"},
		{current + "limits: {validation_passes: 3}", "", "", "multi-pass"},
		{current + "limits: {time_limit: 0}", "", "", "must be from"},
		{current + "limits: {time_multiplier: 2}", "", "", "unknown key"},
		{current + "type: interactive", "", "", "calls for a custom validator"},
		{current + "validation: custom", "", "", `unknown key "validation"`},
		{"problem_format_version: 2031-01", "", "", "2031-01"},
		{"limts: {memory: 5}", "", "", `did you mean "limits"`},
		{"float_tolerance: 1e-3", "", "", "unknown key"},
		{current + "constants: {n: {tex: 5}}", "", "", "the key `value`"},
		{"validation: custom", "", "", "calls for a custom validator"},
		{"validation: custom score", "", "", "needs `type: scoring`"},
		{"validation: default interactive", "", "", "expected `default`"},
		{"validator_flags: float_tolerance", "", "", "problem.yaml: float_tolerance needs"},
		{"", "include/a.h", "", "named for its language"},
		{"", "output_validators/v.py", "", "would not be used"},
		{"", "data/secret/lone.in", "", "no .ans"},
		{"", "data/secret/lone.ans", "", "no .in"},
		{"", "data/extra/1.in", "", "belong in"},
		{"", ".timelimit", "soon", "in seconds"},
		{"", group, "", "is testdata.yaml"},
		{"", testdata, "grading: custom", "needs a program in graders/"},
		{"", testdata, "accept_score: 3", "needs `type: scoring`"},
		{"", testdata, "grader_flags: mini", `did you mean "min"`},
		{"", testdata, "grader_flags: ignore_sample", "belongs in"},
		{"type: scoring", testdata, "range: 5 nan", "lowest and the highest"},
		{current, testdata, "", "is test_group.yaml"},
		{current, "data/secret/g/2.yaml", "", "belongs to no"},
		{current, "data/secret/big (1).in", "", "big (1).in: the format ignores this file"},
		{current, "data/secret/größe.ans", "", "größe.ans: the format ignores this file"},
		{current, "data/secret/-1.in", "", "-1.in: the format ignores this file"},
		{current, "data/secret/g/2.in.txt", "", "2.in.txt: this file would be ignored"},
		{current, "data/secret/g/1.in.txt", "", "1.in.txt: this file would be ignored"},
		{"", "data/secret/g/1.in.2", "", "1.in.2: this file would be ignored"},
		{current, "data/secret/g/1.in.yaml", "", "belongs to no"},
		{current, "data/secret/g/1.files/a b.png", "", "the format ignores this file"},
		{"limits: {stack: 64}", "", "", `unknown key "stack"`},
		{"", "data/secret/g/2.inp", "", "2.inp: this file would be ignored"},
		{current, "data/secret/g/01.files/map", "", "01.files: these files have no .in"},
		{current, "data/secret/g/deep/test_group.yaml", "max_score: 1", "can be groups"},
		{current, "data/secret/g/1.yaml", "output_validator_args: [loose]", `1.yaml: the default validator has no flag "loose"`},
		{current, group, "output_validator_args: [float_tolerance, 1, float_absolute_tolerance, 1]", "set twice"},
		{current, group, "static_validation_score: pass-fail", "needs a program in static_validator/"},
		{current, group, "static_validator_args: [a]", "need a static_validation_score"},
		{current, group, "max_score: 3", "`type: scoring`"},
		{scoring, group, "", "needs a max_score"},
		{scoring, group, "score_aggregation: sum", "needs a max_score"},
		{scoring, group, "max_score: 1\nrequire_pass: secret/g", "earlier pass-fail group"},
	} {
		files := with(content{problemFile: c.problem}, "secret/g/1")
		if c.file != "" {
			files[c.file] = c.content
		}
		if _, err := openPackage(folder(t, files)); !errors.As(err, new(*text.Error)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %s %q: got %v, want %q", c.problem, c.file, c.content, err, c.want)
		}
	}
}

func TestTwoFilesForOnePartOfACaseAreRefused(t *testing.T) {
	for _, name := range []string{"data/secret/1.IN", "data/secret/1.Ans"} {
		if _, err := openPackage(zipped(t, "", with(content{problemFile: "", name: ""}, "secret/1"))); err == nil || !strings.Contains(err.Error(), "letter case") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFolderAndItsZipGiveTheSameCases(t *testing.T) {
	files := with(content{
		problemFile:                   current + "constants: {eps: 0.5}\nlimits: {time_limit: 1.5, memory: 64, code: 2}",
		"data/secret/test_group.yaml": `output_validator_args: [float_tolerance, "{{eps}}"]`,
		"data/secret/a/2.yaml":        "args: [--fast]\noutput_validator_args: []",
		"data/secret/a/2.files/map":   "x",
		"data/secret/a/3.IN":          "{{eps}}", "data/secret/a/3.Ans": "",
		"data/secret/.DS_Store": "", "data/secret/a/1.in~": "", "data/secret/README.md": "",
	}, "sample/1", "secret/a/1", "secret/a/2", "secret/a/deep/1")
	want := `secret/a/1 [] [float_tolerance 0.5] "" 0; secret/a/2 [--fast] [] "" 1; ` +
		`secret/a/3 [] [float_tolerance 0.5] "{{eps}}" 0; secret/a/deep/1 [] [float_tolerance 0.5] "" 0`
	hashes := map[string]bool{}
	for _, path := range []string{folder(t, files), zipped(t, "", files), zipped(t, "task/", files)} {
		p := open(t, path)
		var got []string
		for _, l := range p.Secrets {
			c, err := p.Case(l)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprintf("%s %v %v %q %d", l.Name, c.Args, c.ValidatorArgs, c.Input, len(c.Files)))
		}
		if l := p.Limits; strings.Join(got, "; ") != want || len(p.Samples) != 1 || l.Time != 1500*time.Millisecond || l.Memory != 64<<20 || l.Code != 2<<10 {
			t.Errorf("%s: got %q, %+v", path, got, l)
		}
		hash, _ := p.Hash()
		hashes[hash] = true
	}
	if len(hashes) != 1 {
		t.Errorf("the hashes differ: %v", hashes)
	}
}

func TestLinksStayInsideThePackage(t *testing.T) {
	files := content{
		problemFile: "", "data/sample/1.in": "in", "data/sample/1.ans": "->1.in", "data/secret/all": "->../sample",
	}
	p := open(t, zipped(t, "task/", files))
	if c, err := p.Case(p.Secrets[0]); err != nil || p.Secrets[0].Name != "secret/all/1" || string(c.Answer) != "in" {
		t.Errorf("got %+v, %v", c, err)
	}
	outside := filepath.Join(folder(t, content{"other": ""}), "other")
	for _, target := range []string{outside, "../../../other", "bad", "."} {
		files["data/secret/bad"] = "->" + target
		dir := folder(t, with(content{problemFile: ""}, "secret/1"))
		if err := os.Symlink(target, filepath.Join(dir, "data/secret/bad")); err != nil {
			t.Fatal(err)
		}
		for _, path := range []string{dir, zipped(t, "", files)} {
			if _, err := openPackage(path); err == nil || !strings.Contains(err.Error(), "link") {
				t.Errorf("a link to %s in %s: got %v", target, path, err)
			}
		}
	}
}

func TestALinkThatIsNeverReadIsPassedOver(t *testing.T) {
	links := content{"problem.pdf": "gone.pdf", "input_validators/v/v.h": "../../../v.h", "output_validator/spare.h": "../../spare.h", "tools/again": "..", "data/secret/1.png": "/gone"}
	files := with(content{problemFile: current, "output_validator/v.c": ""}, "secret/1")
	dir := folder(t, files)
	for name, target := range links {
		files[name] = "->" + target
		link := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{dir, zipped(t, "task/", files)} {
		p := open(t, path)
		_, hashErr := p.Hash()
		public, err := p.public(true)
		if err = errors.Join(err, hashErr); err != nil || len(p.Secrets) != 1 || len(public) != 1 {
			t.Errorf("%s: got %q, %v", path, slices.Collect(maps.Keys(public)), err)
		}
	}
}

// total scores an entry that fails the named cases.
func total(p *problemPackage, failed ...string) float64 {
	var runs []results.Run
	for _, l := range slices.Concat(p.Samples, p.Secrets) {
		run := results.Run{Level: l.Name, Verdict: results.OK, Score: l.Worth.Accepted}
		if slices.Contains(failed, l.Name) {
			run.Verdict, run.Score = results.WrongAnswer, l.Worth.Rejected
		}
		runs = append(runs, run)
	}
	return p.Root.Scores(runs, nil).Score
}

func TestGroupsScoreAsSpecified(t *testing.T) {
	cases := []string{"sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2", "secret/c/1", "secret/c/2"}
	for _, c := range []struct {
		files content
		// want is keyed by the failed cases.
		want map[string]float64
	}{
		{content{
			problemFile:                     scoring,
			"data/secret/a/test_group.yaml": "max_score: 20",
			"data/secret/b/test_group.yaml": "max_score: 30\nrequire_pass: sample",
			"data/secret/c/test_group.yaml": "max_score: 50\nscore_aggregation: sum\nrequire_pass: [secret/b]",
		}, map[string]float64{"": 100, "secret/a/2": 80, "secret/c/1": 75, "secret/b/1": 20, "sample/1": 20}},
		{content{
			problemFile:                     scoring,
			"data/secret/test_group.yaml":   "score_aggregation: min",
			"data/secret/a/test_group.yaml": "max_score: 70\nscore_aggregation: min",
			"data/secret/b/test_group.yaml": "max_score: 80\nscore_aggregation: sum",
			"data/secret/c/test_group.yaml": "max_score: 90",
		}, map[string]float64{"sample/1": 70, "secret/b/1": 40, "secret/a/1": 0}},
		{content{problemFile: "type: scoring"}, map[string]float64{"": 7, "secret/c/2": 0}},
		{content{
			problemFile: "type: scoring", "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample always_accept",
		}, map[string]float64{"": 6, "sample/1 secret/a/1": 5}},
		{content{
			problemFile:                   "type: scoring",
			"data/testdata.yaml":          "on_reject: continue\ngrader_flags: ignore_sample",
			"data/secret/testdata.yaml":   "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted",
			"data/secret/a/testdata.yaml": "accept_score: 20\ngrader_flags: min",
			"data/secret/c/testdata.yaml": "grader_flags: no_errors",
			"data/secret/b/testdata.yaml": "on_reject: break\naccept_score: 10\nreject_score: -4\ngrader_flags: always_accept max avg",
		}, map[string]float64{"": 32, "secret/a/2": 12, "secret/b/1": 18, "secret/b/2": 25, "secret/c/1": 30}},
		{content{ // each key comes from the nearest file that has it
			problemFile:                   "type: scoring",
			"data/testdata.yaml":          "on_reject: continue\ngrader_flags: ignore_sample always_accept",
			"data/secret/testdata.yaml":   "accept_score: 10",
			"data/secret/a/testdata.yaml": "grader_flags: min",
		}, map[string]float64{"": 50, "secret/b/1": 40, "secret/a/2": 40}},
		{content{problemFile: "type: scoring", "data/testdata.yaml": "grader_flags: ignore_sample"}, map[string]float64{"": 6, "sample/1": 0}},
		{content{problemFile: "type: scoring\ngrading: {accept_score: 2}"}, map[string]float64{"": 14}},
		{content{problemFile: scoring, "data/secret/test_group.yaml": "max_score: 60"}, map[string]float64{"": 60, "secret/a/1": 50}},
		{content{
			problemFile:                 "problem_format_version: 2023-07-draft\ntype: scoring",
			"data/secret/testdata.yaml": "scoring: {score: 12, aggregation: min}",
		}, map[string]float64{"": 12, "secret/a/1": 0}},
		{content{
			problemFile:                 "problem_format_version: 2023-07-draft\ntype: scoring",
			"data/secret/testdata.yaml": "accept_score: 3",
		}, map[string]float64{"": 19}},
	} {
		p := open(t, folder(t, with(c.files, cases...)))
		for failed, want := range c.want {
			if got := total(p, strings.Fields(failed)...); got != want {
				t.Errorf("%v, failing %q: got %v, want %v", c.files, failed, got, want)
			}
		}
	}
}

func TestThePublicPartTellsNothingElse(t *testing.T) {
	p := open(t, folder(t, with(content{
		problemFile:                      "# SPOILER\nvalidation: custom\nkeywords: SPOILER\nidea: SPOILER",
		"problem_statement/problem.tex":  "",
		"problem_statement/solution.tex": "SPOILER",
		"output_validators/check.py":     "",
		"submissions/accepted/a.py":      "SPOILER",
		"data/testdata.yaml":             "output_validator_flags: strict # SPOILER",
		"data/sample/1.desc":             "SPOILER",
		"data/secret/1.in":               "SPOILER",
	}, "sample/1", "secret/1")))
	public, err := p.public(true)
	if err = errors.Join(err, p.addPrograms(public)); err != nil || strings.Contains(fmt.Sprintf("%s", public), "SPOILER") {
		t.Fatalf("got %s, %v", public, err)
	}
	files := content{}
	for name, data := range public {
		files[name] = string(data)
	}
	if again := open(t, folder(t, files)); again.Validators[0].Files.Hash() != p.Validators[0].Files.Hash() || fmt.Sprint(again.Samples[0].caseSettings) != fmt.Sprint(p.Samples[0].caseSettings) {
		t.Errorf("the public package judges otherwise: %+v", again)
	}
	if public, _ = p.public(false); len(public) != 3 {
		t.Errorf("without judging, got %s", public)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(scoring, "max_score: 5\nscore_aggregation: min", "accepted/{a,b}.*: {score: [1, 2], secret/*: {required: [TLE]}}")
	f.Add("type: scoring\nlimits: {time_multiplier: 3}", "range: -inf 3\ngrader_flags: avg", "accepted: {permitted: AC}")
	f.Fuzz(func(t *testing.T, problem, group, examples string) {
		groupFile := legacyGroupFile
		if strings.Contains(problem, "2025-09") {
			groupFile = currentGroupFile
		}
		p, err := openPackage(zipped(t, "", with(content{
			problemFile: problem, "data/secret/" + groupFile: group, examplesFile: examples, "submissions/accepted/a.py": "",
		}, "secret/1")))
		if err == nil {
			total(p)
			_, err = p.examples()
		}
		if err != nil && !errors.As(err, new(*text.Error)) && !errors.Is(err, errNoProblem) {
			t.Errorf("an error without a place: %v", err)
		}
	})
}
