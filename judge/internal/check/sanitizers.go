package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/sandbox"
)

// sanitizers are AddressSanitizer and UndefinedBehaviorSanitizer. The first fault
// ends a run, so that its report is the end of the log. LeakSanitizer stays off,
// since it needs ptrace, which the sandbox refuses.
type sanitizers struct{}

func (sanitizers) flags() []string {
	return []string{"-fsanitize=address,undefined", "-fno-sanitize-recover=all"}
}

func (sanitizers) wrap(spec sandbox.Spec) sandbox.Spec {
	spec.Env = append(slices.Clone(spec.Env), "ASAN_OPTIONS=detect_leaks=0:print_legend=0:handle_abort=1", "UBSAN_OPTIONS=print_stacktrace=1")
	spec.Limits.Stack *= 4 // every variable gets a red zone
	return spec
}

var (
	sanitizerFault   = regexp.MustCompile(`(?m)^(?:.*: runtime error: (.*)|==\d+==\s*ERROR: AddressSanitizer: (.*?)(?: on (?:unknown )?(?:address )?0x.*|:? \(.*)?)$`)
	sanitizerFailure = regexp.MustCompile(`(?m)^==\d+==.*(Shadow memory range|ReserveShadowMemoryRange failed|ASan runtime does not come first).*`)
)

func (sanitizers) read(usage sandbox.Usage, known knownFiles) ([]Finding, error) {
	log := string(usage.Log)
	if usage.Exit == 0 {
		return nil, nil
	}
	if failure := sanitizerFailure.FindString(log); failure != "" {
		return nil, fmt.Errorf("the sanitizers cannot start on this machine: %s", failure)
	}
	span := sanitizerFault.FindStringSubmatchIndex(log)
	if span == nil {
		return nil, nil
	}
	text := sanitizerFault.ExpandString(nil, "$1$2", log, span)
	// The build's folder may have spaces in its path.
	return []Finding{known.placed(string(text), strings.ReplaceAll(log[span[0]:], known.root+"/", ""))}, nil
}
