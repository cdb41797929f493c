package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/similarity"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", similarCommand) }

func similarCommand() *cli.Command {
	const defaultTop = 20
	return &cli.Command{
		Name: "similar", ArgsUsage: "CONTEST",
		Usage: "list the pairs of entries that share the most code",
		Description: "It builds nothing and changes no result. A page under private/ shows the matches side by side.\n\n" +
			examples("podium similar hashi", "podium similar hashi --with ../last-year --starter course/skeleton"),
		Flags: []cli.Flag{
			configFlag(),
			&cli.StringFlag{Name: "round", Usage: "compare what the round `NAME` judged", DefaultText: "the entries that count now"},
			&cli.StringSliceFlag{Name: "with", Usage: "also compare with an earlier event or a folder of entries in `DIR`", TakesFile: true},
			&cli.StringSliceFlag{Name: "starter", Usage: "ignore the code that you handed out in `PATH`", TakesFile: true},
			intFlag("top", defaultTop, "list `N` pairs, or all with 0"),
			choiceFlag("format", "the `FORMAT` of the list", "table", "json"),
		},
		Action: similar,
	}
}

func similar(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	if c.Int("top") < 0 {
		return usage(c, "--top must be a number of pairs, or 0 for all")
	}
	event, contest, err := loadContest(c, c.Args().First())
	if err != nil {
		return err
	}
	starter, err := starterSources(contest, c.StringSlice("starter"))
	if err != nil {
		return err
	}
	if err := event.MakePrivate(); err != nil {
		return err
	}
	meter := tui.NewMeter(c.App.ErrWriter)
	submitted, err := entriesToCompare(c, contest, meter)
	if err != nil {
		return err
	}
	imported, err := course.ImportedEntries(contest)
	if err != nil {
		return err
	}
	entries := storedSources(event, submitted, imported, meter)
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(c.StringSlice("with")))) {
		earlier, err := earlierSources(dir, contest.Name, meter)
		if err != nil {
			return err
		}
		entries = append(entries, earlier...)
	}
	index := similarity.NewIndex(entries, starter)
	pairs := index.Pairs(c.Int("top"))
	var page bytes.Buffer
	if err := index.WriteReport(&page, contest.Name, pairs); err != nil {
		return err
	}
	file := event.Private("similar", c.String("round"), contest.Name+".html")
	if err := disk.WriteFile(file, page.Bytes()); err != nil {
		return err
	}
	if err := printPairs(c, pairs); err != nil {
		return err
	}
	_, err = fmt.Fprintf(aside(c), "Compared %s. A score is no proof of copying; read the matches in %s\n", report.Count(len(entries), "entry", "entries"), file)
	return err
}

