package results

// An OverallMethod says how the contests of a round add up to one ranking.
type OverallMethod string

// The methods.
const (
	// BySum ranks by the sum of the scores.
	BySum OverallMethod = "sum"
	// ByICPC ranks by the contests solved, then by the least penalty, then by the
	// earlier last solution.
	ByICPC OverallMethod = "icpc"
)

// An Overall is the ranking over all contests of a round.
type Overall struct {
	Method OverallMethod `json:"method"`
	// Contests names the contests, in the order of every standing's parts.
	Contests []string `json:"contests"`
	// Standings lists ranked entries by rank, then those out of competition.
	Standings []OverallStanding `json:"standings"`
}

// An OverallStanding is the result of the entries of one name in all contests.
type OverallStanding struct {
	// Rank is 0 for an entry that is out of competition wherever it took part.
	Rank  int    `json:"rank,omitempty"`
	Entry string `json:"entry"`
	// Name is for display, in the place of Entry.
	Name string `json:"name,omitempty"`
	// Score is the sum over Parts.
	Score float64 `json:"score"`
	// Penalty is in minutes, and is set by [ByICPC] only.
	Penalty int           `json:"penalty,omitempty"`
	Parts   []OverallPart `json:"parts"`
}

// An OverallPart is what one contest adds to an overall standing.
type OverallPart struct {
	// Entered says that the entry handed something in.
	Entered bool `json:"entered,omitempty"`
	// Score is the contest's score, or under [ByICPC] 1 if it is solved.
	Score float64 `json:"score"`
	// Pending counts the submissions that have no verdict yet and may change this part.
	Pending int `json:"pending,omitempty"`

	// The remaining fields are set by [ByICPC] only.

	// Minute counts whole minutes from the start to the first accepted submission.
	Minute int `json:"minute,omitempty"`
	// Rejected counts the rejected submissions before that one.
	Rejected int `json:"rejected,omitempty"`
	// First says that no ranked entry solved the contest earlier.
	First bool `json:"first,omitempty"`
}
