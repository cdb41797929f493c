package icpc

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
)

const (
	kitDir = "task"
	// kitAnswers is the folder of a submit-answer kit that is an entry, with the samples' answers.
	kitAnswers = "answers"
)

func (t *task) Handout() (game.Handout, error) {
	// A self-test can go without the visualizer.
	var needed []string
	for _, program := range t.pack.judgingPrograms() {
		if t.pack.Visualizer == nil || program.Path != t.pack.Visualizer.Path {
			needed = append(needed, program.Path)
		}
	}
	if len(t.pack.Include) > 0 {
		needed = append(needed, includeDir)
	}
	if at := slices.IndexFunc(t.pack.under(sampleDir), t.pack.forJudging); at >= 0 {
		needed = append(needed, t.pack.under(sampleDir)[at])
	}
	if len(needed) > 0 && t.ShareValidator == nil {
		return game.Handout{}, t.pack.errorf(needed[0], "a kit can test entries only if it holds this, which may give the solution away. Choose in contests.yaml:\n"+
			"  share-validator: true    contestants get the validators and each sample's .in and .ans, and can run `podium test`\n"+
			"  share-validator: false   they get the statement, and the samples as it shows them")
	}
	share := t.shares()
	handout := game.Handout{Files: map[string][]byte{"rules.md": t.rulesPage()}, Keys: map[string]any{"path": kitDir}}
	judging := len(needed) == 0 || share
	if !t.pack.hasSamples() {
		handout.Untestable = "This task has no samples, so `podium test` has nothing to run. Try your entry on inputs of your own."
	} else if !judging {
		handout.Untestable = "The organizer keeps what judges this task, so `podium test` cannot run here. Try your entry on the samples by hand."
	} else if len(t.pack.Samples) == 0 {
		handout.Untestable = "This task has no samples that `podium test` can run. Try your entry on them by hand."
	}
	public, err := t.pack.public(judging)
	if err == nil && share {
		err = t.pack.addPrograms(public)
	}
	if err == nil && t.Answers {
		err = t.addInputs(handout.Files)
	}
	for name, data := range public {
		handout.Files[kitDir+"/"+name] = data
	}
	var unnamed []string
	for _, name := range slices.Concat(t.pack.under(t.pack.statementDir()), t.pack.under(attachmentsDir)) {
		if _, taken := public[name]; t.pack.broken(name) {
			handout.Warnings = append(handout.Warnings, "the kit lacks "+t.pack.errorf(name, "%v", errBroken).Error())
		} else if !taken && err == nil && !disk.Ignored(path.Base(name)) {
			unnamed = append(unnamed, name)
		}
	}
	if len(unnamed) > 0 {
		handout.Warnings = append(handout.Warnings, fmt.Sprintf("the kit leaves out what no statement (problem.LANGUAGE.md, .tex or .pdf) names: %s; put what contestants need into %s/",
			strings.Join(unnamed, ", "), attachmentsDir))
	}
	return handout, err
}

// shares says that contestants get all that it takes to judge the samples.
func (t *task) shares() bool { return t.ShareValidator != nil && *t.ShareValidator }

// hasSamples counts one that is only shown, such as an interaction.
func (p *problemPackage) hasSamples() bool {
	return slices.ContainsFunc(p.under(sampleDir), func(name string) bool { return slices.Contains(sampleEndings, strings.ToLower(path.Ext(name))) })
}

// addInputs adds what a submit-answer problem hands out: the secret inputs, and the samples' answers as a first entry.
func (t *task) addInputs(files map[string][]byte) error {
	for _, l := range slices.Concat(t.pack.Samples, t.pack.Secrets) {
		c, err := t.pack.Case(l)
		if err == nil {
			c.StandIns, err = t.pack.standIns(l.base())
		}
		if err != nil {
			return err
		}
		if files["inputs/"+l.Name+".in"], _ = c.seen(c.Input, downloadedInputs); inside(l.base(), sampleDir) {
			files[kitAnswers+"/"+l.Name+".out"], _ = c.seen(c.Answer, downloadedAnswers)
		}
	}
	return nil
}

func (t *task) Statement() (game.Statement, error) {
	files, err := t.pack.statement()
	samples, samplesErr := t.pack.shownSamples()
	statement := game.Statement{Title: t.pack.Title, Files: map[string][]byte{}, Samples: samples}
	for name, data := range files {
		statement.Files[strings.TrimPrefix(name, t.pack.statementDir()+"/")] = data
	}
	statement.Main = mainStatement(slices.Sorted(maps.Keys(statement.Files)))
	return statement, cmp.Or(err, samplesErr)
}

// mainStatement prefers English, and then the form that a browser shows best.
func mainStatement(names []string) string {
	forms := []string{".md", ".pdf", ".html", ".txt", ".tex"}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, "problem.") || !slices.Contains(forms, path.Ext(name))
	})
	if len(names) == 0 {
		return ""
	}
	order := func(name string) int {
		if english := strings.HasPrefix(name, "problem.en") || strings.Count(name, ".") == 1; !english {
			return len(forms) + slices.Index(forms, path.Ext(name))
		}
		return slices.Index(forms, path.Ext(name))
	}
	return slices.MinFunc(names, func(a, b string) int { return cmp.Compare(order(a), order(b)) })
}

func (t *task) rulesPage() []byte {
	const everyRun = "\nIt is started anew for each test case, and must end with exit status 0. Debug prints belong on standard error."
	entry := "a program that reads one test case from standard input, and writes its answer to standard output." + everyRun
	if t.Interactive {
		entry = "a program that talks with the judge over standard input and output. Flush the output after each line." + everyRun
	} else if t.Answers {
		entry = "a folder with an answer for each file in inputs/. The answer to inputs/secret/1.in is secret/1.out."
	}
	if t.Passes > 0 {
		entry += fmt.Sprintf("\nA test case has up to %d passes. Each starts the program anew, under the whole limits.", t.Passes)
	}
	where := kitDir + "/" + t.pack.statementDir() + "/"
	if len(t.pack.under(t.pack.statementDir())) == 0 {
		where = kitDir + "/"
	}
	if t.pack.hasSamples() {
		where += ", and the samples are in " + kitDir + "/" + sampleDir + "/"
	}
	return fmt.Appendf(nil, "# Rules\n\nThe statement is in %s.\n\nAn entry is %s\n\n%s The limits are in contests.yaml.\n",
		where, entry, t.order())
}

// order says how entries are ranked.
func (t *task) order() string {
	order := "Entries are ranked by the number of test cases that they pass."
	switch ranking := t.Rules().Ranking; {
	case ranking.Relative && t.pack.Minimize:
		order = "A lower score is better. On each test case an entry gets the lowest score of any entry divided by its own, and the highest sum wins."
	case ranking.Relative:
		order = "A higher score is better. On each test case an entry gets its own score divided by the highest of any entry, and the highest sum wins."
	case ranking.Lower:
		order = "A lower score is better. Entries with a score on more test cases come first, and among those the lowest total wins."
	case ranking.Points:
		order = "A higher score is better, and the highest total wins."
	}
	if t.Rules().Ranking.Timed {
		order += " Among equals, the faster comes first."
	}
	return order
}
