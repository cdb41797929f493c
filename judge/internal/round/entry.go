package round

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/results"
)

// An EntryResult is one entry of a stored round.
type EntryResult struct {
	Round    *Round
	Contest  *Contest
	Stored   Entry
	Standing results.Standing
}

// FindEntry returns an entry of a judged contest.
func FindEntry(round *Round, contest *Contest, name string) (EntryResult, error) {
	stored, standing, err := contest.Entry(name)
	return EntryResult{round, contest, stored, standing}, err
}

// Trace returns the private part of the run on a level, by its index.
func (e EntryResult) Trace(level int) Trace {
	return e.Stored.Traces[e.Standing.Compiler][level]
}

// Failed says that a run is the entry's fault or the judge's.
func Failed(run results.Run) bool {
	return run.Verdict != results.OK && run.Verdict != results.Skipped
}

// WithMessages returns the entry's standing with each run's message filled in.
func (e EntryResult) WithMessages() results.Standing {
	standing := e.Standing
	standing.Runs = append([]results.Run{}, standing.Runs...)
	for i := range standing.Runs {
		standing.Runs[i].Message = e.Trace(i).Message
	}
	return standing
}

// Build writes the compiler's message, if there is one.
func (e EntryResult) Build(w io.Writer) {
	section(w, "The build said:", e.Stored.BuildLog)
}

// Checks writes the results of the entry's checks, for the organizer.
func (e EntryResult) Checks(w io.Writer) {
	for _, result := range e.Stored.Checks {
		result.Write(w)
	}
}

// Detail says how much [Entry.Run] shows.
type Detail struct {
	// Picture draws the level and what went wrong on it.
	Picture bool
	// Whole adds the score, and all of the input and the output, to the picture.
	Whole bool
	// LogLines is the number of last lines of the log. With 0 all are shown.
	LogLines int
}

// Run writes what happened on a level, by its index. It writes nothing of a run
// that is ok and left no log, unless its picture is asked for.
func (e EntryResult) Run(ctx context.Context, w io.Writer, index int, detail Detail) error {
	run := e.Standing.Runs[index]
	result, err := e.Round.RunResult(run, e.Trace(index))
	if err != nil || !Failed(run) && len(result.Log) == 0 && !detail.Picture {
		return err
	}
	return e.write(ctx, w, index, result, detail)
}

func (e EntryResult) write(ctx context.Context, w io.Writer, index int, result game.RunResult, detail Detail) error {
	run := e.Standing.Runs[index]
	heading := fmt.Sprintf("%s: %s", human.SafeLine(run.Level), run.Verdict)
	if result.Message != "" {
		heading += ": " + strings.ReplaceAll(human.SafeText(result.Message), "\n", "\n  ")
	}
	fmt.Fprintf(w, "\n%s\n", heading)
	if detail.Picture && run.Verdict != results.Skipped && run.Verdict != results.JudgeError {
		g, err := e.Round.Games.Open(e.Contest.Game)
		if err != nil {
			return err
		}
		level, err := e.Contest.Levels[index].Load(e.Round.Store)
		if err != nil {
			return err
		}
		if detail.Whole {
			if err := writeWhole(w, g, level, run, result); err != nil {
				return err
			}
		}
		if _, isTask := g.(game.CaseReader); !detail.Whole || !isTask { // a task explains by excerpts of the same
			section(w, "", g.Explain(ctx, level, result))
		}
	}
	lines, title := strings.Split(strings.TrimRight(string(result.Log), "\r\n"), "\n"), "Its standard error:"
	if detail.LogLines > 0 && len(lines) > detail.LogLines {
		lines, title = lines[len(lines)-detail.LogLines:], "The end of its standard error:"
	}
	section(w, title, strings.Join(lines, "\n"))
	return nil
}

// writeWhole writes all that an appeal against a run can be about.
func writeWhole(w io.Writer, g game.Game, level game.Level, run results.Run, result game.RunResult) (err error) {
	fmt.Fprintf(w, "  Score %.10g, in %.3f s.\n", run.Score, run.Seconds)
	input, answer := level.Data, []byte(level.Answer.String())
	if reader, ok := g.(game.CaseReader); ok {
		input, answer, err = reader.ReadCase(level)
	}
	for _, part := range []struct {
		title string
		data  []byte
	}{{"The whole input", input}, {"The whole output", result.Transcript}, {"The judge's answer", answer}} {
		if section(w, part.title+":", string(part.data)); len(bytes.TrimSpace(part.data)) == 0 {
			fmt.Fprintf(w, "\n  %s is empty.\n", part.title)
		}
	}
	return err
}

// section indents a text under its title, so that it cannot pass for the judge's own words.
func section(w io.Writer, title, body string) {
	if strings.TrimSpace(body) == "" {
		return
	}
	if fmt.Fprintln(w); title != "" {
		fmt.Fprintf(w, "  %s\n", title)
	}
	for line := range strings.Lines(human.SafeText(strings.Trim(body, "\n"))) {
		fmt.Fprintln(w, strings.TrimRight("    "+line, " \n"))
	}
}
