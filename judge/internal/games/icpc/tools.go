package icpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

// A tool is one of the package's own programs. Its name is its folder in the assets.
type tool struct {
	Source   string         `json:"source"`
	Settings build.Settings `json:"settings"`
}

// The names of the tools. An output validator's is its path in the package.
const (
	staticTool     = "static_validator"
	visualizerTool = "output_visualizer"
	// graderTool lies in the assets too, but no run needs it.
	graderTool = "graders"
)

type customValidators struct {
	Names []string `json:"names"`
}

func (t *task) setTools() {
	limits := t.pack.Limits
	t.ToolLimits = toolLimits{
		Time:   cmp.Or(limits.ValidatorTime, time.Minute),
		Memory: cmp.Or(limits.ValidatorMemory, int64(usualMemory)),
		Output: cmp.Or(limits.ValidatorOutput, int64(game.DefaultOutput)),
	}
	t.Tools, t.assets = map[string]tool{}, beneath(game.IncludeFolder, t.pack.Include)
	add := func(name string, program *ownProgram) {
		if program != nil {
			t.Tools[name], t.assets = tool{program.Files.Hash(), program.settings()}, append(t.assets, beneath(name, program.Files)...)
		}
	}
	for _, validator := range t.pack.Validators {
		t.Custom = cmp.Or(t.Custom, &customValidators{})
		t.Custom.Names = append(t.Custom.Names, validator.Path)
		add(validator.Path, &validator)
	}
	add(staticTool, t.pack.StaticValidator)
	add(visualizerTool, t.pack.Visualizer)
	if t.pack.Grader != nil {
		t.assets = append(t.assets, beneath(graderTool, t.pack.Grader.Files)...)
	}
	if len(t.pack.Include) > 0 {
		t.Include = t.pack.Include.Hash()
	}
}

func (t *task) request(own tool) build.Request {
	return build.Request{Source: own.Source, Settings: own.Settings, Stack: int64(game.DefaultStack), Memory: t.ToolLimits.Memory}
}

func (t *task) programs() map[string]game.TaskProgram {
	programs := map[string]game.TaskProgram{}
	for name, own := range t.Tools {
		programs[name] = game.TaskProgram{Folder: name, Request: t.request(own), Optional: name == visualizerTool}
	}
	return programs
}

// A localRunner runs those of the package's programs that need no entry, such as
// its generator, in a sandbox on the organizer's machine.
type localRunner struct {
	*task
	languages map[string]build.Language
	start     starter
	builder   *build.Builder
}

func (t *task) locally(use func(localRunner) error) error {
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		return err
	}
	err = use(localRunner{t, t.languages, box.Start, build.New(build.Options{Sandbox: box})})
	return errors.Join(err, box.Close())
}

// build wraps a [*build.MissingToolchain] if this machine lacks what the program needs.
func (l localRunner) build(ctx context.Context, name string, files store.Tree, settings build.Settings, iface build.Interface) (build.Program, error) {
	dir, err := os.MkdirTemp("", "podium-program-")
	if err != nil {
		return build.Program{}, err
	}
	request := l.request(tool{files.Hash(), settings})
	request.Policy.Defined = l.languages
	var result build.Result
	if err = files.Write(dir); err == nil {
		result, err = l.builder.Build(ctx, dir, request, iface)
	}
	if err == nil && len(result.Programs) == 0 {
		err = errors.New(result.Failure)
	}
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		return build.Program{}, fmt.Errorf("%s does not build: %w", name, err)
	}
	return result.Programs[0], nil
}

func (l localRunner) buildOwn(ctx context.Context, program ownProgram) (build.Program, error) {
	return l.build(ctx, program.Path, program.Files, program.settings(), build.Interface{})
}

// output returns what a program prints. It is an error unless it ends with the status 0.
func (l localRunner) output(ctx context.Context, name string, program build.Program, args []string, input []byte) ([]byte, error) {
	spec, limits := program.Spec, l.ToolLimits
	spec.Command, limits.Output = append(spec.Command[:len(spec.Command):len(spec.Command)], args...), game.MaxLevelSize/2
	output, usage, err := l.start.run(ctx, limits.bound(spec), input, limits.Output)
	if err == nil && (usage.Exit != 0 || usage.Exceeded != "") {
		err = fmt.Errorf("%s failed: %s", name, limits.failure(usage, "is not 0"))
	}
	return output, err
}
