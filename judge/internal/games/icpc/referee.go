package icpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// onlineJudge is in the environment of every entry and example.
const onlineJudge = "ONLINE_JUDGE=1"

// deniedWrite matches what languages say of a file that they may not write.
var deniedWrite = regexp.MustCompile(`(?i)permission ?denied|AccessDenied`)

// A caseRun is one entry on one case, in all its passes.
type caseRun struct {
	*task
	game.Run
	testCase
	// feedback has the files of the feedback folder, which one program leaves to the next.
	feedback map[string][]byte
	// output is all that the entry printed in its latest pass, unless it is interactive.
	output []byte
	// validated says that a validator has judged that pass.
	validated bool
}

func (t *task) Referee(ctx context.Context, run game.Run) (game.RunResult, error) {
	c, err := decodeCase(run.Level.Data)
	if err != nil {
		return game.RunResult{}, err
	}
	if t.Custom != nil && len(t.Custom.Names) == 0 {
		return game.RunResult{}, errors.New("an earlier podium has stored this task; give the round the package's `path` again")
	}
	spec := &run.Program.Spec
	spec.Command, spec.Env = slices.Concat(spec.Command, c.Args), append(slices.Clip(spec.Env), onlineJudge)
	spec.ReadOnly, spec.CountWritten = t.ReadOnly, t.FilesCount
	r := &caseRun{task: t, Run: run, testCase: c, feedback: map[string][]byte{}}
	result, err := r.allPasses(ctx)
	if err != nil {
		return result, err
	}
	if result.Score = c.Worth.Rejected; r.validated {
		if result.Score, err = c.Worth.Score(result.Verdict == results.OK, r.feedback); err != nil {
			return result, fmt.Errorf("the validator failed: %w", err)
		}
	}
	// A timed run repeats one that has its picture already.
	if (r.validated || t.Interactive) && !c.Static && !spec.Pin {
		r.visualize(ctx)
	}
	result.Feedback = r.kept(result)
	return result, nil
}

// allPasses runs the entry for as long as the validator has another input for it.
func (r *caseRun) allPasses(ctx context.Context) (game.RunResult, error) {
	if r.Static {
		return r.validateSources(ctx)
	}
	var record transcript
	var before game.RunResult
	for pass, input := 1, r.Input; ; pass++ {
		result, err := r.onePass(ctx, input)
		if err != nil || r.Passes == 0 {
			return result, err
		}
		record.addPass(input, result.Transcript, r.Interactive)
		result = afterPass(before, result)
		next, again := r.feedback[nextPassFile]
		delete(r.feedback, nextPassFile)
		switch {
		case !again || !r.validated:
			result.Transcript = record.bytes()
			return result, nil
		case result.Verdict != results.OK:
			return result, fmt.Errorf("the validator failed: it wrote %s for an output that it rejects", nextPassFile)
		case pass == r.Passes:
			return result, fmt.Errorf("the validator failed: it asks for more than the validation_passes of %d", r.Passes)
		}
		input, before = next, result
	}
}

// afterPass adds the earlier passes' figures. The limits hold for each pass, so those that they bound are the largest.
func afterPass(before, last game.RunResult) game.RunResult {
	last.Elapsed, last.Log = last.Elapsed+before.Elapsed, slices.Concat(before.Log, last.Log)
	if !last.Overdue { // its own figures say whether it had a CPU
		last.Wall, last.CPU = max(last.Wall, before.Wall), max(last.CPU, before.CPU)
	}
	last.Memory = max(last.Memory, before.Memory)
	return last
}

func (r *caseRun) onePass(ctx context.Context, input []byte) (result game.RunResult, err error) {
	switch r.validated = false; {
	case r.Interactive:
		return r.interact(ctx, input)
	case r.Answers:
		result, err = r.handedIn()
	default:
		result, err = r.runOnce(ctx, input)
	}
	if r.output = result.Transcript; err != nil || result.Verdict != results.OK {
		return result, err
	}
	return r.validate(ctx, input, result)
}

