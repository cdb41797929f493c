package level

import (
	"cmp"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// Check refuses a contest whose level files would stop a round, such as a folder
// of public levels that has the hidden ones in it. It stores and solves nothing.
func Check(contest *config.Contest) error {
	_, err := Loader{}.draft(contest)
	return err
}

func checkSet(contest *config.Contest, drafts []draft) error {
	switch {
	case len(drafts) == 0 && contest.Task != nil:
		return text.Errorf(contest.Name, 0, "the task has no public level; name files of your own with --levels")
	case len(drafts) == 0:
		return text.Errorf(contest.Name, 0, "the contest has no levels; list some under `public` or `hidden`")
	case len(drafts) > config.MaxLevels:
		return text.Errorf(contest.Name, 0, "%d levels are past the limit of %d; split the contest", len(drafts), config.MaxLevels)
	}
	origins := map[string]string{}
	for _, d := range drafts {
		origin := cmp.Or(d.Origin, "a built-in sample")
		if first, twice := origins[disk.Fold(d.Name)]; twice {
			return text.Errorf(origin, 0, "the level name %s is taken by %s; rename a file, or list only one of them", text.Quote(d.Name), first)
		}
		origins[disk.Fold(d.Name)] = origin
	}
	return nil
}

// checkHidden refuses hidden files that would be published, or handed out in a kit.
func checkHidden(contest *config.Contest, drafts []draft) error {
	for _, source := range contest.Hidden {
		files, _ := source.Files() // they have been read
		if at := slices.IndexFunc(files, contest.Event.Publishes); at >= 0 {
			return source.Errorf("%s lies in results/, which is published; move it to private/", files[at])
		}
	}
	if len(contest.Hidden) == 0 || contest.Task != nil {
		return nil
	}
	samples, err := contest.Game.Samples()
	public := map[string]string{}
	for _, sample := range samples {
		public[string(sample.Data)] = "the built-in sample " + sample.Name
	}
	for _, d := range drafts {
		if !d.Hidden {
			public[string(d.Data)] = "the public level " + d.Name
		} else if same := public[string(d.Data)]; same != "" && d.source == nil {
			return text.Errorf(d.Location(), 0, "the level %s cannot be a hidden one, since it is %s; put a new level in its place, or remove it", d.Name, same)
		}
	}
	return err
}

// Planned returns the hidden levels in a contest's files, with their hashes and without
// their data. It stores and solves nothing, and passes over what cannot be read.
func Planned(contest *config.Contest) (planned []game.Level) {
	for _, source := range contest.Hidden {
		levels, _ := Read(contest.Game, source)
		for _, level := range levels {
			if level.Fetch != nil {
				level.Data, _ = level.Fetch()
			}
			if cases, ok := contest.Game.(game.Cases); ok {
				level.Content, _ = cases.Content(level)
			}
			planned = append(planned, game.Level{Name: level.Name, Hidden: true, Hash: store.Hash(level.Data), Content: level.Content})
		}
	}
	return planned
}
