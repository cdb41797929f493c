package report

import (
	"strconv"
	"strings"
)

const (
	marksPerGroup = 10
	markNameWidth = 28
)

// markLines shows any number of entries and levels in lines of a width: a line for
// each entry with a mark for each level, in as many blocks as it takes, and a key.
func markLines(grid runGrid, width int, paint func(Tone, string) string) []string {
	names := make([]string, len(grid.Entries))
	widest := len("Level")
	for i, standing := range grid.Entries {
		names[i] = Clip(Name(grid.Contest, standing), markNameWidth)
		widest = max(widest, textWidth(names[i]))
	}
	levels := len(grid.Contest.Levels)
	perBlock := marksPerGroup * max(1, (width-widest-1)/(marksPerGroup+1))

	var lines []string
	for from := 0; from < levels; from += perBlock {
		to := min(from+perBlock, levels)
		ruler := pad("Level", widest) + columnGap
		for level := from; level < to; level += marksPerGroup {
			ruler += pad(strconv.Itoa(level+1), marksPerGroup+1)
		}
		lines = append(lines, paint(Faint, strings.TrimRight(ruler, " ")))
		for entry, name := range names {
			lines = append(lines, pad(name, widest)+" "+marks(grid, entry, from, to, paint))
		}
		lines = append(lines, "")
	}
	return append(lines, wrap(grid.Key(), "   ", width)...)
}

func marks(grid runGrid, entry, from, to int, paint func(Tone, string) string) string {
	var line strings.Builder
	for level := from; level < to; level++ {
		if level%marksPerGroup == 0 {
			line.WriteByte(' ')
		}
		mark := grid.Mark(entry, level)
		line.WriteString(paint(mark.Tone, mark.Text))
	}
	return line.String()
}
