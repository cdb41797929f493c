package hashiplay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/tui"
)

// The parts of the board that have a colour, by their names in a setting.
const (
	islandPart    = "island"
	completePart  = "complete"
	overfullPart  = "overfull"
	selectedPart  = "selected"
	highlightPart = "highlight"
	bridgePart    = "bridge"
	waterPart     = "water"
)

var usualColors = Colors{
	islandPart: tcell.ColorDefault, completePart: tcell.ColorGreen, overfullPart: tcell.ColorRed,
	selectedPart: tcell.ColorTeal, highlightPart: tcell.ColorFuchsia, bridgePart: tcell.ColorOlive, waterPart: tcell.ColorGray,
}

// Colors holds the colours that differ from the usual ones.
type Colors map[string]tcell.Color

// Parts lists the parts that have a colour.
func Parts() []string { return slices.Sorted(maps.Keys(usualColors)) }

// ParseColors reads a setting such as "complete=blue,bridge=#c08040".
func ParseColors(setting string) (Colors, error) {
	colors := Colors{}
	for pair := range strings.FieldsFuncSeq(strings.ToLower(setting), func(r rune) bool { return r == ',' || r == ';' }) {
		part, name, paired := strings.Cut(strings.ReplaceAll(pair, " ", ""), "=")
		if !paired {
			return nil, fmt.Errorf("%q is not PART=COLOR, as in complete=blue", pair)
		}
		if _, known := usualColors[part]; !known {
			return nil, fmt.Errorf("there is no part %q; %s", part, human.Suggest(part, Parts()))
		}
		// The terminal's own names for two colours that the library knows by others.
		if other, ok := map[string]string{"cyan": "aqua", "magenta": "fuchsia"}[name]; ok {
			name = other
		}
		if colors[part] = tcell.GetColor(name); colors[part] == tcell.ColorDefault && name != "default" {
			return nil, fmt.Errorf("there is no colour %q; use a name such as blue or orange, a value such as #c08040, or default", name)
		}
	}
	return colors, nil
}

func (c Colors) style(part string) tcell.Style {
	if color, set := c[part]; set {
		return tui.Normal.Foreground(color)
	}
	return tui.Normal.Foreground(usualColors[part])
}
