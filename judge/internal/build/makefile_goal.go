package build

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

var (
	// ruleTarget finds the first target of each rule, but for special targets and patterns.
	ruleTarget = regexp.MustCompile(`(?m)^((?:\./)?[\w$][\w$(){}./-]*)[\w$(){}./ \t-]*:(?:[^:=\n][^=\n]*)?$`)
	// chore matches the targets that make no program.
	chore = regexp.MustCompile(`(?i)^((dist|real|very)?clean(up|[-_]?all)?|clear|clobber|help|usage)$`)
)

// passOverChores changes the Makefiles of a build that has not run yet. A `clean` may fail
// here only because there is nothing to remove. If it comes first, the entrant names another goal.
func (j *job) passOverChores() error {
	for _, file := range source.Filter(j.tree.Files, (*source.File).IsMakefile) {
		var targets []string
		for _, match := range ruleTarget.FindAllStringSubmatch(file.Text, -1) {
			targets = append(targets, match[1])
		}
		chores := slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return !chore.MatchString(target) })
		if len(chores) == 0 {
			continue
		}
		added := "\n\n.IGNORE: " + strings.Join(chores, " ") + "\n"
		if goal := likelyGoal(targets); chores[0] == targets[0] && goal != "" {
			// An included file or the Makefile's own word may have set another goal.
			added += "ifeq ($(.DEFAULT_GOAL)," + chores[0] + ")\n.DEFAULT_GOAL := $(firstword " + goal + ")\nendif\n"
		}
		if err := j.tree.Rewrite(file, file.Text+added); err != nil {
			return err
		}
	}
	return nil
}

// likelyGoal returns `all`, or else the first target that may be a program.
func likelyGoal(targets []string) string {
	if slices.Contains(targets, "all") {
		return "all"
	}
	for _, target := range targets {
		if !chore.MatchString(target) && !testName.MatchString(target) && target != "run" && path.Ext(target) != ".o" {
			return target
		}
	}
	return ""
}
