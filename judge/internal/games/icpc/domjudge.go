package icpc

import (
	"path"
	"slices"

	"github.com/podium/podium/judge/internal/rank"
)

// onDOMjudge says where DOMjudge, as of April 2026, judges the package otherwise than the format does.
func (p *problemPackage) onDOMjudge() (differences []string) {
	cases := slices.Concat(p.Samples, p.Secrets)
	groups := []rank.Group{p.Root}
	for i := 0; i < len(groups); i++ {
		groups = append(groups, groups[i].Groups...)
	}
	casesOf := func(g rank.Group) []listedCase {
		return slices.DeleteFunc(slices.Clone(cases), func(l listedCase) bool { return l.Group != g.Name })
	}
	legacy := p.Scoring && (p.Legacy || p.hasLegacyGroups())
	someGroup := func(fits func(rank.Group) bool) bool { return legacy && slices.ContainsFunc(groups, fits) }
	someCase := func(fits func(listedCase) bool) bool { return slices.ContainsFunc(cases, fits) }
	for _, rule := range []struct {
		applies bool
		text    string
	}{
		{p.Scoring && !legacy, "max_score, score_aggregation and require_pass are not read, so its scores differ"},
		{len(p.Validators) == 0 && someGroup(func(g rank.Group) bool {
			own := casesOf(g)
			return g.Combine == rank.Sum && len(own) > 1 && own[0].Worth.Accepted != 0
		}), "accept_score is given once for a group that is all right, where the format gives it for each case"},
		{someGroup(func(g rank.Group) bool {
			return g.Accept == rank.IfAll && !g.Custom && g.Combine != rank.Least && g.Name != "sample" && (len(g.Groups) > 1 || len(p.Validators) > 0 && len(casesOf(g)) > 1)
		}), "a group that is not accepted keeps its partial score, where the format gives it none"},
		{someGroup(func(g rank.Group) bool { return len(g.Groups) > 0 && len(casesOf(g)) > 0 }), "cases that lie beside a subgroup have no score"},
		{p.inherits(), "a group takes no key from the " + legacyGroupFile + " above it"},
		{someCase(func(l listedCase) bool { return l.Worth.Rejected != 0 }), "reject_score is not read"},
		{p.Root.HasGrader(), "the custom grader is not run"},
		{p.Minimize, "the higher score is the better"},
		{p.groupFile == currentGroupFile && someCase(func(l listedCase) bool { return len(l.ValidatorArgs) > len(p.flags) }), "output_validator_args is not read"},
		{len(p.Include) > 0, "the files in include/ are not added to entries"},
		{p.StaticValidator != nil, "the static validator is not run"},
	} {
		if rule.applies {
			differences = append(differences, rule.text)
		}
	}
	return differences
}

// inherits says that a group of cases takes its score or its validator's flags from a file further up.
func (p *problemPackage) inherits() bool {
	sets := func(dir, key string) bool {
		node, _ := p.yaml(dir+"/"+legacyGroupFile, nil) // it has been read before
		return node.Lookup(key).Given()
	}
	seen := map[string]bool{}
	for _, l := range slices.Concat(p.Samples, p.Secrets) {
		dir := dataDir + "/" + l.Group
		for above := path.Dir(dir); above != "." && !seen[dir]; above = path.Dir(above) {
			if slices.ContainsFunc([]string{"accept_score", "output_validator_flags"}, func(key string) bool { return sets(above, key) && !sets(dir, key) }) {
				return true
			}
		}
		seen[dir] = true
	}
	return false
}
