package sandbox

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A loss is something that programs cannot do on this host, although they can at the same level elsewhere.
type loss struct {
	// what follows "entries cannot".
	what string
	// inBuilds and inRuns say whom it meets.
	inBuilds, inRuns bool
	// complaint matches what a program says of it, and functions are those of the C library that meet it.
	complaint *regexp.Regexp
	functions []string
}

var (
	notPermitted = regexp.MustCompile(`(?i)operation not permitted`)
	denied       = regexp.MustCompile(`(?i)permission denied|AccessDenied`)
	crossDevice  = regexp.MustCompile(`(?i)cross-device link|EXDEV`)
	longAddress  = regexp.MustCompile(`(?i)(AF_UNIX|domain) path too long`)
	leakChecker  = regexp.MustCompile(`LeakSanitizer has encountered a fatal error`)
)

// losses lists them, with their cause and its remedy.
func (c config) losses() (lost []loss, cause, remedy string) {
	if c.Isolation != Landlock || !c.NoListener {
		return nil, "", ""
	}
	lost = []loss{
		{"use named semaphores or /dev/shm, as Python's multiprocessing does", true, true, denied, []string{"sem_open", "shm_open"}},
		{"use named Unix sockets", false, true, notPermitted, []string{"bind", "sendmsg"}},
		{"run under the address sanitizer", true, true, leakChecker, nil},
		{"make a file executable and then run it", c.ignoresModes(), true, denied, []string{"chmod", "fchmod"}},
	}
	if !c.signalsConfined() {
		lost = append(lost, loss{"signal their own processes", true, true, notPermitted, []string{"kill", "pthread_kill", "pthread_cancel"}})
	}
	if c.MoveByCopy {
		lost = append(lost, loss{"move or link anything to another folder, as rustc does", true, true, crossDevice, []string{"rename", "link"}})
	}
	cause, remedy = c.whyNoListener()
	return lost, cause, remedy
}

func (c config) whyNoListener() (cause, remedy string) {
	if c.Isolation == Landlock && memoryIsClosed() {
		return "the host lets no process read the memory of its children", "run `sudo sysctl kernel.yama.ptrace_scope=1`"
	}
	return listenerTaken, "in WSL2, take networkingMode=mirrored out of .wslconfig"
}

// memoryIsClosed reports whether Yama keeps a supervisor from the arguments of a call.
func memoryIsClosed() bool {
	const onlyWithCapability = 2
	scope := numbers(readProc("/proc/sys/kernel/yama/ptrace_scope"))
	return len(scope) == 1 && (scope[0] > onlyWithCapability || scope[0] == onlyWithCapability && runUser() == 0)
}

// lossWarnings name all that is lost, and all that is guarded less well.
func (c config) lossWarnings() (warnings []string) {
	if c.NoListener && c.Isolation != None {
		weaker := "a socket that another program makes in a toolchain's folder during a run, or by a relative name, can be reached"
		if c.Isolation == Landlock {
			weaker = "an entry can learn the size of a hidden file whose name it guesses, and cannot set a file's times"
		}
		cause, remedy := c.whyNoListener()
		warnings = append(warnings, cause+", so shared mappings are counted by samples, and "+weaker+": "+remedy)
	}
	lost, cause, remedy := c.losses()
	var all []string
	for _, l := range lost {
		all = append(all, l.what)
	}
	if len(all) > 0 {
		warnings = append(warnings, cause+", so entries cannot "+strings.Join(all, "; nor ")+". One that fails for this gets a judge-error: "+remedy)
	}
	return warnings
}

// shortfalls lists what the machine may have denied a program that failed.
func (p *pool) shortfalls(spec Spec, u Usage) []shortfall {
	all := ulimitShortfalls(spec, u)
	const roomySocketFolder = 48 // a socket's whole path has 107 bytes
	if p.config.Isolation != Full && len(p.config.TempDir) > roomySocketFolder {
		all = append(all, shortfall{"the judge's TMPDIR is too long a path for sockets: set it to a shorter one", longAddress, false})
	}
	lost, cause, remedy := p.config.losses()
	var program []byte
	if len(lost) > 0 && !spec.builds() && u.Exceeded == "" && !u.Stopped && strings.HasPrefix(spec.Command[0], "./") {
		program = importedNames(filepath.Join(spec.Dir, spec.Command[0]))
	}
	for _, l := range lost {
		if spec.builds() && l.inBuilds || !spec.builds() && l.inRuns {
			// A C program may fail without a word.
			imports := slices.ContainsFunc(l.functions, func(name string) bool { return bytes.Contains(program, []byte("\x00"+name+"\x00")) })
			all = append(all, shortfall{cause + ", so entries cannot " + l.what + ": " + remedy, l.complaint, imports})
		}
	}
	return all
}
