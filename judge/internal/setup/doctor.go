package setup

import (
	"context"
	"fmt"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
)

// A Box is the part of a [sandbox.Sandbox] that is examined.
type Box interface {
	Start(context.Context, sandbox.Spec) (sandbox.Process, error)
	Isolation() sandbox.Isolation
	Warnings() []string
}

// A Status says what came of a guard's check.
type Status string

// The statuses of a guard.
const (
	Held Status = "ok"
	// Open says that the entry succeeded, at a level that does not promise otherwise.
	Open   Status = "open"
	Failed Status = "FAILED"
)

// A Finding is the result of one guard's check.
type Finding struct {
	// Promise says what an entry cannot do.
	Promise string
	Status  Status
}

// A Report says what a machine offers.
type Report struct {
	Level    sandbox.Isolation
	Warnings []string
	// Slots is the number of runs at once, with the default memory limit.
	Slots      int
	Guards     []Finding
	Toolchains []build.Toolchain
}

// Doctor tries the guards of a sandbox, and leaves the toolchains to the caller. It
// takes no setting on trust: each guard is tried by a small misbehaving entry, and judged
// by what that entry achieved. The entries are the running binary itself, and aim only
// at files, a loopback listener and a process of its own.
func Doctor(ctx context.Context, box Box) (Report, error) {
	findings, err := tryGuards(ctx, box)
	if err != nil {
		return Report{}, err
	}
	return Report{
		Level: box.Isolation(), Warnings: box.Warnings(), Slots: sandbox.Slots(int64(game.DefaultMemory)),
		Guards: findings,
	}, nil
}

func tryGuards(ctx context.Context, box Box) (findings []Finding, err error) {
	t, err := newTargets(box)
	if err != nil {
		return nil, err
	}
	defer t.close()
	for _, g := range guards {
		held, err := g.try(ctx, t)
		if err != nil {
			return nil, fmt.Errorf("trying whether an entry %s: %w", g.promise, err)
		}
		status := Open
		if held {
			status = Held
		} else if box.Isolation().AtLeast(g.from) {
			status = Failed
		}
		findings = append(findings, Finding{g.promise, status})
	}
	return findings, nil
}

// Failures counts the guards that broke their level's promise.
func (r Report) Failures() (count int) {
	for _, finding := range r.Guards {
		if finding.Status == Failed {
			count++
		}
	}
	return count
}

// Unusable names the languages that are needed, and in which no entry can be judged.
func (r Report) Unusable() (languages []string) {
	for _, tool := range r.Toolchains {
		if tool.Needed && (!tool.Found || tool.Problem != "") {
			languages = append(languages, tool.Language)
		}
	}
	return languages
}
