package build

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

// A sample is a program that every working toolchain of its language builds, under the
// strictest flags too. It uses the standard library to print sampleOutput.
type sample struct{ file, text string }

const sampleOutput = "42"

var samples = map[string]sample{
	"c":      {"sample.c", "#include <stdio.h>\nint main(void) { return puts(\"42\") < 0; }\n"},
	"cpp":    {"sample.cpp", "#include <iostream>\nint main() { std::cout << 42 << std::endl; }\n"},
	"go":     {"sample.go", "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(42) }\n"},
	"java":   {"Sample.java", "class Sample { public static void main(String[] args) { System.out.println(42); } }\n"},
	"python": {"sample.py", "import math\n\nprint(math.floor(42.5))\n"},
	"rust":   {"sample.rs", "fn main() { println!(\"42\"); }\n"},
}

// proveUsed proves the toolchain of a build's language, if the build used it. One without
// its headers or its libraries, or with a mistaken flag, fails every entry, and that is
// the judge's error. With again, the sample is not taken from the cache.
func (b *Builder) proveUsed(ctx context.Context, policy Policy, r record, again bool) error {
	language := r.Result.Language
	if _, builtIn := samples[language]; !builtIn {
		return nil
	}
	own := builtInOnly(policy.Defined)
	used := func(commands []string) bool {
		return slices.ContainsFunc(r.Tools, func(t usedTool) bool { return t.Stamp != "" && slices.Equal(t.Query.Commands, commands) })
	}
	for _, compiler := range policy.Compilers {
		if argv := compiler.argv(); compiler.language() == language && len(argv) > 0 && used(argv[:1]) && !r.Own {
			own.Compilers = append(own.Compilers, compiler)
		}
	}
	if len(own.Compilers) == 0 && !used(policy.language(language).tool.Commands) {
		return nil
	}
	key, err := hashValues(language, own, r.Tools, again)
	if err != nil {
		return err
	}
	for {
		_, err = b.proofs.do(key, memoLife, func() (struct{}, error) { return struct{}{}, b.prove(ctx, own, language, again) })
		if err == nil || errors.As(err, new(brokenToolchain)) {
			return err
		}
		b.proofs.forget(key)
		// The proof may have been that of another caller, who gave up.
		if ctx.Err() != nil || !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}

// builtInOnly is a policy with no more than an event's changes to the built-in languages.
func builtInOnly(defined map[string]Language) Policy {
	policy := Policy{Defined: maps.Clone(defined)}
	maps.DeleteFunc(policy.Defined, func(name string, _ Language) bool { return samples[canonical(name)] == sample{} })
	return policy
}

// A brokenToolchain is the error of a sample that did not build or run.
type brokenToolchain struct{ language, cause string }

func (b brokenToolchain) Error() string {
	return fmt.Sprintf("the toolchain for %s fails on the judge's own test program in the sandbox (%s); fix its installation, or its flags in contests.yaml", b.language, b.cause)
}

// prove builds and runs a language's sample just as it would an entry.
func (b *Builder) prove(ctx context.Context, policy Policy, language string, again bool) error {
	s := samples[language]
	dir, err := os.MkdirTemp("", "podium-sample-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // at worst a small file stays
	if err := os.WriteFile(filepath.Join(dir, s.file), []byte(s.text), 0o644); err != nil {
		return err
	}
	req := Request{Policy: policy, Stack: 8 << 20, Memory: 256 << 20}
	if again {
		req.Fresh = rand.Text()
	}
	shared := &Builder{cache: cache(filepath.Dir(b.goCache)), goCache: b.goCache, box: b.box, finder: b.finder, limits: usualLimits}
	shared.cleaned.Do(func() {}) // that is left to b
	_, err = shared.build(ctx, dir, req, Interface{}, func(r record, _ bool) error {
		if len(r.Specs) < max(len(policy.Compilers), 1) {
			return brokenToolchain{language, cmp.Or(firstDiagnostic(r.Result.Log), r.Result.Failure)}
		}
		for _, spec := range r.Specs {
			if err := (&job{Builder: shared, ctx: ctx}).runSample(language, spec); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (j *job) runSample(language string, spec sandbox.Spec) error {
	spec.Limits = sandbox.Limits{CPU: time.Minute, Wall: usualLimits.Wall, Memory: usualLimits.Memory}
	end, err := j.execute(spec)
	switch {
	case errors.As(err, new(*sandbox.CommandError)):
		return brokenToolchain{language, err.Error()}
	case err != nil:
		return err
	case !end.ok() || !slices.Contains(strings.Fields(end.log), sampleOutput):
		printed := strings.Replace(end.log, sampleOutput+"\n", "", 1)
		return brokenToolchain{language, cmp.Or(firstDiagnostic(printed), end.Signal, fmt.Sprint("no output, and exit status ", end.Exit))}
	}
	return nil
}

// ProveToolchains is [Toolchains] with the contests' own compilers, and also builds and runs a small
// program with each. It uses the commands and flags that their event defines. A missing toolchain is
// needed only where a contest names it. Without a contest, entries may come in any language.
func (b *Builder) ProveToolchains(ctx context.Context, contests []Policy) ([]Toolchain, error) {
	if len(contests) == 0 {
		contests = []Policy{{}}
	}
	try := func(t *Toolchain, policy Policy, language string) {
		if !t.Found {
			return
		}
		if err := b.prove(ctx, policy, language, true); err != nil {
			t.Problem = err.Error()
		}
	}
	policy := builtInOnly(contests[0].Defined)
	all := policy.toolchains(ctx, b.finder)
	for i := range all {
		t := &all[i]
		try(t, policy, t.Language)
		t.Needed = slices.ContainsFunc(contests, func(contest Policy) bool {
			replaced := slices.ContainsFunc(contest.Compilers, func(c Compiler) bool { return c.language() == t.Language })
			return contest.allowsLanguage(t.Language) && !replaced && (t.Found || t.Problem != "" || len(contest.Languages) > 0)
		})
	}
	tried := map[string]bool{}
	for _, contest := range contests {
		for _, compiler := range contest.Compilers {
			language := compiler.language()
			if key := fmt.Sprint(language, compiler.argv()); !tried[key] && contest.allowsLanguage(language) {
				tried[key] = true
				t := b.finder.toolchain(ctx, fmt.Sprintf("%s (%s)", language, compiler.title()), compiler.requirement())
				t.Needed, policy.Compilers = true, []Compiler{compiler}
				try(&t, policy, language)
				all = append(all, t)
			}
		}
	}
	return all, ctx.Err()
}
