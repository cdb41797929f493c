package icpc

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/podium/podium/judge/internal/game"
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
	if t.Interactive || t.Passes > 0 {
		last := bytes.Count(bytes.TrimSuffix(o.Transcript, []byte("\n")), []byte("\n")) + 1
		dialogue := window("The dialogue (< to the entry, > from it)", o.Transcript, last)
		// The input may give the validator's strategy away, so the setter must have asked to show it.
		if t.Interactive && level.FullFeedback && inside(level.Name, groupName(secretDir)) {
			return window("The validator's input", c.Input, 0) + dialogue
		}
		return dialogue
	}
	line, answerLine := 0, 0
	if t.Custom == nil && o.Verdict == results.WrongAnswer {
		if difference, _ := firstDifference(c, o.Transcript); difference != nil { // the referee has read the same flags
			line, answerLine = difference.Line, difference.AnswerLine
		}
	}
	return window("The input", c.Input, 0) + window("Its output", o.Transcript, line) + window("The answer file", c.Answer, answerLine)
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
