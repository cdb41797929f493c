package timing

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// This file recomputes the results of stored records of format 1, and must keep
// giving the same. There, every program ran every level in one block first, and
// one program, the control, ran twice in each block.

// controlCopy stands in a block's order for the second run of its control.
const controlCopy = -1

type format1Block struct {
	Index   int `json:"index,omitempty"`
	Control int `json:"control,omitempty"`
}

type format1Sample struct {
	// Failed takes all of the program's samples out.
	Failed bool `json:"failed,omitempty"`
}

func (r Record) checkFormat1() error {
	for i, b := range r.Blocks {
		incomplete := i < r.Levels && (b.Level != i || len(b.Order)-1 != r.Programs)
		if b.Index != i || incomplete || b.Control == controlCopy || !slices.Contains(b.Order, b.Control) || !slices.Contains(b.Order, controlCopy) {
			return errors.New("blocks or runs are missing or out of order")
		}
	}
	if len(r.Blocks) < r.Levels {
		return errors.New("it has fewer blocks than levels")
	}
	return nil
}

// A Format1Result is what a record of format 1 shows.
type Format1Result struct {
	Times  []Time
	Failed []bool
	// Control is the program that also ran as a copy, or -1 if it failed.
	// NoiseFloor is the difference that the two leave open.
	Control    int
	NoiseFloor float64
	Noisy      bool

	// tables have the control's copy as one more program.
	tables []table
	drift  estimate
	pairs  int
}

// AnalyzeFormat1 computes the result of a record of format 1.
func (r Record) AnalyzeFormat1() Format1Result {
	f := Format1Result{Times: make([]Time, r.Programs), Failed: make([]bool, r.Programs)}
	f.readBlocks(r)
	field := slices.DeleteFunc(upTo(r.Programs), func(program int) bool { return f.Failed[program] })
	for _, program := range field {
		f.Times[program] = f.time(program, levelSeconds(f.tables, program), trimmed)
	}
	f.Times, f.pairs = f.chargeErratic(sortedByTime(f.Times, field)), len(field)*(len(field)-1)/2
	if f.Control >= 0 {
		ratio := f.total(f.Control, r.Programs, trimmed)
		f.NoiseFloor = math.Expm1(math.Abs(ratio.value) + ratio.margin(intervalRisk))
		f.Noisy = math.Abs(ratio.value) > ratio.margin(splitRisk)+layoutNoise
		field = sortedByTime(f.Times, field)
		for i := 1; i < len(field) && f.NoiseFloor > 0.05; i++ {
			f.Noisy = f.Noisy || !f.ratio(field[i-1], field[i]).Decided
		}
	}
	return f
}

func (f *Format1Result) readBlocks(r Record) {
	for _, b := range r.Blocks {
		for i, program := range b.Order {
			if program == controlCopy {
				program = b.Control
			}
			f.Failed[program] = f.Failed[program] || b.Samples[i].Failed
		}
	}
	if f.Control = r.Blocks[len(r.Blocks)-1].Control; f.Failed[f.Control] {
		f.Control = -1
	}
	counted := Record{Programs: r.Programs + 1, Levels: r.Levels}
	for _, b := range r.Blocks {
		kept := Block{Level: b.Level, format1Block: b.format1Block}
		for i, program := range b.Order {
			if program == controlCopy && b.Control == f.Control {
				kept.Order, kept.Samples = append(kept.Order, r.Programs), append(kept.Samples, b.Samples[i])
			} else if program != controlCopy && !f.Failed[program] {
				kept.Order, kept.Samples = append(kept.Order, program), append(kept.Samples, b.Samples[i])
			}
		}
		if len(kept.Order) > 0 {
			counted.Blocks = append(counted.Blocks, kept)
		}
	}
	f.tables = counted.tables(everyBlock)
	f.fit(r.Programs)
	f.measureDrift(counted.Blocks, len(r.Blocks))
}

func (f *Format1Result) fit(twin int) {
	squares, count := 0.0, 0
	for _, t := range f.tables {
		as, bs := t.shared(max(f.Control, 0), twin)
		for i := range as {
			squares, count = squares+(as[i].log-bs[i].log)*(as[i].log-bs[i].log), count+1
		}
	}
	for level, t := range f.tables {
		f.tables[level].noise = assumedNoise(squares, count)
		for program, points := range t.byProgram {
			if len(points) > 0 {
				t.usual[program] = points[0].log
			}
		}
		for range 8 {
			t.fitPace(median)
			t.fitUsual()
		}
	}
}

func median(sample []float64) float64 {
	slices.Sort(sample)
	return (sample[(len(sample)-1)/2] + sample[len(sample)/2]) / 2
}

