package publish

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/docs"
	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

// A kit is the files for one contest's contestants, by path.
type kit struct {
	event   *config.Event
	contest *config.Contest
	files   map[string][]byte
	// keys go into the kit's contests.yaml.
	keys      map[string]any
	languages []string
	// task is what a task hands out in the place of rules and levels.
	task game.Handout
}

// Kit returns a zip with all that contestants need. It is made from a self-test's
// view of the contest, which has no hidden level.
func Kit(ctx context.Context, test engine.SelfTestOptions) ([]byte, error) {
	k := kit{event: test.Event, contest: test.Contest, files: map[string][]byte{}, keys: map[string]any{}}
	if err := level.Check(k.contest); err != nil {
		return nil, err
	}
	public, settings, mark, err := engine.PublicLevels(ctx, test)
	if err != nil {
		return nil, err
	}
	if k.contest.OpenTime {
		k.contest = k.contest.WithTime(settings.Limits.Time)
	}
	k.keys["pass-mark"] = mark
	if k.contest.Task != nil {
		err = k.addTask(test.Meter)
	} else {
		err = errors.Join(k.addLevels(public, test.Store()), k.addPage("rules.md", k.contest.GameName+".md"))
	}
	if err := errors.Join(err, k.addStarters(), k.addPage("entries.md", "entries.md")); err != nil {
		return nil, err
	}
	if k.files[config.DefaultFile], err = k.event.ForContestants(k.contest, k.keys); err != nil {
		return nil, err
	}
	k.files["README.md"] = k.readme()
	return pack(k.files)
}

func (k *kit) addTask(meter human.Meter) (err error) {
	if k.task, err = k.contest.Task.Handout(); k.task.Warning != "" {
		meter.Warn("%s", k.task.Warning)
	}
	maps.Copy(k.files, k.task.Files)
	maps.Copy(k.keys, k.task.Keys)
	return err
}

func (k *kit) addLevels(public []game.Level, s store.Store) error {
	listed := []string{}
	var answers bytes.Buffer
	rules := k.contest.Game.Rules()
	for _, level := range public {
		if len(rules.Forms) > 1 {
			level.Name = strings.TrimSuffix(level.Name, "."+level.Form)
		}
		file := path.Join("levels", level.Name+rules.Extensions[0])
		if slices.Contains(listed, file) {
			continue
		}
		var err error
		if k.files[file], err = s.Get(level.Hash); err != nil {
			return err
		}
		listed = append(listed, file)
		fmt.Fprintf(&answers, "%s\t%v\n", file, level.Answer)
	}
	k.keys["public"], k.files["answers.txt"] = listed, answers.Bytes()
	return nil
}

// addStarters adds those that the contest would accept.
func (k *kit) addStarters() error {
	for _, language := range build.LanguageNames() {
		if k.contest.Policy.CheckStarter(k.contest.Game.Rules().Build, language) != nil {
			continue
		}
		files, err := build.Starter(k.contest.Game.Rules().Build, language)
		if err != nil {
			return err
		}
		for name, data := range files {
			k.files[path.Join("starters", language, name)] = data
		}
		k.languages = append(k.languages, language)
	}
	return nil
}

func (k *kit) addPage(file, page string) (err error) {
	k.files[file], err = docs.Page(page)
	return err
}

func (k *kit) readme() []byte {
	var out bytes.Buffer
	name := k.contest.Name
	fmt.Fprintf(&out, "# %s\n\n", strings.TrimPrefix(k.event.Title+": "+name, ": "))
	if deadline := k.contest.Deadline; !deadline.IsZero() {
		fmt.Fprintf(&out, "The deadline is %s. Your last submission before it counts.\n\n", submission.FormatTime(deadline.Last()))
	}
	entry, levelFiles := "PATH", "| levels/, answers.txt | The public levels and their answers |"
	if len(k.languages) > 0 {
		entry = "starters/" + k.languages[0]
	}
	if k.contest.Task != nil {
		levelFiles = "| task/ | The statement, and the public levels with their answers |"
	}
	if k.task.Untestable {
		fmt.Fprint(&out, "The organizer keeps the program that judges this task, so `podium test` cannot run here.\n\n")
	} else {
		fmt.Fprintf(&out, "With `podium` installed, test an entry from within this folder:\n\n    %s\n\n", human.ShellCommand("podium", "test", name, entry))
	}
	fmt.Fprintf(&out, `| File | What it is |
|---|---|
| [rules.md](rules.md) | The rules and the protocol |
| [entries.md](entries.md) | What an entry may look like, in each language |
| starters/ | Small working entries to copy and improve |
%s
| contests.yaml | The limits, compilers and pass mark that the judge uses |
`, levelFiles)
	if score := k.contest.PassMark.Score; score != nil {
		fmt.Fprintf(&out, "\nTo pass, an entry must score at least %.10g over all levels of the round.\n", *score)
	}
	return out.Bytes()
}

func pack(files map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o644)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