func (r *caseRun) runOnce(ctx context.Context, input []byte) (game.RunResult, error) {
	reply, err := r.RunBatch(ctx, game.BatchInput{Input: input, Files: r.Files})
	reply.Result.Transcript = reply.Output
	return r.countLog(reply.Result, reply.Usage, int64(len(reply.Output))), err
}

// countLog holds standard output, standard error and written files to the output limit together, where the version does.
func (r *caseRun) countLog(result game.RunResult, usage sandbox.Usage, printed int64) game.RunResult {
	switch limit := r.Limits.Output; {
	case r.LogCounts && usage.Logged > 0 && printed+usage.Logged > int64(limit):
		return result.Fail(results.OutputLimit, "it printed more than the output limit of %v, which counts standard error too", limit)
	case usage.Written > 0 && printed+usage.Logged+usage.Written > int64(limit):
		return result.Fail(results.OutputLimit, "it wrote more than the output limit of %v, which counts its files too", limit)
	case r.ReadOnly && result.Verdict == results.Crash && deniedWrite.Match(usage.Log):
		result.Message += "; this task lets no entry write to its working folder"
	}
	return result
}

// validate judges a whole output. Of several validators, each must accept it.
func (r *caseRun) validate(ctx context.Context, input []byte, result game.RunResult) (game.RunResult, error) {
	if r.Custom == nil {
		r.validated = true
		return compare(r.testCase, result)
	}
	for _, name := range r.validators() {
		usage, err := r.runOnCase(ctx, name, input, r.ValidatorArgs, result.Transcript)
		if err == nil {
			result, err = r.rule(result, usage)
		}
		if err != nil || result.Verdict != results.OK {
			return result, err
		}
	}
	return result, nil
}

func (r *caseRun) validators() []string {
	if r.Validator != "" {
		return []string{r.Validator}
	}
	return r.Custom.Names
}

// kept returns the feedback files that are stored with the run.
func (r *caseRun) kept(result game.RunResult) map[string][]byte {
	kept, room := map[string][]byte{}, r.ToolLimits.Output
	// Where not all fit, the format prefers the picture without a number, and then the last.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(r.feedback))) {
		if size := int64(len(r.feedback[name])); pictureName.MatchString(name) && size <= room {
			kept[name], room = r.feedback[name], room-size
		}
	}
	said := excerpt(r.feedback[game.TeamMessage])
	// These words are podium's own. Those of the default validator quote the answer file.
	if result.Verdict != results.OK && (!r.validated || r.Custom == nil && !r.Static && r.answerStandIn() == "") {
		said = cmp.Or(said, result.Message)
	}
	if said != "" {
		kept[game.TeamMessage] = []byte(said)
	}
	return kept
}

// compare judges the transcript as the default validator does.
func compare(c testCase, result game.RunResult) (game.RunResult, error) {
	difference, err := firstDifference(c, result.Transcript)
	if result.Verdict, result.Score = results.OK, c.Worth.Accepted; difference != nil {
		result = result.Fail(results.WrongAnswer, "line %d: %s", difference.Line, difference.Cause)
		result.Score = c.Worth.Rejected
	}
	return result, err
}

func firstDifference(c testCase, output []byte) (*tokenDifference, error) {
	flags, err := parseTokenFlags(c.ValidatorArgs)
	if err != nil {
		return nil, err
	}
	return flags.Compare(output, c.Answer), nil
}

func (t *task) Recheck(level game.Level, stated game.RunResult) (game.RunResult, error) {
	c, err := decodeCase(level.Data)
	switch {
	case err != nil:
		return game.RunResult{}, err
	case stated.Verdict != results.OK && stated.Verdict != results.WrongAnswer:
		return game.RunResult{Verdict: stated.Verdict, Score: c.Worth.Rejected}, nil
	case t.Custom != nil || c.Static:
		return game.RunResult{}, fmt.Errorf("its verdict and score %w without running the package's own validator", game.ErrUnprovable)
	}
	return compare(c, game.RunResult{Transcript: stated.Transcript})
}
