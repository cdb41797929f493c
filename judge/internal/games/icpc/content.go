package icpc

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

var _ game.Cases = (*task)(nil)

// Content leaves out the group and the score, so that a sample is known among the secret
// cases. It leaves out the answer too, which may have been corrected, unless the secret can lie there.
func (t *task) Content(level game.Level) (string, error) {
	c, err := decodeCase(level.Data)
	if c.Input = bytes.TrimSpace(c.Input); len(c.Input) > 0 && !t.Interactive {
		c.Answer = nil
	}
	return store.HashOf(store.Hash(c.Input), store.Hash(bytes.TrimSpace(c.Answer)), c.Args, c.Files), err
}

// Replace takes an .in or an .ans file, and the other one too if it lies beside it.
func (*task) Replace(level game.Level, path string) ([]byte, error) {
	c, err := decodeCase(level.Data)
	if err != nil {
		return nil, err
	}
	ext := filepath.Ext(path)
	if ext != ".in" && ext != ".ans" {
		return nil, text.Errorf(path, 0, "a test case is replaced by an .in or an .ans file; name one of those")
	}
	for partExt, part := range map[string]*[]byte{".in": &c.Input, ".ans": &c.Answer} {
		file := strings.TrimSuffix(path, ext) + partExt
		if _, err := os.Stat(file); err != nil && partExt != ext {
			continue
		}
		data, err := text.ReadFile(file)
		if err != nil {
			return nil, err
		}
		*part = clean(data)
	}
	return c.Encode()
}
