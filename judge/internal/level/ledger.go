package level

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
)

const ledgerFormat = 1

// A ledger is a contest's levels.json in one round. It forgets no level that
// was ever drawn, so that undoing an edit of contests.yaml brings the level back.
type ledger struct {
	Format int `json:"format"`
	// Levels is the present set, for the organizer to read.
	Levels []game.Level `json:"levels"`
	// Drawn maps a recipe to the hash of the level that it gave.
	Drawn map[string]string `json:"drawn"`
	// Answers is keyed by the hash of a level, its rules and its stated answer.
	Answers map[string]game.Answer `json:"answers"`

	dir string
	mu  sync.Mutex
}

func openLedger(dir string) (*ledger, error) {
	l := &ledger{Format: ledgerFormat, Drawn: map[string]string{}, Answers: map[string]game.Answer{}, dir: dir}
	if err := disk.ReadJSON(l.path(), ledgerFormat, l); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return l, nil
}

func (l *ledger) path() string { return filepath.Join(l.dir, "levels.json") }

func (l *ledger) save(levels []game.Level) error {
	l.Levels = levels
	return disk.WriteJSON(l.path(), l)
}

// remember returns a value from one of the ledger's maps, computed if it is new.
func remember[T any](l *ledger, values map[string]T, key string, compute func() (T, error)) (T, error) {
	l.mu.Lock()
	value, known := values[key]
	l.mu.Unlock()
	if known {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		l.mu.Lock()
		values[key] = value
		l.mu.Unlock()
	}
	return value, err
}

// Loaded maps each contest to the levels that were last loaded for it in a round's private folder.
func Loaded(roundDir string) map[string][]game.Level {
	loaded := map[string][]game.Level{}
	contests, _ := os.ReadDir(filepath.Join(roundDir, "levels")) // without the folder there are none
	for _, contest := range contests {
		if l, err := openLedger(filepath.Join(roundDir, "levels", contest.Name())); err == nil {
			loaded[contest.Name()] = l.Levels
		}
	}
	return loaded
}
