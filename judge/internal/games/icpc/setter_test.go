package icpc

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestWhatToolsWriteIsTaken(t *testing.T) {
	p := open(t, folder(t, with(content{
		problemFile: "type: scoring\nscoring: {objective: min}", "data/bad/1.in": "", "data/invalid_inputs/1.in": "",
	}, "secret/1", "fuzz/1")))
	if !p.Minimize || len(p.Secrets) != 1 {
		t.Errorf("got %+v", p)
	}
}

func TestWhatIsPassedOverIsListed(t *testing.T) {
	p := open(t, folder(t, with(content{
		problemFile: scoring + "difficulty: hard", "data/secret/1.yaml": "answer_validator_args: [x]",
		"data/secret/README.md": "", "data/secret/1.in~": "", "data/secret/make.py": "", "data/secret/1 (copy).png": "",
	}, "secret/1", "sample/1 copy")))
	want := []string{"data/sample/1 copy.ans", "data/sample/1 copy.in", "data/secret/1 (copy).png", "data/secret/1.yaml: answer_validator_args", "problem.yaml: difficulty"}
	if got := slices.Sorted(maps.Keys(p.Unused)); len(p.Samples) != 0 || len(p.Secrets) != 1 || !slices.Equal(got, want) {
		t.Errorf("got %+v, with %q unused", p.Secrets, got)
	}
}

