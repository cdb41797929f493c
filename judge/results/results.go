// Package results is the published result format, results.json: its types and
// its reader. A later format may add fields, and never changes or removes one.
package results

import "cmp"

// Format is the version of the format that these types write.
const Format = 1

// A Round is one judging of an event's contests.
type Round struct {
	Format int    `json:"format"`
	Round  string `json:"round"`
	Title  string `json:"title,omitempty"`
	// Sandbox is the weakest that was in force in any run: full, landlock or none.
	Sandbox string `json:"sandbox"`
	// Revealed says that the hidden levels are published beside this file.
	Revealed bool      `json:"revealed,omitempty"`
	Contests []Contest `json:"contests"`
	// Overall is nil unless the event ranks over all its contests.
	Overall *Overall `json:"overall,omitempty"`
}

// A Contest holds the standings in one game.
type Contest struct {
	Name    string  `json:"name"`
	Game    string  `json:"game"`
	Ranking Ranking `json:"ranking"`
	// Columns describes the details of standings and runs, in display order.
	Columns []Column `json:"columns,omitempty"`
	// Bound is a total score that no entry can exceed, where the game knows one.
	Bound    float64   `json:"bound,omitempty"`
	PassMark *PassMark `json:"pass_mark,omitempty"`
	Levels   []Level   `json:"levels"`
	// Standings lists ranked entries by rank, then all others.
	Standings []Standing `json:"standings"`
	// Late lists submissions that came after the deadline and were not judged.
	Late   []Late  `json:"late,omitempty"`
	Timing *Timing `json:"timing,omitempty"`
	// Amendments are the corrections that were made to the levels after they were sealed.
	Amendments []Amendment `json:"amendments,omitempty"`
	// SealedLate says that the levels were sealed after the deadline, when the entries could have been seen.
	SealedLate bool `json:"sealed_late,omitempty"`
	// Limits maps each limit in force to its value as contests.yaml spells it.
	Limits map[string]string `json:"limits,omitempty"`
	Judge  Judge             `json:"judge"`
}

// A Ranking says how runs become standings. The higher total score comes first, unless Lower is set.
type Ranking struct {
	// Strict disqualifies an entry for one run that is not ok.
	Strict bool `json:"strict,omitempty"`
	// Timed orders entries of equal score by their time.
	Timed bool `json:"timed,omitempty"`
	// Points says that a run earns points. Otherwise it scores 1 if ok, else 0.
	Points bool `json:"points,omitempty"`
	// Relative says that a run's points are its share of the best entry's result on that level.
	Relative bool `json:"relative,omitempty"`
	// Lower puts the entries with fewer unscored levels first, and among those the lower score.
	Lower bool `json:"lower,omitempty"`
}

// Compare is negative if the first standing has the better score, and 0 for a tie.
func (r Ranking) Compare(a, b Standing) int {
	if r.Lower {
		return cmp.Or(a.Unscored-b.Unscored, cmp.Compare(a.Score, b.Score))
	}
	return cmp.Compare(b.Score, a.Score)
}

// A Column is a figure of the game's own, which adds up over runs.
type Column struct {
	Key   string `json:"key"`
	Title string `json:"title"`
}

// A PassMark is what an entry must reach to pass.
type PassMark struct {
	// Rule completes "To pass, an entry must", as in "beat the reference hamster".
	Rule  string   `json:"rule"`
	Score *float64 `json:"score,omitempty"`
}

// A Level names one level of a contest.
type Level struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden"`
}

// A Late is a submission that missed its deadline.
type Late struct {
	Entry string `json:"entry"`
	At    string `json:"at"` // RFC 3339
}

// An Amendment voids or replaces one hidden level of a sealed contest.
type Amendment struct {
	Level string `json:"level"`
	// Action is "void" or "replace".
	Action string `json:"action"`
	Why    string `json:"why"`
	At     string `json:"at"` // RFC 3339
}

// A Judge says what judged a contest.
type Judge struct {
	Version string `json:"version"`
	// Machine names the system, the processor and the number of cores.
	Machine string `json:"machine"`
	// Toolchains lists each compiler and runtime that was used, with its version.
	Toolchains []string `json:"toolchains,omitempty"`
}

