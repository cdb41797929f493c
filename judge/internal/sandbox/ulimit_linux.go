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

// These match how compilers and runtimes say that they have met a limit.
var (
	fileTooLarge  = regexp.MustCompile(`(?i)file too large|file size limit exceeded|SIGXFSZ`)
	outOfCPUTime  = regexp.MustCompile(`(?i)CPU time limit exceeded|SIGXCPU`)
	stackOverflow = regexp.MustCompile(`(?i)overflowed its stack|stack.overflow|segmentation fault`)
	noAddresses   = regexp.MustCompile(`(?i)out of memory|memory exhausted|insufficient memory|memory allocation|bad_alloc|MemoryError|` +
		`(cannot|could not|failed to|unable to) (allocate|reserve|map)|ReserveShadowMemoryRange failed`)
	notReserved  = regexp.MustCompile(`Sanitizer failed to allocate|ReserveShadowMemoryRange failed|Could not reserve enough space|unable to create (new )?native thread`)
	tooManyFiles = regexp.MustCompile(`(?i)too many open files`)
	tooManyTasks = regexp.MustCompile(`(?i)temporarily unavailable|cannot fork|(start|create) (a |new |native |OS )*thread`)
)

// ulimitShortfalls lists the judge's hard limits, which cannot be lifted, that gave a failed program less than its own grant.
func ulimitShortfalls(spec Spec, u Usage) (all []shortfall) {
	note := func(flag string, resource int, needed uint64, complaint *regexp.Regexp, likely bool) {
		if hardLimit(resource) < needed {
			cause := fmt.Sprintf("the judge's own `ulimit -H%s` gives programs less than their limits grant; start it from a shell without that limit", flag)
			all = append(all, shortfall{cause, complaint, likely})
		}
	}
	const unlimited = unix.RLIM_INFINITY
	crashed := u.Exceeded == "" && !u.Stopped
	// A build fails for many reasons, and its log tells which.
	runCrashed := crashed && !spec.builds()
	segfault := u.Signal == "SIGSEGV" || u.Exit == 128+int(unix.SIGSEGV)
	note("f", unix.RLIMIT_FSIZE, cmp.Or(uint64(spec.maxFileBytes()), unlimited), fileTooLarge, u.Signal == "SIGXFSZ" || u.Exit == 128+int(unix.SIGXFSZ))
	// It may have ended a child, for which the others then wait.
	note("t", unix.RLIMIT_CPU, uint64((u.CPU+time.Second/2)/time.Second)+1, outOfCPUTime, crashed || u.Exceeded == WallLimit)
	note("s", unix.RLIMIT_STACK, uint64(cmp.Or(spec.Limits.Stack, defaultStack)), stackOverflow, crashed && segfault)
	note("v", unix.RLIMIT_AS, unlimited, noAddresses, runCrashed)
	// The limit on data counts thread stacks and heaps that are reserved and never touched.
	const reserved = 1 << 30
	note("d", unix.RLIMIT_DATA, uint64(2*spec.Limits.Memory+reserved), noAddresses, runCrashed)
	note("d", unix.RLIMIT_DATA, unlimited, notReserved, false)
	note("n", unix.RLIMIT_NOFILE, maxOpenFiles, tooManyFiles, runCrashed)
	note("u", unix.RLIMIT_NPROC, uint64(spec.maxTasks()), tooManyTasks, runCrashed)
	// The kernel counts the user's other processes too.
	note("u", unix.RLIMIT_NPROC, uint64(spec.maxTasks()+machineTasks()), tooManyTasks, false)
	return all
}
