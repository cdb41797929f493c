package icpc

import (
	"fmt"

	"github.com/podium/podium/judge/internal/game"
)

const kitDir = "task"

func (t *task) Handout() (game.Handout, error) {
	handout := game.Handout{
		Files:      map[string][]byte{"rules.md": t.rulesPage()},
		Keys:       map[string]any{"path": kitDir},
		Untestable: t.Validator != nil && !t.ShareValidator,
	}
	if t.Validator != nil && t.ShareValidator {
		handout.Warning = "the kit holds the source of the output validator, which a self-test needs; if it gives the solution away, set `share-validator: false`"
	}
	public, err := t.pack.Public(!handout.Untestable)
	for name, data := range public {
		handout.Files[kitDir+"/"+name] = data
	}
	return handout, err
}

func (t *task) rulesPage() []byte {
	protocol := "reads one test case from standard input, and writes its answer to standard output"
	if t.Interactive {
		protocol = "talks with the judge over standard input and output. Flush the output after each line"
	}
	order := "Entries are ranked by the number of test cases that they pass."
	switch ranking := t.Rules().Ranking; {
	case ranking.Relative:
		order = "On each test case the best entry gets 1 point, and the others their share of its result. The sum decides."
	case ranking.Points:
		order = "Entries are ranked by their score."
	}
	if t.Rank == bySpeed {
		order += " Among equals, the faster comes first."
	}
	return fmt.Appendf(nil, `# Rules

The statement is in %[1]s/%[2]s/, and the samples are in %[1]s/data/sample/.

An entry is a program that %[3]s.
It is started anew for each test case, and must end with exit status 0. Debug prints belong on standard error.

%[4]s The limits are in contests.yaml.
`, kitDir, t.pack.StatementDir(), protocol, order)
}
