package icpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

func (t *task) CheckData(ctx context.Context) (findings []game.Finding, err error) {
	if _, err := t.pack.readClauses(t.pack.folderPromises(), t.pack.Unused); err != nil {
		return nil, err
	}
	err = t.locally(func(l localRunner) error {
		inputs, err := l.checkInputs(ctx)
		if err != nil {
			return err
		}
		outputs, err := l.checkOutputs(ctx)
		findings = append(inputs, outputs...)
		return err
	})
	for _, dir := range append([]string{"answer_validators"}, otherToolsDirs...) {
		if len(t.pack.children(dir)) > 0 {
			findings = append(findings, game.Finding{Subject: dir + "/", Status: game.Skipped, Detail: "it belongs to another tool, and is not part of the format"})
		}
	}
	for _, place := range slices.Sorted(maps.Keys(t.pack.Unused)) {
		findings = append(findings, game.Finding{Subject: place, Status: game.Skipped, Detail: t.pack.Unused[place]})
	}
	for _, difference := range t.pack.onDOMjudge() {
		findings = append(findings, game.Finding{Subject: "on DOMjudge", Status: game.Noted, Detail: difference})
	}
	return findings, err
}

// checkEach sums up many checks, each of which returns what is wrong with one case, if anything is.
func checkEach(ctx context.Context, subject, kept string, cases []listedCase, check func(context.Context, listedCase) (string, error)) ([]game.Finding, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	faults := make([]string, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i, l := range cases {
		group.Go(func() (err error) {
			if faults[i], err = check(ctx, l); faults[i] != "" {
				faults[i] = l.Name + ": " + faults[i]
			}
			return err
		})
	}
	err := group.Wait()
	finding := game.Finding{Subject: subject, Status: game.Kept, Detail: fmt.Sprintf("%d of %[1]d %s", len(cases), kept)}
	if faults = slices.DeleteFunc(faults, func(fault string) bool { return fault == "" }); len(faults) > 0 {
		finding.Status, finding.Detail = game.Missed, fmt.Sprintf("%d of %d %s; %s", len(cases)-len(faults), len(cases), kept, faults[0])
	}
	return []game.Finding{finding}, err
}

// unbuilt is the finding on a program that cannot run.
func unbuilt(subject string, err error) game.Finding {
	if missing, isMissing := errors.AsType[*build.MissingToolchain](err); isMissing {
		return game.Finding{Subject: subject, Status: game.Skipped, Detail: "it needs " + missing.Command + ", which is not installed"}
	}
	return game.Finding{Subject: subject, Status: game.Missed, Detail: err.Error()}
}

func (l localRunner) checkInputs(ctx context.Context) ([]game.Finding, error) {
	validators, findings, err := l.inputValidators(ctx)
	someDoNotRun := len(findings) > 0
	invalid, invalidErr := l.pack.validationCases(invalidInputDirs)
	outputs, outputsErr := l.pack.validationCases(slices.Concat(invalidOutputDirs, validOutputDirs))
	if err := cmp.Or(err, invalidErr, outputsErr); err != nil {
		return nil, err
	}
	valid := slices.DeleteFunc(slices.Concat(l.pack.Samples, l.pack.Secrets, outputs), func(c listedCase) bool { return c.Static })
	for _, validator := range validators {
		found, err := checkEach(ctx, validator.Path, "inputs are valid", valid, func(ctx context.Context, listed listedCase) (string, error) {
			c, err := l.pack.Case(listed)
			if err != nil {
				return "", err
			}
			return l.validateInput(ctx, validator, c, listed.inputArgs)
		})
		if findings = append(findings, found...); err != nil {
			return nil, err
		}
	}
	// An input with an answer is there for that answer's sake.
	invalid = slices.DeleteFunc(invalid, func(c listedCase) bool { return c.answer != "" })
	found, err := checkEach(ctx, invalidInputDirs[0]+"/", "inputs are rejected", invalid, func(ctx context.Context, listed listedCase) (string, error) {
		c, err := l.pack.Case(listed)
		if err == nil {
			c.Input, err = l.pack.read(listed.input) // its line ends may be its fault
		}
		for _, validator := range validators {
			if objection, err := l.validateInput(ctx, validator, c, listed.inputArgs); err != nil || objection != "" {
				return "", err
			}
		}
		return "no input validator rejects it", err
	})
	if len(found) > 0 && found[0].Status == game.Missed && someDoNotRun { // one of those might
		found[0].Status, found[0].Detail = game.Skipped, "some input validators do not run here; "+found[0].Detail
	}
	return append(findings, found...), err
}

func (l localRunner) checkOutputs(ctx context.Context) (findings []game.Finding, err error) {
	programs, ready := map[string]build.Program{}, !l.Interactive
	for _, program := range l.pack.judgingPrograms() {
		built, err := l.build(ctx, "it", program.Files, program.settings(), build.Interface{})
		if programs[program.Path] = built; err != nil {
			findings, ready = append(findings, unbuilt(program.Path, err)), ready && !strings.HasPrefix(program.Path, "output_validator")
		}
	}
	if !ready {
		return findings, ctx.Err()
	}
	invalid, invalidErr := l.pack.validationCases(invalidOutputDirs)
	valid, validErr := l.pack.validationCases(validOutputDirs)
	if err := cmp.Or(invalidErr, validErr); err != nil {
		return nil, err
	}
	// Only now does the format say that a sample's answer is an output.
	samples := slices.DeleteFunc(slices.Clone(l.pack.Samples), func(c listedCase) bool {
		return l.pack.Legacy || l.pack.Draft || l.Passes > 0 || l.Custom == nil && !l.pack.has(c.base()+".out") || c.Static ||
			l.pack.has(c.base()+".ans.statement") || l.pack.has(c.base()+".interaction")
	})
	for _, set := range []struct {
		dir, kept string
		cases     []listedCase
		want      results.Verdict
	}{
		{sampleDir, "answers are accepted", samples, results.OK},
		{validOutputDirs[0], "outputs are accepted", valid, results.OK},
		{invalidOutputDirs[0], "outputs are rejected", invalid, results.WrongAnswer},
	} {
		found, err := checkEach(ctx, set.dir+"/", set.kept, set.cases, func(ctx context.Context, listed listedCase) (string, error) {
			return l.checkOutput(ctx, programs, listed, set.want)
		})
		if findings = append(findings, found...); err != nil {
			return nil, err
		}
	}
	return findings, nil
}

func (l localRunner) checkOutput(ctx context.Context, programs map[string]build.Program, listed listedCase, want results.Verdict) (string, error) {
	c, err := l.pack.Case(listed)
	result := game.RunResult{Verdict: results.OK, Transcript: c.Answer}
	if file := listed.base() + ".out"; err == nil && l.pack.has(file) {
		result.Transcript, err = l.pack.read(file)
	} else if !inside(listed.base(), sampleDir) {
		return "it has no .out file", err
	}
	if err != nil {
		return "", err
	}
	run := &caseRun{task: l.task, Run: game.Run{Programs: programs, Start: l.start}, testCase: c}
	switch result, err = run.validate(ctx, c.Input, result); {
	case err != nil:
		return err.Error(), ctx.Err()
	case result.Verdict != want:
		return strings.TrimSuffix(fmt.Sprintf("it gets %s: %s", result.Verdict, result.Message), ": "), nil
	}
	return "", nil
}

// validationCases lists the cases that test the validators. They may lack an answer.
func (p *problemPackage) validationCases(dirs []string) (cases []listedCase, err error) {
	for _, dir := range dirs {
		for _, name := range p.under(dir) {
			base, isInput := strings.CutSuffix(name, ".in")
			if !isInput || strings.Contains(name, filesSuffix+"/") {
				continue
			}
			l, err := p.settingsOf(base)
			if l.Name, l.input = groupName(base), name; p.has(base + ".ans") {
				l.answer = base + ".ans"
			}
			if cases = append(cases, l); err != nil {
				return nil, err
			}
		}
	}
	return cases, nil
}

// settingsOf reads the settings of such a case, from data/ down to its own file.
func (p *problemPackage) settingsOf(base string) (listedCase, error) {
	files := []string{base + ".yaml"}
	for dir := path.Dir(base); dir != "."; dir = path.Dir(dir) {
		files = slices.Insert(files, 0, dir+"/"+p.groupFile)
	}
	var data testdata
	for _, file := range files {
		if _, err := p.fillCaseKeys(file, &data.draft, &data.scoreKeys, &data.otherKeys); err != nil {
			return listedCase{}, err
		}
	}
	return p.legacyListing("", data)
}
