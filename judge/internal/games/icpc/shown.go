package icpc

import (
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/text"
)

const (
	interaction = ".interaction"
	hintEnding  = ".hint"
)

// The endings of the files that stand in for a case's input or answer, the preferred first. The
// format wants a stand-in for display and one for download. Where a package has only one, it serves as both.
var (
	shownInputs       = []string{".in.statement", interaction, ".in.download"}
	shownAnswers      = []string{".ans.statement", ".out", interaction, ".ans.download"}
	downloadedInputs  = []string{".in.download", ".in.statement", interaction}
	downloadedAnswers = []string{".ans.download", ".out", ".ans.statement", interaction}

	standInEndings = []string{".in.statement", ".in.download", ".ans.statement", ".ans.download", ".out", interaction}
)

func (p *problemPackage) standIns(base string) (files map[string][]byte, err error) {
	for _, ending := range standInEndings {
		if !p.has(base + ending) {
			continue
		}
		data, err := p.read(base + ending)
		if err != nil {
			return nil, err
		}
		files = withPart(files, ending, clean(data))
	}
	return files, nil
}

// hintOf reads a case's .hint file, which 2025-09 no longer has. One that cannot be read has no bearing on a verdict.
func (p *problemPackage) hintOf(l listedCase) string {
	name := l.base() + hintEnding
	if !p.has(name) || !p.Legacy && !p.Draft {
		return ""
	}
	data, err := p.read(name)
	if err != nil {
		p.Unused[name] = err.Error()
	}
	return excerpt(clean(data))
}

// forJudging says that a case's file is not meant to be seen.
func (p *problemPackage) forJudging(name string) bool {
	ext := path.Ext(name)
	endings := map[string][]string{".in": shownInputs, ".ans": shownAnswers}[strings.ToLower(ext)]
	standsIn := func(ending string) bool { return p.has(strings.TrimSuffix(name, ext) + ending) }
	return endings != nil && !strings.Contains(name, filesSuffix+"/") && (p.Interactive && p.Legacy || slices.ContainsFunc(endings, standsIn))
}

func (p *problemPackage) hidesFiles(l listedCase) bool {
	return p.forJudging(l.input) || p.forJudging(l.answer)
}

// standIn returns the first of the endings that the case has a file for, if any.
func (c testCase) standIn(endings []string) string {
	for _, ending := range endings {
		if _, found := c.StandIns[ending]; found {
			return ending
		}
	}
	return ""
}

func (c testCase) answerStandIn() string { return c.standIn(shownAnswers) }

// seen returns what entrants see of the input or the answer. That is nothing where a dialogue stands in.
func (c testCase) seen(own []byte, endings []string) (data []byte, found bool) {
	if ending := c.standIn(endings); ending != "" {
		return c.StandIns[ending], ending != interaction
	}
	return own, true
}

func (t *task) Downloads(level game.Level) (map[string][]byte, error) {
	c, err := decodeCase(level.Data)
	if err != nil || c.Static {
		return nil, err
	}
	files := map[string][]byte{}
	// With this file, `podium test` repeats the run exactly. But the arguments of
	// the package's own programs may hold a secret of other cases too.
	if len(c.StandIns)+len(c.VisualizerArgs) == 0 && (t.Custom == nil || len(c.ValidatorArgs) == 0) {
		files["level.case"] = level.Data
	}
	if input, found := c.seen(c.Input, downloadedInputs); found {
		files["case.in"] = input
	}
	if answer, found := c.seen(c.Answer, downloadedAnswers); found {
		files["case.ans"] = answer
	}
	if dialogue, found := c.StandIns[interaction]; found {
		files["case"+interaction] = dialogue
	}
	for name, data := range c.Files {
		files["file-"+strings.ReplaceAll(name, "/", "-")] = data
	}
	return files, nil
}

// shownSamples returns the first short samples, as a statement shows them.
func (p *problemPackage) shownSamples() (samples []game.Sample, err error) {
	const most, longest = 5, 4 << 10
	for _, name := range p.under(sampleDir) {
		// A dialogue may come without a case.
		base, isDialogue := strings.CutSuffix(name, interaction)
		at := slices.IndexFunc(p.Samples, func(l listedCase) bool { return l.input == name })
		var c testCase
		switch {
		case len(samples) == most, p.broken(name):
			continue
		case isDialogue:
			c.StandIns, err = p.standIns(base)
		case at < 0, p.has(p.Samples[at].base() + interaction):
			continue
		default:
			base = p.Samples[at].base()
			c, err = p.Case(p.Samples[at])
		}
		if err != nil {
			return nil, err
		}
		sample := game.Sample{Name: "Sample " + path.Base(base), Dialogue: text.Decode(c.StandIns[interaction])}
		// Unless the setter has said what to show, a validator's input may give its strategy away.
		if !isDialogue && (!p.Interactive || c.standIn(shownInputs) != "" && c.answerStandIn() != "") {
			input, _ := c.seen(c.Input, shownInputs)
			answer, _ := c.seen(c.Answer, shownAnswers)
			sample.Input, sample.Answer = text.Decode(input), text.Decode(answer)
		}
		if size := len(sample.Input) + len(sample.Answer) + len(sample.Dialogue); size > 0 && size < longest {
			samples = append(samples, sample)
		}
	}
	return samples, nil
}
