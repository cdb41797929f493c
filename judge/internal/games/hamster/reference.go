package hamster

import (
	"context"
	"runtime"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games/hamster/mapper"
	"github.com/podium/podium/reference/hamster"
)

// playReference runs the mapper inside the judge, so that the pass mark needs no toolchain.
func playReference(ctx context.Context, level game.Level) (game.RunResult, error) {
	maze, err := mazeOf(level)
	if err != nil {
		return game.RunResult{}, err
	}
	h := &localHamster{ctx: ctx, run: hamster.NewRun(maze), record: newRecorder()}
	h.state = h.run.State()
	start, done := time.Now(), make(chan struct{})
	go func() {
		defer close(done)
		mapper.Run(h)
	}()
	<-done
	if err := ctx.Err(); err != nil {
		return game.RunResult{}, err
	}
	return scored(game.RunResult{Elapsed: time.Since(start), Transcript: h.record.finish()}, h.run), nil
}

// A localHamster gives the mapper the senses and actions that the plugin host would.
// It ends the mapper's goroutine with the run.
type localHamster struct {
	ctx    context.Context
	run    *hamster.Run
	record *recorder
	state  hamster.State
}

func (h *localHamster) do(c hamster.Command) bool {
	h.record.add(c)
	if h.run.Do(c) == hamster.Dead || h.ctx.Err() != nil {
		runtime.Goexit()
	}
	h.state = h.run.State()
	return h.state.Result == hamster.OK
}

func (h *localHamster) moveGrains(action hamster.Action, size, count int) int {
	before := h.Carried(size)
	h.do(hamster.Command{Action: action, Size: size, Count: count})
	return max(h.Carried(size)-before, before-h.Carried(size))
}

func (h *localHamster) Forward() bool            { return h.do(hamster.Command{Action: hamster.Forward}) }
func (h *localHamster) Left()                    { h.do(hamster.Command{Action: hamster.Left}) }
func (h *localHamster) Right()                   { h.do(hamster.Command{Action: hamster.Right}) }
func (h *localHamster) Take(size, count int) int { return h.moveGrains(hamster.Take, size, count) }
func (h *localHamster) Drop(size, count int) int { return h.moveGrains(hamster.Drop, size, count) }
func (h *localHamster) Eat(size, count int) int  { return h.moveGrains(hamster.Eat, size, count) }
func (h *localHamster) Ahead() int               { return int(h.state.Ahead) }
func (h *localHamster) Corn(size int) int        { return h.state.Field[size-1] }
func (h *localHamster) Carried(size int) int     { return h.state.Cheeks[size-1] }
func (h *localHamster) Energy() int              { return h.state.Energy }
