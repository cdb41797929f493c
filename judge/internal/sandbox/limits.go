package sandbox

import "time"

// sampleEvery is the pause between two looks at a running tree.
const sampleEvery = 10 * time.Millisecond

// significant returns a delay of the judge or the supervisor, or 0 for one that timers have anyway.
func significant(delay time.Duration) time.Duration {
	if delay < 50*time.Millisecond {
		return 0
	}
	return delay
}

// passed returns the limit on memory or CPU time that the usage is over, if any.
func (l Limits) passed(u Usage) Limit {
	switch {
	case l.Memory > 0 && u.Memory > l.Memory:
		return MemoryLimit
	case l.CPU > 0 && u.CPU > l.CPU:
		return CPULimit
	}
	return ""
}

// passedRunning is passed for a program that has not ended. Only such a one can
// pass the wall limit: an end may be noticed late, which is not its fault.
func (l Limits) passedRunning(u Usage) Limit {
	limit := l.passed(u)
	if limit == "" && l.Wall > 0 && u.Wall-u.Stalled >= l.Wall {
		return WallLimit
	}
	return limit
}

// pause shortens a pause so that it ends with the wall limit.
func (l Limits) pause(usual, elapsed time.Duration) time.Duration {
	if l.Wall > 0 {
		return min(usual, l.Wall-elapsed)
	}
	return usual
}
