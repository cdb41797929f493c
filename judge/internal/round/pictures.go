package round

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/results"
)

// FullFeedback says that the entrant has failed a hidden level, by its index, that is shown to those who do.
func (e EntryResult) FullFeedback(index int) bool {
	run := e.Standing.Runs[index]
	return run.Hidden && e.Contest.Levels[index].FullFeedback && Failed(run) && run.Verdict != results.JudgeError
}

// ForEntrant returns a run as its entrant may see it. That is all of a public one but the
// organizer's pictures, and of one with full feedback also without the validator's words for
// the judges. Of any other hidden run, and of the judge's failure, there is nothing to see.
func (e EntryResult) ForEntrant(index int) (result game.RunResult, seen bool, err error) {
	run := e.Standing.Runs[index]
	if run.Verdict == results.JudgeError || !e.Round.MaySee(Owner, Log, e.Contest, run.Hidden && !e.FullFeedback(index)) {
		return result, false, nil
	}
	result, err = e.Round.RunResult(run, e.Trace(index))
	result.Message = e.Contest.Levels[index].MessageForEntrant(result)
	for _, picture := range result.Pictures() {
		if !picture.ForEntrant {
			delete(result.Feedback, picture.Name)
		}
	}
	return result, err == nil, err
}

// WriteForEntrant explains a run that the entrant has failed and may see. It saves the
// pictures of any run that they may see into a folder, and a level with full feedback too.
func (e EntryResult) WriteForEntrant(ctx context.Context, w io.Writer, index int, dir string) error {
	result, seen, err := e.ForEntrant(index)
	level, pictures := e.Contest.Levels[index], result.Pictures()
	if !seen {
		verdict := e.Standing.Runs[index].Verdict
		if hint := level.HintAfter(verdict); hint != "" {
			section(w, human.SafeLine(level.Name)+": "+string(verdict), hint)
		}
		return err
	}
	if Failed(e.Standing.Runs[index]) {
		err = e.write(ctx, w, index, result, Detail{Picture: true})
	} else if len(pictures) > 0 {
		_, err = fmt.Fprintf(w, "\n%s: %s\n", human.SafeLine(level.Name), result.Verdict)
	}
	if err == nil && level.Hidden {
		var files map[string][]byte
		files, err = e.downloads(level)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			pictures = append(pictures, game.Picture{Name: name, Data: files[name]})
		}
	}
	if err != nil {
		return err
	}
	return saveFiles(w, dir, filepath.Base(dir), level.Name, pictures)
}

func (e EntryResult) downloads(level game.Level) (map[string][]byte, error) {
	g, err := e.Round.Games.Open(e.Contest.Game)
	reader, isTask := g.(game.CaseReader)
	if !isTask {
		return nil, err
	}
	if level, err = level.Load(e.Round.Store); err != nil {
		return nil, err
	}
	return reader.Downloads(level)
}

// SavePictures writes all pictures of a run into a folder, and names them.
func (e EntryResult) SavePictures(w io.Writer, index int, dir string) error {
	result, err := e.Round.RunResult(e.Standing.Runs[index], e.Trace(index))
	if err != nil {
		return err
	}
	return saveFiles(w, dir, dir, e.Standing.Runs[index].Level, result.Pictures())
}

func saveFiles(w io.Writer, dir, shownAs, level string, files []game.Picture) error {
	for _, file := range files {
		name := strings.NewReplacer("/", "-", `\`, "-").Replace(level + "-" + file.Name)
		if err := disk.WriteFile(filepath.Join(dir, name), file.Data); err != nil {
			return err
		}
		fmt.Fprintf(w, "  See %s\n", human.SafeLine(filepath.Join(shownAs, name)))
	}
	return nil
}
