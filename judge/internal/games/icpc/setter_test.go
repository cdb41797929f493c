package icpc

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestWhatToolsWriteIsTaken(t *testing.T) {
	p := open(t, folder(t, with(content{
		problemFile: "type: scoring\nscoring: {objective: min}", "data/bad/1.in": "", "data/invalid_inputs/1.in": "",
	}, "secret/1", "fuzz/1")))
	if !p.Minimize || len(p.Secrets) != 1 || len(p.Unused()) != 3 {
		t.Errorf("got %+v, with %q unused", p, p.Unused())
	}
}

func TestAMisnamedCaseDoesNotCount(t *testing.T) {
	p := open(t, folder(t, with(content{problemFile: scoring}, "secret/1", "secret/1 copy")))
	if len(p.Secrets) != 1 || p.Secrets[0].Worth.Accepted != 100 || len(p.Misnamed) != 2 {
		t.Errorf("got %+v, with %q misnamed", p.Secrets, p.Misnamed)
	}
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
		got := open(t, folder(t, with(files, "secret/1"))).Loose
		if !slices.Equal(got.ValidatorArgs, []string{"case_sensitive"}) || len(got.Args) > 0 || got.Worth.Kind != Unscored {
			t.Errorf("%q: got %+v", files, got)
		}
	}
}

func TestTheStatementIsHandedOutWithItsConstants(t *testing.T) {
	for _, name := range []string{"statement/problem.en.tex", "problem_statement/problem.en.tex"} {
		p := open(t, folder(t, with(content{problemFile: current + "constants: {n: 50}", name: `2^\constant{n}`}, "secret/1")))
		if public, err := p.Public(true); err != nil || string(public[name]) != "2^{50}" {
			t.Errorf("got %s, %v", public, err)
		}
	}
}

func TestWithoutJudgingASampleShowsOnlyWhatStandsInForIt(t *testing.T) {
	for want, files := range map[string]content{
		"1.interaction":       {problemFile: "validation: custom interactive", "output_validators/v.py": "", "data/sample/1.interaction": ""},
		"1.in 1.out":          {problemFile: current, "data/sample/1.out": ""},
		"1.ans 1.in.download": {problemFile: current, "data/sample/1.in.download": ""},
	} {
		public, err := open(t, folder(t, with(files, "sample/1", "secret/1"))).Public(false)
		if got := strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(public)), " "), sampleDir+"/", ""); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
