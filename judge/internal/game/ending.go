package game

import (
	"fmt"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// Ending returns the result that follows from how a process ended, whatever it
// wrote: a passed limit, a crash, or else ok. A process that the referee
// stopped is ok here, since the referee knows why it did.
func Ending(usage sandbox.Usage, limits Limits) RunResult {
	result := RunResult{
		Verdict: results.OK, Elapsed: usage.Wall, Log: usage.Log,
		Wall: usage.Wall, CPU: usage.CPU, Waited: max(usage.Waited, usage.Stalled), Memory: usage.Memory,
	}
	switch {
	case usage.Starved:
		result = result.Fail(results.TimeLimit, "the machine was too busy, and kept it waiting for %s", FormatDuration(usage.Stalled.Round(time.Second/10)))
		result.Overdue, result.Starved = true, true
		return result
	case usage.Shortfall != "" && usage.Exit != 0:
		return result.Fail(results.JudgeError, "it failed, and %s", usage.Shortfall)
	case usage.Exceeded == sandbox.MemoryLimit && usage.MappedShared:
		return result.Fail(results.MemoryLimit, "it needed more than the memory limit of %v; a shared mapping counts in full, even where it is never touched", limits.Memory)
	case usage.Exceeded == sandbox.MemoryLimit:
		return result.Fail(results.MemoryLimit, "it needed more than the memory limit of %v", limits.Memory)
	case usage.Exceeded == sandbox.CPULimit:
		return result.Fail(results.TimeLimit, "it used more than the limit of %s of CPU time", FormatDuration(limits.Time))
	case usage.Exceeded == sandbox.WallLimit:
		return result.FailOverdue(results.TimeLimit, "it did not finish within %s", FormatDuration(limits.Wall))
	case usage.Exceeded == sandbox.CollectedLimit:
		return result.Fail(results.OutputLimit, "its answer file is larger than the output limit of %v", limits.Output)
	case usage.Exceeded == sandbox.ProcessLimit:
		return result.Fail(results.Crash, "it started too many processes or threads")
	case usage.Stopped:
		return result
	case usage.Signal == "SIGSEGV":
		return result.Fail(results.Crash, "it was ended by SIGSEGV: a bad memory access, or recursion past the stack of %v", limits.Stack)
	case usage.Signal != "":
		return result.Fail(results.Crash, "it was ended by %s", usage.Signal)
	case usage.Exit != 0:
		return result.Fail(results.Crash, "it ended with exit status %d", usage.Exit)
	}
	return result
}

// Fail returns the result with another verdict and its message.
func (o RunResult) Fail(verdict results.Verdict, format string, args ...any) RunResult {
	o.Verdict, o.Message, o.Overdue, o.Starved = verdict, fmt.Sprintf(format, args...), false, false
	return o
}

// FailOverdue is [RunResult.Fail] for a passed limit on elapsed time. The message says
// so where the entry was idle.
func (o RunResult) FailOverdue(verdict results.Verdict, format string, args ...any) RunResult {
	o = o.Fail(verdict, format, args...)
	o.Overdue = true
	if o.CPU < (o.Wall-o.Waited)/2 {
		o.Message += fmt.Sprintf("; it was idle, with %s of CPU time: does it sleep, wait for more input, or forget to flush its output?",
			FormatDuration(o.CPU.Round(time.Millisecond)))
	}
	return o
}
