package sandbox

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"golang.org/x/sys/unix"
)

// liftSoftLimits raises soft limits of this process to its hard ones, so that a
// `ulimit` in the judge's shell does not reach the programs.
func liftSoftLimits(resources ...int) {
	for _, resource := range resources {
		if hard := hardLimit(resource); hard > 0 {
			_ = unix.Setrlimit(resource, &unix.Rlimit{Cur: hard, Max: hard}) // up to the hard limit this cannot fail
		}
	}
}

func hardLimit(resource int) uint64 {
	var limit unix.Rlimit
	_ = unix.Getrlimit(resource, &limit) // it fails only for an unknown resource
	return limit.Max
}

// reservationFailed is how sanitizers and runtimes say that they got no address space.
var reservationFailed = regexp.MustCompile(`Sanitizer failed to allocate|ReserveShadowMemoryRange failed|Could not reserve enough space`)

// ulimitShortfall names a hard limit of the judge's, which cannot be lifted, if it may be why a program failed.
func ulimitShortfall(spec Spec, u Usage) string {
	if u.Exit == 0 || u.Stopped {
		return ""
	}
	below := func(resource int, needed int64) bool { return hardLimit(resource) < uint64(needed) }
	limited := func(resource int) bool { return hardLimit(resource) != unix.RLIM_INFINITY }
	// The limit on data counts thread stacks and heaps that are reserved and never touched.
	const reserved = 1 << 30
	var flag string
	switch {
	case u.Signal == "SIGXFSZ" && limited(unix.RLIMIT_FSIZE) && (spec.maxFileBytes() == 0 || below(unix.RLIMIT_FSIZE, spec.maxFileBytes())):
		flag = "f"
	case u.Exceeded != "":
		return ""
	case (u.Signal == "SIGKILL" || u.Signal == "SIGXCPU" || u.Exit > 128) && below(unix.RLIMIT_CPU, int64(u.CPU/time.Second)+2):
		flag = "t"
	case (u.Signal == "SIGSEGV" || u.Exit == 128+int(unix.SIGSEGV)) && below(unix.RLIMIT_STACK, cmp.Or(spec.Limits.Stack, defaultStack)):
		flag = "s"
	case spec.builds(): // it fails for many reasons, and its log tells which
		return ""
	case limited(unix.RLIMIT_AS):
		flag = "v"
	case limited(unix.RLIMIT_DATA) && (below(unix.RLIMIT_DATA, 2*spec.Limits.Memory+reserved) || reservationFailed.Match(u.Log)):
		flag = "d"
	case below(unix.RLIMIT_NOFILE, maxOpenFiles):
		flag = "n"
	case below(unix.RLIMIT_NPROC, int64(spec.maxTasks())):
		flag = "u"
	default:
		return ""
	}
	return fmt.Sprintf("the judge's own `ulimit -H%s` gives programs less than their limits grant; start it from a shell without that limit", flag)
}