// A Timing describes the timed runs of a contest.
type Timing struct {
	// Blocks counts the times that entries met a level back to back.
	Blocks int `json:"blocks"`
	// Control is the entry that also ran as a second copy, in older rounds.
	Control string `json:"control,omitempty"`
	// NoiseFloor is the relative difference that the timed runs leave open between
	// near-equals: 0.01 is 1%.
	NoiseFloor float64 `json:"noise_floor"`
	// Noisy says that the machine was too noisy for this result.
	Noisy bool `json:"noisy,omitempty"`
}

// A Standing is one entry's result in a contest.
type Standing struct {
	// Rank is 0 unless the status is [Ranked]. Ties share one: 1, 1, 3.
	Rank  int    `json:"rank,omitempty"`
	Entry string `json:"entry"`
	// Name is for display, in the place of Entry.
	Name    string   `json:"name,omitempty"`
	Authors []string `json:"authors,omitempty"`
	Status  Status   `json:"status"`
	// Reason says why an entry is not ranked.
	Reason string  `json:"reason,omitempty"`
	Score  float64 `json:"score"`
	// Unscored counts the levels that a failure kept out of the score, where the lower score is the better.
	Unscored int `json:"unscored,omitempty"`
	// Seconds is the sum over Runs. Where Speed is set, these are estimates from timed runs.
	Seconds float64 `json:"seconds"`
	Speed   *Speed  `json:"speed,omitempty"`
	// Passed is nil where there is no pass mark or it is withheld.
	Passed  *bool              `json:"passed,omitempty"`
	Details map[string]float64 `json:"details,omitempty"`
	// Groups has the score of each group of levels, where Score follows from these
	// and is not the sum over Runs.
	Groups []Group `json:"groups,omitempty"`

	Kind     string `json:"kind,omitempty"`
	Language string `json:"language,omitempty"`
	// Compiler is the one whose result counts, where a contest has several.
	Compiler string `json:"compiler,omitempty"`
	// Unchecked marks an entry whose source rules could not be checked.
	Unchecked bool `json:"unchecked,omitempty"`
	// Notes are remarks of the judge, such as findings of the source rules.
	Notes []string `json:"notes,omitempty"`
	// Runs follows the order of the contest's levels. It is empty if nothing was built.
	Runs []Run `json:"runs"`
}

// A Group is the levels whose names start with its own and a slash.
type Group struct {
	Name  string  `json:"name"`
	Score float64 `json:"score"`
}

// A Speed is what the timed runs show of a standing.
type Speed struct {
	// Low and High bound the 95% interval of the seconds. It allows for the wandering
	// of the machine, which cancels in the comparisons that rank.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Ratio is the time over that of the fastest ranked entry with the same score.
	Ratio float64 `json:"ratio"`
	// StartupSeconds is the usual time before `ready` in one run. It does not count.
	StartupSeconds float64 `json:"startup_seconds,omitempty"`
	// Winner compares it with the fastest ranked entry of the same score, and is
	// nil for that entry. Ahead compares it with the ranked entry just before it.
	Winner *Gap `json:"winner,omitempty"`
	Ahead  *Gap `json:"ahead,omitempty"`
}

// A Gap is a standing's time over that of another entry: 1.16 is 16% longer.
type Gap struct {
	Entry string  `json:"entry"`
	Ratio float64 `json:"ratio"`
	// Low and High bound the interval that decides ranks. With 99% confidence, all
	// of a contest's hold their true ratios. Where it holds 1, the two are too close to tell.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Run is one entry on one level.
type Run struct {
	Level   string  `json:"level"`
	Hidden  bool    `json:"hidden"`
	Verdict Verdict `json:"verdict"`
	Score   float64 `json:"score"`
	// Seconds is the elapsed time that the game counts. Where time breaks ties, a failed run counts none.
	Seconds        float64            `json:"seconds"`
	WallSeconds    float64            `json:"wall_seconds,omitempty"`
	CPUSeconds     float64            `json:"cpu_seconds,omitempty"`
	StartupSeconds float64            `json:"startup_seconds,omitempty"`
	MemoryBytes    int64              `json:"memory_bytes,omitempty"`
	Details        map[string]float64 `json:"details,omitempty"`
	// Worker is the machine that ran it, in a round that was spread over several.
	Worker string `json:"worker,omitempty"`
	// Message explains the verdict. Only a self-test has it: it may quote a level.
	Message string `json:"message,omitempty"`
}
