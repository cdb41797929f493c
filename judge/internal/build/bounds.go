package build

import (
	"cmp"
	"io/fs"
	"os"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

// Bounds are a task's own limits on builds. A zero keeps the builder's.
type Bounds struct {
	// Size is that of all an entry's files, in bytes.
	Size int64 `json:"size,omitempty"`
	// Time is CPU time, and Memory in bytes, for each command.
	Time   time.Duration `json:"time,omitempty"`
	Memory int64         `json:"memory,omitempty"`
}

func (b Bounds) over(usual sandbox.Limits) sandbox.Limits {
	return sandbox.Limits{CPU: cmp.Or(b.Time, usual.CPU), Wall: max(usual.Wall, 2*b.Time), Memory: cmp.Or(b.Memory, usual.Memory)}
}

func (b Bounds) checkSize(dir string) error {
	if b.Size == 0 {
		return nil
	}
	var size int64
	err := fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	if err == nil && size > b.Size {
		return faultf("the entry's files have %d bytes, and this contest takes at most %d", size, b.Size)
	}
	return err
}
