package publish

import (
	"fmt"
	"path"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/report"
)

// The proof is what `reveal` publishes and `verify` checks: a round's levels
// with their answers, every transcript, and the sheet that the standings follow
// from. Verifying needs that folder alone, and runs no entry.

const (
	format   = 1
	fileName = "proof.json"
	// answersName is the file in which people read the answers.
	answersName = "answers.txt"
	// top is the folder of all that is revealed, within the round's.
	top = "revealed"
)

// A proof is the content of one contest's proof.json.
type proof struct {
	Format int       `json:"format"`
	Game   game.Spec `json:"game"`
	// Salt opens the seal, if there is one.
	Salt   string        `json:"salt,omitempty"`
	Levels []provenLevel `json:"levels"`
	// Reference says that the sheet's mark is the score of the game's own player.
	Reference bool       `json:"reference,omitempty"`
	Sheet     rank.Input `json:"sheet"`
}

type provenLevel struct {
	game.Level
	// File is its path within the contest's folder.
	File string `json:"file"`
}

func answers(all []provenLevel) (lines []byte) {
	for _, l := range all {
		lines = fmt.Appendf(lines, "%s\t%s\n", l.File, l.Answer)
	}
	return lines
}

func contestDir(contest string) string { return path.Join(top, report.Slug(contest)) }

// transcriptFile is a path within the contest's folder. A run without a transcript has no file.
func transcriptFile(entry rank.Entry, attempt int, level string) string {
	dir := path.Join("transcripts", report.Slug(entry.Standing.Entry))
	if len(entry.Attempts) > 1 {
		dir = path.Join(dir, fmt.Sprintf("build-%d", attempt+1))
	}
	return path.Join(dir, report.Slug(level)+".txt")
}