// measureDrift compares the pace in four stretches of the blocks.
func (f *Format1Result) measureDrift(blocks []Block, all int) {
	const stretches = 4
	var paces [stretches][]float64
	rows := make([]int, len(f.tables))
	for _, b := range blocks {
		paces[b.Index*stretches/all] = append(paces[b.Index*stretches/all], f.tables[b.Level].pace[rows[b.Level]])
		rows[b.Level]++
	}
	for _, sample := range paces {
		if len(sample) > 0 {
			f.drift.variance += middle(sample) * middle(sample) / (stretches - 1) / stretches
		}
	}
	f.drift.doubt = f.drift.variance * f.drift.variance / (stretches - 1)
}

func (f Format1Result) time(program int, levels []float64, avg average) Time {
	seconds, total := sum(levels), f.drift
	for level, t := range f.tables {
		total.widen(levels[level]/seconds, t.pair(program, program, avg).midway)
	}
	factor := math.Exp(total.margin(intervalRisk))
	return Time{Seconds: seconds, Low: seconds / factor, High: seconds * factor, Levels: levels}
}

// chargeErratic counts slow runs in full for each program that has clearly more
// of them than a rival within two places.
func (f Format1Result) chargeErratic(field []int) []Time {
	times := slices.Clone(f.Times)
	for i, program := range field {
		nearby, clearest := field[max(i-2, 0):min(i+3, len(field))], leastSurplus
		for _, rival := range nearby {
			usual, inFull := f.total(program, rival, trimmed), f.total(program, rival, whole)
			surplus := inFull.value - usual.value - inFull.margin(0.05/float64(len(times)*len(nearby)))
			if usual.value > math.Log(rivalSpan) || inFull.value < -math.Log(rivalSpan) || surplus <= clearest {
				continue
			}
			levels := slices.Clone(f.Times[rival].Levels)
			for level, t := range f.tables {
				levels[level] *= math.Exp(t.pair(program, rival, whole).ratio.value)
			}
			times[program], clearest = f.time(program, levels, whole), surplus
			times[program].Erratic = true
		}
	}
	return times
}

// A slackEstimate has an error that no variance can show, which adds to every margin.
type slackEstimate struct {
	estimate
	slack float64
}

func (e slackEstimate) margin(risk float64) float64 { return e.estimate.margin(risk) + e.slack }

func (f Format1Result) total(a, b int, avg average) slackEstimate {
	var levels []paired
	for _, t := range f.tables {
		levels = append(levels, t.pair(a, b, avg))
	}
	ratio, sumA, sumB := totalRatio(levels)
	total := slackEstimate{estimate: ratio}
	for _, p := range levels {
		if stall := 0.1; p.blocks == 1 { // a run that was never repeated may have lost so many seconds
			total.slack = max(total.slack, -math.Log1p(-min(p.a-p.b, stall)/sumA), -math.Log1p(-min(p.b-p.a, stall)/sumB))
		}
	}
	return total
}

func (f Format1Result) ratio(a, b int) Ratio {
	avg := trimmed
	if f.Times[a].Erratic || f.Times[b].Erratic {
		avg = whole
	}
	total := f.total(a, b, avg)
	return newRatio(f.Times[a].Seconds/f.Times[b].Seconds, total.value, total.margin(splitRisk/float64(max(f.pairs, 1))))
}

// Ranks is as [Result.Ranks], but takes the gaps from the clearest on, and cuts
// each if a pair that was told apart still lies across it.
func (f Format1Result) Ranks(programs []int) (sorted, ranks []int) {
	sorted = sortedByTime(f.Times, programs)
	gaps := upTo(max(len(sorted)-1, 0))
	clarity := make([]float64, len(gaps))
	for gap := range gaps {
		ratio := f.ratio(sorted[gap+1], sorted[gap])
		clarity[gap] = math.Log(ratio.Low*ratio.High) / math.Log(ratio.High/ratio.Low)
	}
	slices.SortStableFunc(gaps, func(a, b int) int { return cmp.Compare(clarity[b], clarity[a]) })
	cuts, seen := make([]bool, len(sorted)), make([]bool, len(sorted))
	for _, gap := range gaps {
		first, last := gap, gap+1
		for first > 0 && !seen[first-1] {
			first--
		}
		for last+1 < len(sorted) && !seen[last] {
			last++
		}
		seen[gap], cuts[gap] = true, slices.ContainsFunc(sorted[first:gap+1], func(a int) bool {
			return slices.ContainsFunc(sorted[gap+1:last+1], func(b int) bool { return f.ratio(a, b).Decided })
		})
	}
	return sorted, ranksFrom(cuts)
}
