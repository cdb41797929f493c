package tui

import (
	"fmt"
	"time"
)

// speeds are in steps a second.
var speeds = [...]int{1, 2, 5, 10, 20, 50, 100, 500, 2000, 10_000}

const usualSpeed = 2 // an index

// A Pace turns time into the steps of an animation. Its zero value plays at the usual speed.
type Pace struct {
	Paused bool
	faster int           // notches above the usual speed
	credit time.Duration // time that is not yet turned into steps
}

// Steps returns the number of steps that fall due in some time.
func (p *Pace) Steps(elapsed time.Duration) int {
	if p.Paused {
		return 0
	}
	step := time.Second / time.Duration(p.speed())
	p.credit += elapsed
	due := p.credit / step
	p.credit %= step
	return int(due)
}

func (p *Pace) speed() int { return speeds[usualSpeed+p.faster] }

// SpeedKey returns the keys that change the speed.
func (p *Pace) SpeedKey() Key {
	return Key{Names: "+ = -", Label: "+ -", Brief: "speed", Help: "play faster, slower", DoNamed: func(name string) {
		notch := 1
		if name == "-" {
			notch = -1
		}
		p.faster, p.credit = max(min(usualSpeed+p.faster+notch, len(speeds)-1), 0)-usualSpeed, 0
	}}
}

func (p *Pace) String() string {
	if p.Paused {
		return fmt.Sprintf("paused, %d/s", p.speed())
	}
	return fmt.Sprintf("playing, %d/s", p.speed())
}
