package config

import (
	"cmp"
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
	generators := c.Hidden
	for _, listed := range slices.Concat(c.Public, c.Hidden) {
		if listed.Generator == nil {
			return listed.Errorf("a %s brings its own levels; put these into it. It can only draw more, with `hidden: [generate: {count: N}]`", c.GameName)
		}
	}
	path, err := task.Load(c.Event.Dir, c.Event.languages)
	if err == nil {
		err = reserve(generators)
	}
	if errors.As(err, new(*text.Error)) {
		return err
	} else if err != nil {
		return c.node.Errorf("%v", err)
	}
	source := func(hidden bool) []Source {
		return []Source{{Own: func() ([]game.Level, error) { return task.Levels(hidden) }, pattern: path, node: c.node}}
	}
	c.Task, c.Public, c.Hidden = task, source(false), append(source(true), generators...)

	policy := task.Rules().Policy
	c.Policy.OwnBuild = cmp.Or(c.Policy.OwnBuild, policy.OwnBuild)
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

// reserve tells a task of the levels that its generators will add, since they share the score with its own.
func reserve(sources []Source) error {
	for _, source := range sources {
		if err := source.Generator.(game.TaskGenerator).Reserve(source.Count); errors.As(err, new(*text.Error)) {
			return err
		} else if err != nil {
			return source.Errorf("generate: %v", err)
		}
	}
	for i, source := range sources {
		folder, hash := source.Generator.(game.TaskGenerator).Describe()
		sources[i].Folder, sources[i].Recipe = folder, source.Recipe+" "+hash
	}
	return nil
}
