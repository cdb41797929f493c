package publish

import (
	"fmt"
	"path"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
)

// The proof is what `reveal` publishes and `verify` checks: a round's levels
// with their answers, every transcript, and the input that the standings follow
// from. Verifying needs that folder alone, and runs no entry.

const (
	format   = 1
	fileName = round.ProofFile
	// answersName is the file in which people read the answers.
	answersName = "answers.txt"
	// top is the folder of all that is revealed, within the round's.
	top = round.RevealedFolder
)

// A proof is the content of one contest's proof.json.
type proof struct {
	Format int       `json:"format"`
	Game   game.Spec `json:"game"`
	// Salt opens the seal, if there is one.
	Salt   string        `json:"salt,omitempty"`
	Levels []provenLevel `json:"levels"`
	// Reference says that the pass mark is the score of the game's reference entry.
	Reference bool       `json:"reference,omitempty"`
	Input     rank.Input `json:"sheet"`
	// Amendments are those that the results state, in the same order.
	Amendments []provenAmendment `json:"amendments,omitempty"`
	// Withheld lists the transcripts that are left out, since they name an author who is withheld.
	Withheld []string `json:"withheld,omitempty"`
	// Start and History are what an overall ranking by the ICPC's rule follows from.
	Start   time.Time                    `json:"start,omitzero"`
	History map[string][]rank.Submission `json:"history,omitempty"`
}

// A provenAmendment has the level as it was, and the hash of its replacement, if any.
type provenAmendment struct {
	Was provenLevel `json:"was"`
	Now string      `json:"now,omitempty"`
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
