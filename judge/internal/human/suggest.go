package human

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest names the choice nearest to a wrong word, and lists the choices if they are few.
func Suggest(word string, choices []string) string {
	if len(choices) == 0 {
		return "there is none to choose from"
	}
	const listed = 32
	best, distance := Nearest(word, choices)
	far := distance > max(len(word), len(best))/2 && !strings.Contains(word, best)
	list := strings.Join(slices.Sorted(slices.Values(choices)), ", ")
	switch long := len(choices) > listed; {
	case long && far:
		return fmt.Sprintf("the nearest is %q", best)
	case long:
		return fmt.Sprintf("did you mean %q?", best)
	case far:
		return "choose from: " + list
	}
	return fmt.Sprintf("did you mean %q? (choose from: %s)", best, list)
}

// Nearest returns the choice with the least edit distance to word, case aside.
func Nearest(word string, choices []string) (best string, distance int) {
	word = strings.ToLower(word[:min(len(word), 200)])
	for i, choice := range choices {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(choice)); i == 0 || d < distance {
			best, distance = choice, d
		}
	}
	return best, distance
}
