package publish

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/round"
)

// SetAside moves the published results of a round that was never stored here, as
// in a clone without private/, into its private folder. Nothing could write them
// again. It returns where they are now, or "" if there were none.
func SetAside(event *config.Event, round *round.Round) (string, error) {
	published := event.Results(round.Name)
	if _, err := os.Stat(filepath.Join(published, "results.json")); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	aside, err := os.MkdirTemp(round.Dir, "replaced-")
	if err != nil {
		return "", err
	}
	// A copy, since private/ may be on another disk.
	if err := os.CopyFS(aside, os.DirFS(published)); err != nil {
		return "", err
	}
	return aside, os.RemoveAll(published)
}
