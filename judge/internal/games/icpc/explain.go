package icpc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/results"
)

// The size of what is shown of a file.
const (
	shownLines   = 10
	shownColumns = 100
)

func (t *task) ReadCase(level game.Level) (input, answer []byte, err error) {
	c, err := decodeCase(level.Data)
	return c.Input, c.Answer, err
}

func (t *task) Explain(_ context.Context, level game.Level, o game.RunResult) string {
	c, err := decodeCase(level.Data)
	if err != nil {
		return err.Error()
	}
	if c.Static {
		return "The static validator judges the entry's sources, and runs nothing.\n"
	}
	var out strings.Builder
	if len(c.Args) > 0 {
		fmt.Fprintf(&out, "Its arguments: %s\n\n", human.ShellCommand(c.Args...))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		out.WriteString(window("The file "+name, c.Files[name], 0))
	}
	if t.Interactive || t.Passes > 0 {
		out.WriteString(t.explainDialogue(level, c, o))
	} else {
		out.WriteString(t.explainOutput(c, o))
	}
	if dialogue, found := c.StandIns[interaction]; found {
		out.WriteString(window("The statement's dialogue", dialogue, 0))
	}
	if hint := cmp.Or(c.Hint, level.Hint); hint != "" && o.Verdict != results.OK {
		fmt.Fprintf(&out, "Hint: %s\n", hint)
	}
	return out.String()
}

func (t *task) explainDialogue(level game.Level, c testCase, o game.RunResult) string {
	last := bytes.Count(bytes.TrimSuffix(o.Transcript, []byte("\n")), []byte("\n")) + 1
	dialogue := window("The dialogue (< to the entry, > from it)", o.Transcript, last)
	// The input may give the validator's strategy away, so the setter must have asked to show it.
	if t.Interactive && level.FullFeedback && inside(level.Name, groupName(secretDir)) {
		return c.shown("The validator's input", c.Input, shownInputs, 0) + dialogue
	}
	return dialogue
}

func (t *task) explainOutput(c testCase, o game.RunResult) string {
	line, answerLine := 0, 0
	if t.Custom == nil && o.Verdict == results.WrongAnswer {
		if difference, _ := firstDifference(c, o.Transcript); difference != nil { // the referee has read the same flags
			line, answerLine = difference.Line, difference.AnswerLine
		}
	}
	return c.shown("The input", c.Input, shownInputs, 0) + window("Its output", o.Transcript, line) + c.shown("The answer file", c.Answer, shownAnswers, answerLine)
}

// shown is the window on the input or the answer, or on what stands in for it.
func (c testCase) shown(title string, own []byte, endings []string, marked int) string {
	switch data, found := c.seen(own, endings); {
	case !found:
		return ""
	case c.standIn(endings) != "":
		return window(title+" as the task shows it", data, 0)
	}
	return window(title, own, marked)
}

// window shows a few numbered lines: up to a marked one, or from the top if that is 0.
func window(title string, data []byte, marked int) string {
	if len(data) == 0 {
		return title + " is empty.\n\n"
	}
	var out strings.Builder
	out.WriteString(title + ":\n")
	number, last := 0, max(marked, shownLines)
	for line := range bytes.Lines(data) {
		if number++; number <= last-shownLines || number > last {
			continue
		}
		if line = bytes.TrimRight(line, "\r\n"); len(line) > shownColumns {
			line = append(line[:shownColumns:shownColumns], "..."...)
		}
		mark := ' '
		if number == marked {
			mark = '*'
		}
		fmt.Fprintf(&out, "%c%4d | %s\n", mark, number, line)
	}
	if number > last {
		fmt.Fprintf(&out, "       ... %d lines in all\n", number)
	}
	return out.String() + "\n"
}