func TestValidatorsAreFoundWhereToolsPutThem(t *testing.T) {
	for want, names := range map[string]string{
		"check.c lib.h":           "output_validators/check.c output_validators/lib.h",
		"a.c lib.h; b.py":         "output_validators/a.c output_validators/lib.h output_validators/second/b.py",
		"run":                     "output_validator/inner/run",
		"__init__.py __main__.py": "output_validator/__init__.py output_validator/__main__.py",
	} {
		files := content{problemFile: "validation: custom"}
		for name := range strings.FieldsSeq(names) {
			files[name] = ""
		}
		var got []string
		for _, validator := range open(t, folder(t, with(files, "secret/1"))).Validators {
			var paths []string
			for _, file := range validator.Files {
				paths = append(paths, file.Path)
			}
			got = append(got, strings.Join(paths, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
	}
}

func TestAnAnswerFileIsFoundByTheEndOfItsPath(t *testing.T) {
	for names, want := range map[string]string{
		"1.out 1.in 2.out":                  "1.out",
		"1.out mine/big/1.TXT":              "mine/big/1.TXT",
		"sample/1.out secret/small/1.out":   "",
		"secret/big/1.ans secret/big/1.out": "secret/big/1.ans secret/big/1.out",
	} {
		if got := strings.Join(answersTo("secret/big/1", nil, strings.Fields(names)), " "); got != want {
			t.Errorf("of %s: got %q, want %q", names, got, want)
		}
	}
}

func TestAnotherCasesAnswerFileIsLeftToIt(t *testing.T) {
	folders := loaded(t, with(content{problemFile: current + "type: submit-answer"}, "secret/1", "secret/big/1")).Folders
	for names, want := range map[string]string{"1.out big/1.out": "1.out", "big/1.out out/1.out": "out/1.out", "big/1.out": "", "old/1.out 1.out": "1.out"} {
		if got := strings.Join(answersTo("secret/1", folders, strings.Fields(names)), " "); got != want {
			t.Errorf("of %s: got %q, want %q", names, got, want)
		}
	}
}

func TestDOMjudgesOtherScoresAreNamed(t *testing.T) {
	for want, files := range map[string]content{
		"":                    {problemFile: "type: scoring", "data/testdata.yaml": "grader_flags: always_accept", "data/secret/testdata.yaml": "grader_flags: min"},
		"once for a group":    {problemFile: "type: scoring", "data/testdata.yaml": "grader_flags: always_accept"},
		"takes no key":        {problemFile: "", "data/testdata.yaml": "output_validator_flags: case_sensitive"},
		"max_score":           {problemFile: scoring},
		"higher score is the": {problemFile: "type: scoring\ngrading: {objective: min}", "data/testdata.yaml": "grader_flags: min"},
	} {
		got := open(t, folder(t, with(files, "secret/1", "secret/2"))).onDOMjudge()
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}

func FuzzParseGrade(f *testing.F) {
	f.Add("AC 12.5\n")
	f.Add("JE 0")
	f.Fuzz(func(t *testing.T, output string) {
		if grade, err := parseGrade([]byte(output)); err == nil && (verdicts[grade.Verdict] == "" || !(math.Abs(grade.Score) <= largestScore)) {
			t.Errorf("got %+v", grade)
		}
	})
}

func TestALooseInputGetsTheFlagsOfItsPackageAlone(t *testing.T) {
	for _, files := range []content{
		{problemFile: "validator_flags: case_sensitive"},
		with(content{
			problemFile:                   current,
			"data/sample/test_group.yaml": "output_validator_args: [case_sensitive]",
			"data/sample/1.yaml":          "output_validator_args: []\nargs: [-x]",
		}, "sample/1"),
	} {
		got := open(t, folder(t, with(files, "secret/1"))).Groups["sample"]
		if !slices.Equal(got.ValidatorArgs, []string{"case_sensitive"}) || len(got.Args) > 0 || got.Worth.Kind != kindUnscored {
			t.Errorf("%q: got %+v", files, got)
		}
	}
}

func TestTheStatementIsHandedOutWithItsConstants(t *testing.T) {
	for _, name := range []string{"statement/problem.en.tex", "problem_statement/problem.en.tex"} {
		p := open(t, folder(t, with(content{problemFile: current + "constants: {n: {value: 50, tex: L}}", name: `\constant{n.tex}^\constant{n}`}, "secret/1")))
		if public, err := p.public(true); err != nil || string(public[name]) != "{L}^{50}" {
			t.Errorf("got %s, %v", public, err)
		}
	}
}

func TestWithoutJudgingASampleShowsOnlyWhatStandsInForIt(t *testing.T) {
	for want, files := range map[string]content{
		"1.interaction":        {problemFile: "validation: custom interactive", "output_validators/v.py": "", "data/sample/1.interaction": ""},
		"1.in 1.out":           {problemFile: current, "data/sample/1.out": ""},
		"1.ans 1.in.statement": {problemFile: current, "data/sample/1.in.statement": ""},
		"1.ans 1.in.download":  {problemFile: current, "data/sample/1.in.download": ""},
	} {
		public, err := open(t, folder(t, with(files, "sample/1", "secret/1"))).public(false)
		if got := strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(public)), " "), sampleDir+"/", ""); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestOnlyTheCurrentVersionForbidsWritingByDefault(t *testing.T) {
	const draft = "problem_format_version: 2023-07-draft\n"
	for problem, want := range map[string]bool{
		"": false, draft: false, draft + "allow_file_writing: false": true, current: true, current + "allow_file_writing: true": false,
	} {
		if got := loaded(t, with(content{problemFile: problem}, "secret/1")).ReadOnly; got != want {
			t.Errorf("%q: got %v", problem, got)
		}
	}
}

func TestAMisnamedFileIsNoPartOfAValidator(t *testing.T) {
	p := open(t, folder(t, with(content{problemFile: current, "output_validator/v.c++": "", "output_validator/v (copy).cpp": ""}, "secret/1")))
	if files := p.Validators[0].Files; len(files) != 1 || files[0].Path != "v.c++" {
		t.Errorf("got %+v", files)
	}
}

func TestTheStackMayFillTheStatedMemory(t *testing.T) {
	if limits := loaded(t, with(content{problemFile: "limits: {memory: 512}"}, "secret/1")).Rules().Limits; limits.Stack != limits.Memory {
		t.Errorf("got %+v", limits)
	}
}
