package timing

import (
	"math"
	"time"
)

// shortestLap is what a shorter lap counts as. No clock across a pipe is finer.
const shortestLap = time.Microsecond

// A sheet holds the laps on one level, by lane. The lanes are the racers and,
// after them, the control's copy. A racer that failed has no laps.
type sheet struct {
	laps [][]mark
	// usual is the logarithm of each lane's seconds at the machine's usual pace.
	usual []float64
	// pace is the logarithm of how much slower than usual each block ran.
	pace []float64
	// blocks holds the index of each block in the race.
	blocks []int
	// noise is the standard deviation that is assumed for the ratio in one block.
	noise float64
}

// A mark is a lap on a sheet.
type mark struct {
	row  int     // counts the sheet's blocks; rises along a lane
	log  float64 // of the elapsed seconds
	cost float64 // seconds
}

// sheets sorts the laps that count by level and lane.
func (r Record) sheets(failed []bool, control int) []sheet {
	sheets := make([]sheet, r.Levels)
	for level := range sheets {
		sheets[level] = sheet{laps: make([][]mark, r.Racers+1), usual: make([]float64, r.Racers+1)}
	}
	for _, heat := range r.Heats {
		s := &sheets[heat.Level]
		counted := false
		for i, lane := range heat.Order {
			if failed[heat.Racer(i)] || lane == Copy && heat.Control != control {
				continue
			}
			if lane == Copy {
				lane = r.Racers
			}
			lap := heat.Laps[i]
			s.laps[lane] = append(s.laps[lane], mark{len(s.pace), math.Log(max(lap.Elapsed, shortestLap).Seconds()), lap.charge()})
			counted = true
		}
		if counted {
			s.pace, s.blocks = append(s.pace, 0), append(s.blocks, heat.Index)
		}
	}
	noise := assumedNoise(sheets, control, r.Racers)
	for level := range sheets {
		sheets[level].noise = noise
		sheets[level].fit()
	}
	return sheets
}

// fit splits each lap into its lane's usual time and its block's pace, by
// estimating each from the other in turn. A racer that ran only while the
// machine was slow is thus not taken for slow.
func (s *sheet) fit() {
	const sweeps = 8
	if len(s.pace) == 0 {
		return
	}
	// Every racer's first lap is from the same block.
	for lane, laps := range s.laps {
		if len(laps) > 0 {
			s.usual[lane] = laps[0].log
		}
	}
	rows := make([][]float64, len(s.pace))
	var sample []float64
	for range sweeps {
		for lane, laps := range s.laps {
			for _, lap := range laps {
				rows[lap.row] = append(rows[lap.row], lap.log-s.usual[lane])
			}
		}
		for row := range rows {
			s.pace[row] = median(rows[row])
			rows[row] = rows[row][:0]
		}
		usualPace := trimmedMean(append(sample[:0], s.pace...), trim).value
		for row := range s.pace {
			s.pace[row] -= usualPace
		}
		for lane, laps := range s.laps {
			sample = sample[:0]
			for _, lap := range laps {
				sample = append(sample, lap.log-s.pace[lap.row])
			}
			if len(sample) > 0 {
				s.usual[lane] = trimmedMean(sample, trim).value
			}
		}
	}
}

// shared returns the laps of two lanes in the blocks that both ran in.
func (s sheet) shared(a, b int) (logsA, logsB []float64) {
	as, bs := s.laps[a], s.laps[b]
	most := min(len(as), len(bs))
	logsA, logsB = make([]float64, 0, most), make([]float64, 0, most)
	for len(as) > 0 && len(bs) > 0 {
		switch x, y := as[0], bs[0]; {
		case x.row < y.row:
			as = as[1:]
		case x.row > y.row:
			bs = bs[1:]
		default:
			logsA, logsB = append(logsA, x.log), append(logsB, y.log)
			as, bs = as[1:], bs[1:]
		}
	}
	return logsA, logsB
}

// A meeting is what the blocks that two lanes shared on one level show.
type meeting struct {
	ratio, midway estimate
	a, b          float64 // seconds
	blocks        int
}

func (s sheet) meet(a, b int, avg average) meeting {
	logsA, logsB := s.shared(a, b)
	m := meeting{blocks: len(logsA)}
	if m.blocks == 0 {
		return m
	}
	m.ratio, m.midway = avg(logsA, logsB)
	m.ratio.variance += assumedVariance(s.noise, m.blocks)
	// The control says nothing of the pace, which may differ from block to block.
	m.midway.variance += assumedVariance(badNoise, m.blocks)
	m.a, m.b = math.Exp(m.midway.value+m.ratio.value/2), math.Exp(m.midway.value-m.ratio.value/2)
	return m
}

func (s sheet) meanCost(lane int) float64 {
	var sum float64
	for _, lap := range s.laps[lane] {
		sum += lap.cost
	}
	return sum / float64(len(s.laps[lane]))
}
