package build

import (
	"context"
	"slices"
)

// A ToolUse says which edition of a program or a library something was done with.
type ToolUse struct {
	// Either Query finds the program, or File is the library.
	Query toolQuery `json:"query,omitzero"`
	File  string    `json:"file,omitempty"`
	// Edition is the same on all machines that have the same bytes. Installation holds
	// on one machine, and also changes with a script that only starts the real tool.
	// Both are empty if the machine lacks it.
	Edition      string `json:"edition,omitempty"`
	Installation string `json:"installation,omitempty"`
}

// SameTool says that both are about one program or library, in whatever edition.
func (u ToolUse) SameTool(other ToolUse) bool {
	return u.File == other.File && u.Query.Family == other.Query.Family && slices.Equal(u.Query.Commands, other.Query.Commands)
}

// Present returns what this machine now has of each tool.
func (b *Builder) Present(ctx context.Context, uses ...ToolUse) []ToolUse {
	present := make([]ToolUse, len(uses))
	for i, use := range uses {
		tool, err := Tool{Stamp: stamp(use.File)}, error(nil)
		if use.File != "" {
			tool.Digest, err = digestOf(use.File)
		} else {
			tool, err = b.finder.find(ctx, use.Query)
		}
		if present[i] = (ToolUse{Query: use.Query, File: use.File}); err == nil {
			present[i].Edition, _ = hashValues(tool.Version, tool.Digest) // texts can always be hashed
			present[i].Installation, _ = hashValues(tool.Stamp)
		}
	}
	return present
}

// Uses returns those of the named programs that the machine has.
func (b *Builder) Uses(ctx context.Context, names ...string) []ToolUse {
	j := &job{Builder: b, ctx: ctx}
	for _, name := range names {
		_, _ = j.findProgram(name, "") // the job notes what it finds
	}
	return j.uses(j.tools)
}

func (j *job) uses(tools []usedTool) []ToolUse {
	var uses []ToolUse
	for _, used := range tools {
		if used.Stamp != "" {
			uses = append(uses, ToolUse{Query: used.Query})
		}
	}
	return j.Present(j.ctx, uses...)
}
