package timing

import (
	"math"
	"time"
)

const (
	// shortestRun is what a shorter one counts as. No clock across a pipe is finer.
	shortestRun = time.Microsecond
	// leastCost, in seconds, is charged for a run that claims less, so that every budget ends.
	leastCost = 100e-6
	// goodNoise and badNoise bound the standard deviation that is assumed for the
	// logarithm of a ratio of two runs, while there are too few to show their own.
	goodNoise, badNoise = 0.1, 0.3
)

// A table holds the samples on one level, with a row for each block.
type table struct {
	// byProgram and byRow hold the same points. Rows rise along a program's.
	byProgram, byRow [][]point
	// usual is the logarithm of each program's seconds at the machine's usual pace.
	usual []float64
	// pace is the logarithm of how much slower than usual each row ran.
	pace []float64
	// noise is the standard deviation that is assumed for the ratio in one block.
	noise float64
}

// A point is a sample in a table.
type point struct {
	program, row int32
	log          float64 // of the elapsed seconds
	cost         float32 // seconds
	interrupted  bool
}

// tables sorts the samples of the blocks that are kept by level.
func (r Record) tables(keep func(Block) bool) []table {
	tables := make([]table, r.Levels)
	for level := range tables {
		tables[level] = table{byProgram: make([][]point, r.Programs), usual: make([]float64, r.Programs)}
	}
	for _, block := range r.Blocks {
		if !keep(block) {
			continue
		}
		t, row := &tables[block.Level], make([]point, len(block.Order))
		for i, program := range block.Order {
			s := block.Samples[i]
			row[i] = point{int32(program), int32(len(t.byRow)), math.Log(max(s.Elapsed, shortestRun).Seconds()), float32(max(s.Cost.Seconds(), leastCost)), s.Interrupted}
		}
		t.byRow, t.pace = append(t.byRow, row), append(t.pace, 0)
	}
	for _, t := range tables {
		t.sortByProgram()
	}
	return tables
}

func (t table) sortByProgram() {
	counts, all := make([]int, len(t.byProgram)), 0
	for _, row := range t.byRow {
		for _, p := range row {
			counts[p.program]++
			all++
		}
	}
	space := make([]point, all)
	for program, count := range counts {
		t.byProgram[program], space = space[:0:count], space[count:]
	}
	for _, row := range t.byRow {
		for _, p := range row {
			t.byProgram[p.program] = append(t.byProgram[p.program], p)
		}
	}
}

func everyBlock(Block) bool { return true }

func mixedBlock(b Block) bool { return b.Mixed }

func (t table) has(program int) bool { return len(t.byProgram[program]) > 0 }

// seconds is a program's usual time, or 0 if it did not run this level.
func (t table) seconds(program int) float64 {
	if !t.has(program) {
		return 0
	}
	return math.Exp(t.usual[program])
}

func (t table) cost(program int) (sum float64) {
	for _, p := range t.byProgram[program] {
		sum += float64(p.cost)
	}
	return sum
}

// fit splits each sample into its program's usual time and its row's pace, by
// estimating each from the other in turn. A program that ran only while the
// machine was slow is thus not taken for slow. It starts from the usual times.
func (t table) fit() {
	const mostSweeps, closeEnough = 30, 0.0005
	for range mostSweeps {
		if t.fitPace(middle); t.fitUsual() < closeEnough {
			return
		}
	}
}

func (t table) fitPace(centre func([]float64) float64) {
	if len(t.pace) == 0 {
		return
	}
	var sample []float64
	for row, points := range t.byRow {
		sample = sample[:0]
		for _, p := range points {
			sample = append(sample, p.log-t.usual[p.program])
		}
		t.pace[row] = centre(sample)
	}
	usualPace := middle(append(sample[:0], t.pace...))
	for row := range t.pace {
		t.pace[row] -= usualPace
	}
}

// fitUsual returns by how much the usual times moved, on average.
func (t table) fitUsual() (moved float64) {
	var sample []float64
	for program, points := range t.byProgram {
		sample = sample[:0]
		for _, p := range points {
			sample = append(sample, p.log-t.pace[p.row])
		}
		if before := t.usual[program]; len(sample) > 0 {
			t.usual[program] = middle(sample)
			moved += math.Abs(t.usual[program] - before)
		}
	}
	return moved / float64(len(t.usual))
}

// residuals says for each of a program's samples how much slower than usual it
// was, at the pace that the others in its row show.
func (t table) residuals(program int) []float64 {
	residuals := make([]float64, 0, len(t.byProgram[program]))
	others := make([]float64, 0, blockSize)
	for _, own := range t.byProgram[program] {
		others = others[:0]
		for _, p := range t.byRow[own.row] {
			if p.program != own.program {
				others = append(others, p.log-t.usual[p.program])
			}
		}
		residual := own.log - t.usual[program]
		if len(others) > 0 {
			residual -= middle(others)
		}
		residuals = append(residuals, residual)
	}
	return residuals
}

// assumedNoise takes the machine for a bad one until the squares of some ratios,
// whose logarithms should be 0, show otherwise.
func assumedNoise(squares float64, count int) float64 {
	const imagined = 4
	return min(max(math.Sqrt((squares+imagined*badNoise*badNoise)/float64(count+imagined)), goodNoise), badNoise)
}

// assumedVariance stands in while a few blocks cannot show their own scatter.
// It is all the variance of one block, and fades faster than the measured one.
func assumedVariance(noise float64, blocks int) float64 {
	n := float64(blocks)
	return noise * noise / (n * n)
}

// shared returns the points of two programs in the rows that both ran in.
func (t table) shared(a, b int) (inA, inB []point) {
	as, bs := t.byProgram[a], t.byProgram[b]
	for len(as) > 0 && len(bs) > 0 {
		switch x, y := as[0], bs[0]; {
		case x.row < y.row:
			as = as[1:]
		case x.row > y.row:
			bs = bs[1:]
		default:
			inA, inB = append(inA, x), append(inB, y)
			as, bs = as[1:], bs[1:]
		}
	}
	return inA, inB
}

// A paired is what the blocks that two programs shared on one level show.
type paired struct {
	ratio, midway estimate
	a, b          float64 // seconds
	blocks        int
}

func (t table) pair(a, b int, avg average) paired {
	as, bs := t.shared(a, b)
	p := paired{blocks: len(as)}
	if p.blocks == 0 {
		return p
	}
	p.ratio, p.midway = avg(as, bs)
	p.ratio.variance += assumedVariance(t.noise, p.blocks)
	// The noise says nothing of the pace, which may differ from block to block.
	p.midway.variance += assumedVariance(badNoise, p.blocks)
	p.a, p.b = math.Exp(p.midway.value+p.ratio.value/2), math.Exp(p.midway.value-p.ratio.value/2)
	return p
}

// totalRatio estimates one program's total over another's from their levels.
func totalRatio(levels []paired) (total estimate, sumA, sumB float64) {
	for _, p := range levels {
		sumA, sumB = sumA+p.a, sumB+p.b
	}
	total.value = math.Log(sumA / sumB)
	for _, p := range levels {
		shareA, shareB := p.a/sumA, p.b/sumB
		total.widen((shareA+shareB)/2, p.ratio)
		// A level that was run on a slow machine weighs too much. That matters as
		// far as the two programs differ in where they spend their time.
		total.widen(shareA-shareB, p.midway)
	}
	return total, sumA, sumB
}
