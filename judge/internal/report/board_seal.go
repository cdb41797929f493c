package report

import (
	"time"

	"github.com/podium/podium/judge/results"
)

// sealSentences says where a contest's hidden levels were not simply fixed in
// advance: a seal after the deadline, and each amendment with its reason.
func sealSentences(contest results.Contest) []Sentence {
	var sentences []Sentence
	if contest.SealedLate {
		sentences = append(sentences, Sentence{"The hidden levels", " were sealed after the deadline, when the organizer could have seen the entries."})
	}
	for _, amendment := range contest.Amendments {
		done := "replaced"
		if amendment.Action == "void" {
			done = "voided"
		}
		sentences = append(sentences, Sentence{
			"The level " + Line(amendment.Level), " was " + done + " after the seal (" + moment(amendment.At) + "): " + Line(amendment.Why),
		})
	}
	return sentences
}

// moment writes a time of the results for people.
func moment(rfc3339 string) string {
	if t, err := time.Parse(time.RFC3339, rfc3339); err == nil {
		return t.Format("2006-01-02 15:04:05 -07:00")
	}
	return Line(rfc3339)
}
