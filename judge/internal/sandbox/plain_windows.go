package sandbox

import (
	"os"
	"time"
)

func newPipe(bool) (r, w *os.File, err error) { return os.Pipe() }

func eagerWriter(*os.File) func([]byte) int { return func([]byte) int { return 0 } }

func (t *plainTree) launch() error {
	t.start = time.Now()
	return t.cmd.Start()
}

func (t *plainTree) kill() { _ = t.cmd.Process.Kill() }

func (t *plainTree) signal() string { return "" }

func (t *plainTree) sample() (cpu time.Duration, memory int64) { return 0, 0 }
