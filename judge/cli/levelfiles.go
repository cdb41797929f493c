package cli

import (
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/text"
)

// eachLevelFile reads the files that a game's tool is given. An argument may be a
// folder or a glob, as in contests.yaml.
func eachLevelFile(g game.Game, arguments []string, read func(path string, data []byte) error) error {
	for _, argument := range arguments {
		paths, err := config.FileSource(argument, g.Rules()).Files()
		if err != nil {
			return err
		}
		for _, path := range paths {
			data, err := text.ReadFile(path)
			if err != nil {
				return err
			}
			if err := read(path, data); err != nil {
				return err
			}
		}
	}
	return nil
}