func entriesToCompare(c *cli.Context, contest *config.Contest, meter human.Meter) ([]submission.Entry, error) {
	if !c.IsSet("round") {
		ledger, err := submission.OpenLedger(contest)
		if err != nil {
			return nil, err
		}
		return ledger.Entries(meter)
	}
	_, stored, err := loadJudged(c)
	if err != nil {
		return nil, err
	}
	var entries []submission.Entry
	for _, judged := range stored.Contests[0].Entries {
		entry := submission.Unreadable(contest, judged.Submission)
		if judged.Submission.Tree != "" {
			if entry, err = judged.Submission.Load(contest, store.Store{Dir: contest.Event.StoreDir()}); err != nil {
				return nil, err
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// storedSources takes entries with the very same authors for one team's versions. Each
// imported hand-in is another person's or team's, whatever names it has.
func storedSources(event *config.Event, submitted []submission.Entry, imported map[string]bool, meter human.Meter) []*similarity.Entry {
	var entries []*similarity.Entry
	firstOf := map[string]string{}
	for _, entry := range submitted {
		var tree store.Tree
		err := entry.Unread
		if entry.Submission.Tree != "" {
			tree, err = store.Store{Dir: event.StoreDir()}.Tree(entry.Submission.Tree)
		} else if entry.Fault != nil {
			err = entry.Fault
		}
		files := sourcesOf(entry.Name, tree, err, meter)
		if files == nil {
			continue
		}
		team := strings.Join(slices.Sorted(slices.Values(slices.Concat(entry.Authors, entry.Submission.People))), "\n")
		if imported[entry.Name] {
			team = ""
		}
		if first := firstOf[team]; first != "" {
			meter.Say("%s and %s have the same authors, and so form no pair.", human.SafeLine(first), human.SafeLine(entry.Name))
		} else if team != "" {
			firstOf[team] = entry.Name
		}
		entries = append(entries, &similarity.Entry{Name: entry.Name, Owner: firstOf[team], Files: files})
	}
	return entries
}

// sourcesOf returns nil, with a warning, for an entry that could not be read or has no source.
func sourcesOf(name string, tree store.Tree, unread error, meter human.Meter) []similarity.File {
	files := similarity.Sources(tree)
	if unread != nil {
		meter.Warn("%s is not compared: %s", human.SafeLine(name), human.SafeLine(unread.Error()))
		return nil
	} else if files == nil {
		meter.Warn("%s is not compared: it has no source in C, C++, Go, Java, Python or Rust", human.SafeLine(name))
	}
	return files
}

// earlierSources reads each folder, archive and file in dir as an entry. In an event's folder, it reads the contest's submissions.
func earlierSources(dir, contest string, meter human.Meter) ([]*similarity.Entry, error) {
	folder := dir
	if _, err := os.Stat(filepath.Join(dir, config.DefaultFile)); err == nil {
		folder = filepath.Join(dir, "submissions", contest)
	}
	items, err := os.ReadDir(folder)
	if err != nil {
		return nil, badInput("--with: %w; name a folder that has a folder, an archive or a file for each entry", err)
	}
	var entries []*similarity.Entry
	for _, item := range items {
		if disk.Ignored(item.Name()) {
			continue
		}
		name := filepath.ToSlash(filepath.Join(dir, item.Name()))
		tree, err := submission.Read(filepath.Join(folder, item.Name()))
		if files := sourcesOf(name, tree, err, meter); files != nil {
			entries = append(entries, &similarity.Entry{Name: name, Earlier: true, Files: files})
		}
	}
	if len(entries) == 0 {
		return nil, badInput("--with: %s has no entry with sources", folder)
	}
	return entries, nil
}

// starterSources returns what `podium new` writes in each language, and the sources at some paths.
func starterSources(contest *config.Contest, paths []string) ([]similarity.File, error) {
	var tree store.Tree
	for _, language := range build.LanguageNames() {
		files, _ := build.Starter(contest.Game.Rules().Build, language) // a game need not have one in every language
		for path, data := range files {
			tree = append(tree, store.File{Path: path, Data: data})
		}
	}
	sources := similarity.Sources(tree)
	for _, path := range paths {
		given, err := submission.Read(path)
		if err != nil {
			return nil, err
		}
		files := similarity.Sources(given)
		if files == nil {
			return nil, badInput("--starter: %s has no source", path)
		}
		sources = append(sources, files...)
	}
	return sources, nil
}

func printPairs(c *cli.Context, pairs []similarity.Pair) error {
	if c.String("format") == "json" {
		type scored struct {
			A     string  `json:"a"`
			B     string  `json:"b"`
			Score float64 `json:"score"`
		}
		list := make([]scored, len(pairs))
		for i, pair := range pairs {
			list[i] = scored{pair.A.Name, pair.B.Name, pair.Score}
		}
		encoder := json.NewEncoder(c.App.Writer)
		encoder.SetIndent("", "  ")
		return encoder.Encode(map[string]any{"pairs": list})
	}
	if len(pairs) == 0 {
		_, err := fmt.Fprintln(c.App.Writer, "No two entries share code of their own.")
		return err
	}
	var rows [][]string
	for _, pair := range pairs {
		rows = append(rows, []string{pair.Percent(), pair.A.Name, pair.B.Name})
	}
	return report.WriteTable(c.App.Writer, []string{"Score", "Entry", "Is like"}, rows)
}
