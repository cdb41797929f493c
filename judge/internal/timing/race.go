package timing

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// DefaultBudget is the wall time that one contest may spend on timed runs.
const DefaultBudget = 30 * time.Second

const (
	// openingPasses is how often a cheap racer meets each level before the first look.
	openingPasses = 8
	// openingShare is the part of the budget that those passes may take.
	openingShare = 0.2
	// batchShare is the largest part of the budget that is planned at once, so
	// that a machine which slows down cannot overrun it by much.
	batchShare = 0.25
	// leastCost, in seconds, is charged for a lap that claims less, so that every race ends.
	leastCost = 100e-6
)

// A Plan describes a race.
type Plan struct {
	// Pilot is the wall time of each [racer][level] in the correctness pass. It
	// was not taken in blocks, so it serves for planning only.
	Pilot [][]time.Duration
	// Budget bounds the sum of the laps' costs. One pass of every racer over
	// every level is run regardless, and for that pass no racer is charged more
	// than an equal share: a very slow one takes nothing from the others.
	Budget time.Duration
	Seed   uint64
}

// Race times the racers of a plan. It hands measure batches of blocks, which
// may run in any order and on any machines, each block whole and alone; measure
// returns a lap for each element of each block's order.
//
// The same plan and the same laps always lead to the same blocks.
func Race(ctx context.Context, plan Plan, measure func(context.Context, []Block) ([][]Sample, error)) (Record, error) {
	if err := plan.check(); err != nil {
		return Record{}, fmt.Errorf("timing plan: %w", err)
	}
	r := race{
		plan:   plan,
		random: rand.New(rand.NewPCG(plan.Seed, 0)),
		record: Record{Format: Format, Racers: len(plan.Pilot), Levels: len(plan.Pilot[0])},
	}
	for batch := r.opening(); len(batch) > 0; batch = r.repeats() {
		if err := ctx.Err(); err != nil {
			return Record{}, err
		}
		for i := range batch {
			batch[i].Index = len(r.record.Heats) + i
		}
		laps, err := measure(ctx, batch)
		if err != nil {
			return Record{}, err
		}
		if err := r.add(batch, laps); err != nil {
			return Record{}, fmt.Errorf("timing: %w", err)
		}
	}
	return r.record, nil
}

func (p Plan) check() error {
	if len(p.Pilot) == 0 || len(p.Pilot[0]) == 0 {
		return errors.New("it needs a racer and a level")
	}
	for racer, levels := range p.Pilot {
		if len(levels) != len(p.Pilot[0]) {
			return fmt.Errorf("racer %d has %d levels, and racer 0 has %d", racer, len(levels), len(p.Pilot[0]))
		}
	}
	return nil
}

// passCost is what a racer's correctness pass cost, in seconds.
func (p Plan) passCost(racer int) float64 {
	var total float64
	for _, cost := range p.Pilot[racer] {
		total += max(cost.Seconds(), leastCost)
	}
	return total
}

// A race is the state of [Race] between batches.
type race struct {
	plan   Plan
	random *rand.Rand
	record Record
	// over is set once a batch was planned with all that was left of the budget.
	over bool
}

func (r *race) add(batch []Block, laps [][]Sample) error {
	if len(laps) != len(batch) {
		return fmt.Errorf("%d blocks were asked for, and %d measured", len(batch), len(laps))
	}
	for i, block := range batch {
		heat := Samples{block, laps[i]}
		if err := r.record.checkHeat(len(r.record.Heats), heat); err != nil {
			return fmt.Errorf("block %d: %w", block.Index, err)
		}
		r.record.Heats = append(r.record.Heats, heat)
	}
	return nil
}

// control picks the cheapest racer that is still in, as it runs twice in every block.
func (r *race) control() int {
	best := -1
	for racer, out := range r.record.failed() {
		if !out && (best < 0 || r.plan.passCost(racer) < r.plan.passCost(best)) {
			best = racer
		}
	}
	return best
}

// lanes adds the control and its copy to some racers.
func lanes(racers []int, control int) []int {
	all := append(slices.Clone(racers), Copy)
	if !slices.Contains(racers, control) {
		all = append(all, control)
	}
	return all
}

func (r *race) block(level int, racers []int, control int) Block {
	order := lanes(racers, control)
	shuffle(r.random, order)
	return Block{Level: level, Order: order, Control: control}
}

func shuffle[T any](random *rand.Rand, s []T) {
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// opening plans one pass for all, and a few more for those who are cheap, so
// that a racer with no close rival still gets a useful interval.
func (r *race) opening() []Block {
	allowance := r.plan.Budget.Seconds() * openingShare / float64(r.record.Racers+1)
	control := r.control()
	var batch []Block
	for pass := 1; pass <= openingPasses; pass++ {
		var racers []int
		for racer := range r.record.Racers {
			if pass == 1 || float64(pass)*r.plan.passCost(racer) <= allowance {
				racers = append(racers, racer)
			}
		}
		if len(racers) == 0 {
			break
		}
		for level := range r.record.Levels {
			batch = append(batch, r.block(level, racers, control))
		}
	}
	return batch
}

// repeats plans the next batch, or none if the race is over. A batch costs about
// as much as all before it, which keeps the looks at the data few.
func (r *race) repeats() []Block {
	if r.over {
		return nil
	}
	result := r.record.Analyze()
	packs := result.packs()
	if len(packs) == 0 {
		return nil
	}
	budget, spent := r.plan.Budget.Seconds(), r.spent()
	left := budget - spent
	for allowance := min(spent, budget*batchShare); !r.over; allowance *= 2 {
		r.over = allowance >= left
		if batch := r.share(min(allowance, left), packs, result); len(batch) > 0 {
			return batch
		}
	}
	return nil
}

// share divides an allowance among packs by head, so that slow racers get fewer
// repeats, not more time.
func (r *race) share(allowance float64, packs [][]int, result Result) []Block {
	heads := 0
	for _, pack := range packs {
		heads += len(pack)
	}
	control := r.control()
	var batch []Block
	for _, pack := range packs {
		needs := result.needs(pack, control)
		for _, level := range allot(allowance*float64(len(pack))/float64(heads), needs) {
			batch = append(batch, r.block(level, pack, control))
		}
	}
	shuffle(r.random, batch)
	return batch
}

// spent is what has been charged to the budget, in seconds.
func (r *race) spent() float64 {
	var total float64
	firstPass := make([]float64, r.record.Racers)
	for _, heat := range r.record.Heats {
		for i, lap := range heat.Laps {
			if heat.Index < r.record.Levels {
				firstPass[heat.Racer(i)] += lap.charge()
			} else {
				total += lap.charge()
			}
		}
	}
	for _, cost := range firstPass {
		total += min(cost, r.plan.Budget.Seconds()/float64(r.record.Racers))
	}
	return total
}

func (l Sample) charge() float64 { return max(l.Cost.Seconds(), leastCost) }
