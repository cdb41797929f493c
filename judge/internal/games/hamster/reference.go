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
	body := &body{ctx: ctx, run: hamster.NewRun(maze), record: newRecorder()}
	body.state = body.run.State()
	start, done := time.Now(), make(chan struct{})
	go func() {
		defer close(done)
		mapper.Run(body)
	}()
	<-done
	if err := ctx.Err(); err != nil {
		return game.RunResult{}, err
	}
	return scored(game.RunResult{Elapsed: time.Since(start), Transcript: body.record.finish()}, body.run), nil
}

// A body gives the mapper the senses and actions that the plugin host would.
// It ends the mapper's goroutine with the run.
type body struct {
	ctx    context.Context
	run    *hamster.Run
	record *recorder
	state  hamster.State
}

func (b *body) do(c hamster.Command) bool {
	b.record.add(c)
	if b.run.Do(c) == hamster.Dead || b.ctx.Err() != nil {
		runtime.Goexit()
	}
	b.state = b.run.State()
	return b.state.Result == hamster.OK
}

func (b *body) moveGrains(action hamster.Action, size, count int) int {
	before := b.Carried(size)
	b.do(hamster.Command{Action: action, Size: size, Count: count})
	return max(b.Carried(size)-before, before-b.Carried(size))
}

func (b *body) Forward() bool            { return b.do(hamster.Command{Action: hamster.Forward}) }
func (b *body) Left()                    { b.do(hamster.Command{Action: hamster.Left}) }
func (b *body) Right()                   { b.do(hamster.Command{Action: hamster.Right}) }
func (b *body) Take(size, count int) int { return b.moveGrains(hamster.Take, size, count) }
func (b *body) Drop(size, count int) int { return b.moveGrains(hamster.Drop, size, count) }
func (b *body) Eat(size, count int) int  { return b.moveGrains(hamster.Eat, size, count) }
func (b *body) Ahead() int               { return int(b.state.Ahead) }
func (b *body) Corn(size int) int        { return b.state.Field[size-1] }
func (b *body) Carried(size int) int     { return b.state.Cheeks[size-1] }
func (b *body) Energy() int              { return b.state.Energy }
