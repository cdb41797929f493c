package results

// A Status says whether an entry has a place in the ranking, or why not.
type Status string

// The statuses of a standing.
const (
	Ranked           Status = "ranked"
	OutOfCompetition Status = "out-of-competition"
	Disqualified     Status = "disqualified"
	BuildError       Status = "build-error"
	// Unjudged is the status of an entry that the judge failed on.
	Unjudged Status = "judge-error"
)

// A Verdict says how a run ended.
type Verdict string

// The verdicts of a run. The last three are for hamsters alone.
const (
	OK            Verdict = "ok"
	WrongAnswer   Verdict = "wrong-answer"
	Crash         Verdict = "crash"
	TimeLimit     Verdict = "time-limit"
	MemoryLimit   Verdict = "memory-limit"
	OutputLimit   Verdict = "output-limit"
	ProtocolError Verdict = "protocol-error"
	JudgeError    Verdict = "judge-error"
	Skipped       Verdict = "skipped"
	NotHome       Verdict = "not-home"
	Starved       Verdict = "starved"
	StepTimeout   Verdict = "step-timeout"
)
