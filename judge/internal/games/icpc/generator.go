package icpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

const (
	generatorsDir = "generators"
	// seedWord stands for the seed among a generator's arguments.
	seedWord = "{seed}"
	// noSolution asks for empty answer files.
	noSolution = "none"
)

// A generator draws cases with one of the package's programs, which prints an input.
type generator struct {
	// Program is its name in generators/. It may be left out if there is only one.
	Program string `yaml:"program"`
	// Args follow the seed, unless they have a place for it.
	Args words `yaml:"args"`
	// Group is the one that the cases belong to.
	Group string `yaml:"group"`
	// Solution is the example whose output is the answer file.
	Solution string `yaml:"solution"`

	task *task
}

// find returns the program, and the example that answers, which is nil for empty answers.
func (g *generator) find() (program ownProgram, solution *exampleEntry, err error) {
	p := g.task.pack
	if p.files == nil {
		return program, nil, errNoPath
	}
	tops := slices.DeleteFunc(p.programsIn(generatorsDir), func(top string) bool {
		return slices.Contains([]string{".yaml", ".md", ".txt"}, path.Ext(top)) || g.Program != "" && !ownProgram{Path: top}.isCalled(g.Program)
	})
	switch {
	case len(tops) == 0:
		return program, nil, fmt.Errorf("the package has no %s in %s/", cmp.Or(g.Program, "program"), generatorsDir)
	case len(tops) > 1:
		return program, nil, fmt.Errorf("%s/ has several programs; name one, as in `program: %s`", generatorsDir, path.Base(tops[0]))
	}
	if program, err = p.program(tops[0]); err != nil || g.Solution == noSolution || g.Solution == "" && (p.Interactive || p.MultiPass) {
		return program, nil, err
	}
	examples, err := p.examples()
	examples = slices.DeleteFunc(examples, func(e exampleEntry) bool { return e.Unreadable != nil })
	at := slices.IndexFunc(examples, func(e exampleEntry) bool { return e.Name == g.Solution || g.Solution == "" && e.Model })
	if at < 0 && g.Solution == "" {
		at = slices.IndexFunc(examples, func(e exampleEntry) bool { return inside(e.Name, "accepted") })
	}
	if at < 0 {
		return program, nil, cmp.Or(err, fmt.Errorf("no example %sgives the answers; name one, as in `solution: accepted/NAME`, or write `solution: none`",
			strings.TrimLeft(g.Solution+" ", " ")))
	}
	return program, &examples[at], nil
}

func (g *generator) Reserve(count int) error {
	p := g.task.pack
	g.Group = cmp.Or(strings.Trim(g.Group, "/"), groupName(secretDir))
	groups := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Groups)), func(name string) bool { return !inside(name+"/", groupName(secretDir)) })
	switch _, _, err := g.find(); {
	case p.SubmitAnswer:
		return errors.New("contestants need the inputs of a submit-answer problem, so put them into the package")
	case err != nil:
		return err
	case !slices.Contains(groups, g.Group):
		return fmt.Errorf("the cases cannot join %s; set `group`: %s", text.Quote(g.Group), human.Suggest(g.Group, groups))
	}
	p.generated[g.Group] += count
	g.task.generators = append(g.task.generators, g)
	if err := p.readData(); err != nil {
		return err
	}
	return p.checkSettings(p.Groups[g.Group], dataDir+"/"+g.Group)
}

func (g *generator) Describe() (folder, hash string) {
	program, solution, _ := g.find() // Reserve has reported any fault
	var solved store.Tree
	if solution != nil {
		solved = solution.Files
	}
	return g.Group, store.HashOf(program.Files.Hash(), solved.Hash(), g.Args, g.task.pack.Groups[g.Group].caseSettings)
}

func (g *generator) Generate(ctx context.Context, seed uint64, _ int) (level game.Level, err error) {
	program, solution, err := g.find()
	if err != nil {
		return level, err
	}
	// The seed fits a signed 64-bit integer, which every language has.
	args, number := slices.Clone(g.Args), strconv.FormatUint(seed&^(1<<63), 10)
	if !strings.Contains(strings.Join(args, " "), seedWord) {
		args = slices.Insert(args, 0, seedWord)
	}
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], seedWord, number)
	}
	like := g.task.pack.Groups[cmp.Or(g.Group, groupName(sampleDir))]
	err = g.task.locally(func(l localRunner) error {
		c, err := l.generate(ctx, program, args, like)
		if err == nil && solution != nil {
			c.Answer, err = l.answer(ctx, *solution, c)
		}
		if err == nil {
			level.Data, err = c.Encode()
		}
		return err
	})
	return level, err
}

// generate returns a case without an answer, whose input is valid.
func (l localRunner) generate(ctx context.Context, program ownProgram, args []string, like listedCase) (c testCase, err error) {
	built, err := l.buildOwn(ctx, program)
	if err != nil {
		return c, err
	}
	c.caseSettings = like.caseSettings
	if c.Input, err = l.output(ctx, program.Path, built, args, nil); err != nil {
		return c, err
	} else if len(c.Input) == 0 {
		return c, fmt.Errorf("%s printed nothing; it must write the input to standard output", program.Path)
	}
	validators, _, err := l.inputValidators(ctx) // doctor reports those that do not run
	for _, validator := range validators {
		if objection, err := l.validateInput(ctx, validator, c, like.inputArgs); err != nil || objection != "" {
			return c, cmp.Or(err, fmt.Errorf("%s rejects what %s printed: %s", validator.Path, program.Path, objection))
		}
	}
	return c, err
}

func (l localRunner) answer(ctx context.Context, solution exampleEntry, c testCase) (answer []byte, err error) {
	iface, name := l.Rules().Build, examplesDir+"/"+solution.Name
	if iface.IncludeDir, err = os.MkdirTemp("", "podium-include-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(iface.IncludeDir)) }()
	if err := l.pack.Include.Write(iface.IncludeDir); err != nil {
		return nil, err
	}
	built, err := l.build(ctx, name, solution.Files, solution.Settings, iface)
	if err != nil {
		return nil, err
	}
	built.Spec.Env = append(slices.Clip(built.Spec.Env), onlineJudge)
	return l.output(ctx, name, built, c.Args, c.Input)
}
