package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/sandbox"
)

// sanitizers are AddressSanitizer, LeakSanitizer and UndefinedBehaviorSanitizer. The first
// fault ends a run, and leaks are sought at its exit, so a report is the end of the log.
type sanitizers struct{}

func (sanitizers) flags() []string {
	return []string{"-fsanitize=address,undefined", "-fno-sanitize-recover=all"}
}

// findLeaks overrules a sandbox that turns the search off. Where it cannot work, the program then says so.
const findLeaks = "LSAN_OPTIONS=detect_leaks=1"

func (sanitizers) wrap(spec sandbox.Spec) sandbox.Spec {
	// With an exit status of its own, a leak would cost the entry the output that it has not flushed.
	// Frames without their functions' names keep a report within what the sandbox keeps of a log.
	spec.Env = append(slices.Clone(spec.Env), findLeaks+":exitcode=0:max_leaks=50",
		`ASAN_OPTIONS=print_legend=0:handle_abort=1:stack_trace_format=" #%n %S"`, "UBSAN_OPTIONS=print_stacktrace=1")
	spec.Limits.Stack *= 4 // every variable gets a red zone
	return spec
}

func (sanitizers) read(usage sandbox.Usage, known knownFiles) ([]Finding, error) {
	return known.sanitizerFindings(string(usage.Log))
}

var (
	sanitizerFault = regexp.MustCompile(`(?m)^(?:.*:\d+: runtime error: (.*)|.*==\d+==\s*ERROR: AddressSanitizer: (.*?)(?: on (?:unknown )?(?:address )?0x.*|:? \(.*)?)$`)
	// sanitizerLeak matches a leak with the frames of its allocation.
	sanitizerLeak    = regexp.MustCompile(`(?m)^(Direct|Indirect) leak of (\d+) byte\(s\) in (\d+) object\(s\) allocated from:\n(?: +#.*\n)*`)
	sanitizerFailure = regexp.MustCompile(`(?m)^==\d+==.*(Shadow memory range|ReserveShadowMemoryRange failed|ASan runtime does not come first).*`)
	noLeakSearch     = regexp.MustCompile(`==\d+==.*(LeakSanitizer has encountered a fatal error|detect_leaks is not supported)`)
)

// sanitizerFindings reads the reports in what programs printed. An error says that the sanitizers themselves failed.
func (k knownFiles) sanitizerFindings(log string) (findings []Finding, err error) {
	if failure := sanitizerFailure.FindString(log); failure != "" {
		return nil, fmt.Errorf("the sanitizers cannot start on this machine: %s", failure)
	}
	if noLeakSearch.MatchString(log) {
		return nil, &MissingTool{"LeakSanitizer", "it works on Linux in the sandbox `full`, which `podium doctor` helps to get, and valgrind finds leaks without it"}
	}
	log = strings.ReplaceAll(log, k.root+"/", "") // the folder may have spaces in its path
	for _, span := range sanitizerFault.FindAllStringSubmatchIndex(log, mostFindings) {
		findings = append(findings, k.placed(string(sanitizerFault.ExpandString(nil, "$1$2", log, span)), log[span[0]:]))
	}
	// What hangs on a lost block is no further fault, but blocks that form a ring are all lost indirectly.
	leaks := sanitizerLeak.FindAllStringSubmatch(log, -1)
	hasDirect := slices.ContainsFunc(leaks, func(leak []string) bool { return leak[1] == "Direct" })
	for _, leak := range leaks {
		if leak[1] == "Direct" || !hasDirect {
			findings = append(findings, k.placed(fmt.Sprintf("%s bytes in %s blocks are allocated and never freed", leak[2], leak[3]), leak[0]))
		}
	}
	return findings, nil
}
