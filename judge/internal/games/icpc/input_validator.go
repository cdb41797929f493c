package icpc

import (
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
)

// An inputValidator is built and ready.
type inputValidator struct {
	ownProgram
	built build.Program
}

// An interpreter runs the input validators that are descriptions of an input.
type interpreter struct {
	commands []string
	// oneNumber describes a line with one number.
	oneNumber string
}

// interpreters are listed by the endings of their files. problemtools installs viva.sh.
var interpreters = map[string]*interpreter{
	".ctd":  {[]string{"checktestdata"}, "INT(1,1) NEWLINE\n"},
	".viva": {[]string{"viva.sh", "viva"}, "<x>;\n"},
}

// inputValidators returns those that can run here, and a finding on each other.
func (l localRunner) inputValidators(ctx context.Context) (validators []inputValidator, findings []game.Finding, err error) {
	for _, top := range slices.Concat(l.pack.programsIn("input_validators"), l.pack.programsIn("input_format_validators")) {
		program, err := l.pack.program(top)
		if err != nil {
			findings = append(findings, game.Finding{Subject: top, Status: game.Skipped, Detail: err.Error()})
			continue
		}
		validator, obstacle := inputValidator{ownProgram: program}, ""
		if interpreter := interpreters[path.Ext(top)]; interpreter != nil {
			validator.built, obstacle, err = l.interpret(ctx, interpreter, program)
		} else {
			validator.built, err = l.build(ctx, "it", program.Files, program.settings(), build.Interface{})
		}
		switch {
		case err != nil:
			findings = append(findings, unbuilt(top, err))
		case obstacle != "":
			findings = append(findings, game.Finding{Subject: top, Status: game.Skipped, Detail: obstacle})
		default:
			validators = append(validators, validator)
		}
	}
	return validators, findings, ctx.Err()
}

// interpret returns a description's command. It tries the interpreter first, since one that fails would seem to reject every input.
func (l localRunner) interpret(ctx context.Context, i *interpreter, program ownProgram) (built build.Program, obstacle string, err error) {
	installed := func(command string) bool { _, err := exec.LookPath(command); return err == nil }
	command, name := i.commands[max(slices.IndexFunc(i.commands, installed), 0)], path.Base(program.Path)
	if built, err = l.build(ctx, "it", program.Files, build.Settings{Run: human.ShellCommand(command, name, inputFile)}, build.Interface{}); err != nil {
		return built, "", err
	}
	// The command may be a script that starts a jar beside it, or the Python that installed it.
	folder := filepath.Dir(built.Spec.Command[0])
	built.Spec.Read = append(slices.Clip(built.Spec.Read), folder, filepath.Join(filepath.Dir(folder), "pyvenv.cfg"))
	built.Spec.Env = append(slices.Clip(built.Spec.Env), "PYTHONUSERBASE="+filepath.Dir(folder))
	trial := testCase{Input: []byte("1\n"), Files: map[string][]byte{name: []byte(i.oneNumber)}}
	if obstacle, err = l.runInputValidator(ctx, inputValidator{program, built}, trial, nil); err != nil {
		obstacle = err.Error()
	}
	if obstacle != "" {
		obstacle = fmt.Sprintf("%s does not work in the sandbox: %s", command, obstacle)
	}
	return built, obstacle, nil
}

// validateInput returns the validator's objection, if it has one. A description gets neither arguments nor files.
func (l localRunner) validateInput(ctx context.Context, validator inputValidator, c testCase, args inputArgs) (string, error) {
	if interpreters[path.Ext(validator.Path)] != nil {
		return l.runInputValidator(ctx, validator, testCase{Input: c.Input}, nil)
	}
	return l.runInputValidator(ctx, validator, c, slices.Concat(args.of(validator.ownProgram), c.Args))
}

func (l localRunner) runInputValidator(ctx context.Context, validator inputValidator, c testCase, args []string) (string, error) {
	spec, valid := validator.built.Spec, exitAccepted
	if spec.Command, spec.Files = slices.Concat(spec.Command, args), c.Files; interpreters[path.Ext(validator.Path)] != nil {
		spec.Files, valid = withPart(c.Files, inputFile, c.Input), 0
	}
	limits := l.ToolLimits // those of the output validator do not apply
	limits.Time, limits.Memory, limits.Output = max(limits.Time, game.DefaultTime), max(limits.Memory, int64(usualMemory)), game.MaxLevelSize
	said, usage, err := l.start.run(ctx, limits.bound(spec), c.Input, limits.Output)
	if usage.Log = append(usage.Log, said...); err != nil || usage.Exceeded == "" && (usage.Exit == valid || usage.Exit == exitAccepted) {
		return "", err
	}
	if reason := excerpt(usage.Log); reason != "" && usage.Exceeded == "" && (usage.Exit == exitRejected || valid == 0 && usage.Exit > 0) {
		return reason, nil
	}
	return limits.failure(usage, fmt.Sprintf("is not %d", valid)), nil
}
