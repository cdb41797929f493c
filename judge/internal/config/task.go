package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/text"
)

// loadTask reads the files of a game that is a task, and takes its levels and its defaults.
func (c *Contest) loadTask() error {
	task, isTask := c.Game.(game.Task)
	if !isTask {
		return nil
	}
	for _, key := range []string{"public", "hidden"} {
		if listed := c.node.Lookup(key); !listed.IsNull() {
			return listed.Errorf("a %s brings its own levels; remove this key", c.GameName)
		}
	}
	path, err := task.Load(c.Event.Dir)
	if errors.As(err, new(*text.Error)) {
		return err
	} else if err != nil {
		return c.node.Errorf("%v", err)
	}
	source := func(hidden bool) []Source {
		return []Source{{Own: func() ([]game.Level, error) { return task.Levels(hidden) }, pattern: path, node: c.node}}
	}
	c.Task, c.Public, c.Hidden = task, source(false), source(true)

	policy := task.Rules().Policy
	if c.Policy.Bounds = policy.Bounds; len(c.Policy.Languages) > 0 || len(policy.Languages) == 0 {
		return nil
	}
	c.Policy.Languages = slices.DeleteFunc(slices.Clone(policy.Languages), func(name string) bool {
		return build.Policy{Defined: c.Policy.Defined, Languages: []string{name}}.Validate() != nil
	})
	if len(c.Policy.Languages) == 0 {
		return c.node.Errorf("the task takes only %s; define one of them under `languages`", strings.Join(policy.Languages, ", "))
	}
	return nil
}
