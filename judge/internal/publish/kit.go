package publish

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
	"github.com/podium/podium/judge/internal/rank"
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
	// This may ask the organizer for a choice, so it comes before all that takes time.
	if k.contest.Task != nil {
		if err := k.addTask(test.Meter); err != nil {
			return nil, err
		}
	}
	public, settings, mark, err := engine.PublicLevels(ctx, test)
	if err != nil {
		return nil, err
	}
	if k.contest.OpenTime {
		k.contest = k.contest.WithTime(settings.Limits.Time)
	}
	k.keys["pass-mark"] = mark
	if k.contest.Task == nil {
		err = errors.Join(k.addLevels(public, test.Store()), k.addPage("rules.md", k.contest.GameName+".md"))
	}
	if err := errors.Join(err, k.addChecks(), k.addStarters(), k.addPage("entries.md", "entries.md")); err != nil {
		return nil, err
	}
	if k.files[config.DefaultFile], err = k.event.ForContestants(k.contest, k.keys); err != nil {
		return nil, err
	}
	k.files["README.md"] = k.readme()
	return pack(k.contest.Name+"-kit", k.files)
}

// addChecks adds those that are not secret, with their files.
func (k *kit) addChecks() error {
	checks, files, err := k.contest.ChecksForContestants()
	if maps.Copy(k.files, files); len(checks) > 0 {
		k.keys["checks"] = checks
	}
	return err
}

func (k *kit) addTask(meter human.Meter) (err error) {
	k.task, err = k.contest.Task.Handout()
	for _, warning := range k.task.Warnings {
		meter.Warn("%s", warning)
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
		if iface := k.contest.Game.Rules().Build; iface.Answers || k.contest.Policy.CheckStarter(iface, language) != nil {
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

const installPage = "https://github.com/podium/podium"

func (k *kit) readme() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# %s\n\n", strings.TrimPrefix(k.event.Title+": "+k.contest.Name, ": "))
	rules, order, bound := k.contest.Game.Rules(), "higher", "at least"
	if rules.Ranking.Lower {
		bound = "at most"
	}
	if rules.Ranking.Lower || rules.Scoring != nil && rules.Scoring.Method == rank.ByLowest {
		order = "lower"
	}
	fmt.Fprintf(&out, "A %s score is better. [rules.md](rules.md) says how entries are scored and ranked.\n\n", order)
	if score := k.contest.PassMark.Score; score != nil {
		fmt.Fprintf(&out, "To pass, an entry must score %s %.10g over all levels of the round.\n\n", bound, *score)
	}
	k.writeFirstSteps(&out)
	handIn, deadline := cmp.Or(k.contest.HandIn, k.event.HandIn), k.contest.Deadline
	if handIn != "" || !deadline.IsZero() {
		fmt.Fprint(&out, "## Handing in\n\n")
	}
	if handIn != "" {
		fmt.Fprintf(&out, "%s\n\n", strings.TrimSpace(handIn))
	}
	if !deadline.IsZero() {
		fmt.Fprintf(&out, "The deadline is %s. Your last submission before it counts.\n\n", submission.FormatTime(deadline.Last()))
	}
	fmt.Fprint(&out, "## Files\n\n| File | What it is |\n|---|---|\n")
	for _, row := range [][2]string{
		{"rules.md", "The rules and the protocol"},
		{"entries.md", "What an entry may look like, in each language"},
		{"starters/", "Small entries to copy and improve"},
		{"levels/", "The public levels, whose answers are in answers.txt"},
		{"task/", "The statement, and the public levels with their answers"},
		{"checks/", "Files that take the place of yours in a check"},
		{"inputs/", "The inputs to answer"},
		{"answers/", "An entry that answers the samples"},
		{config.DefaultFile, "The limits, compilers and pass mark that the judge uses"},
	} {
		if k.has(row[0]) {
			fmt.Fprintf(&out, "| %s | %s |\n", row[0], row[1])
		}
	}
	return out.Bytes()
}

func (k *kit) has(prefix string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(k.files)), func(name string) bool { return strings.HasPrefix(name, prefix) })
}

// writeFirstSteps begins with a command that needs no compiler and no solution, and so succeeds.
func (k *kit) writeFirstSteps(out io.Writer) {
	fmt.Fprint(out, "## First steps\n\n")
	name := k.contest.Name
	var commands []string
	var remark string // not as a comment, which zsh and Windows would pass on as arguments
	switch {
	case k.task.Untestable != "":
		fmt.Fprintln(out, k.task.Untestable)
		fmt.Fprintf(out, "The judge is Podium, from <%s>.\n\n", installPage)
		return
	case k.has("answers/"):
		commands = []string{human.ShellCommand("podium", "test", name, "answers")}
	case len(k.languages) > 0:
		commands = []string{
			human.ShellCommand("podium", "new", name, "my-entry", "--lang", k.languages[0]),
			human.ShellCommand("podium", "test", name, "my-entry"),
		}
		remark = "For `--lang` choose from: " + strings.Join(k.languages, ", ") + ".\n\n"
	default:
		commands = []string{"podium --version", human.ShellCommand("podium", "test", name, "FOLDER")}
		remark = "FOLDER is your entry, once you have one.\n\n"
	}
	fmt.Fprintf(out, "The judge is `podium`, one program that also tests entries on your own machine. Get it from <%s>.\n", installPage)
	fmt.Fprintf(out, "Then, in this folder:\n\n    %s\n\n%s", strings.Join(commands, "\n    "), remark)
	if k.contest.Task != nil && len(k.languages) > 0 {
		fmt.Fprint(out, "The new entry shows how to read and to write. It may fail the test until you have solved the task.\n\n")
	}
	k.writeChecks(out)
}

// writeChecks names what the self-test does beside the levels, since a contestant must install its tools.
func (k *kit) writeChecks(out io.Writer) {
	var lines []string
	for _, item := range k.contest.Checks {
		switch {
		case item.Secret:
		case item.Valgrind:
			lines = append(lines, item.Name+": valgrind, on the public levels")
		case item.Sanitizers:
			lines = append(lines, item.Name+": the compiler's sanitizers, on the public levels")
		default:
			lines = append(lines, item.Name+": "+strings.ReplaceAll(strings.TrimSpace(item.Run), "\n", "\n      "))
		}
	}
	if len(lines) > 0 {
		fmt.Fprintf(out, "The test also does these checks, whose tools must be installed:\n\n    %s\n\n", strings.Join(lines, "\n    "))
	}
}

// pack makes a zip with one top folder, so that unpacking it litters nothing.
func pack(top string, files map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: top + "/" + name, Method: zip.Deflate, Modified: time.Now()}
		if header.SetMode(0o644); bytes.HasPrefix(files[name], []byte("#!")) {
			header.SetMode(0o755)
		}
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
