package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// The ways to leave a field: the four headings, clockwise from north, and its beamer.
const (
	headings = 4
	beam     = 4
	exits    = 5
)

// What a state line says of a field.
const (
	seesCorn   = 1
	seesWall   = 2
	seesBeamer = 4
)

type place struct{ floor, x, y int }

func (p place) next(heading int) place {
	return place{p.floor, p.x + [headings]int{0, 1, 0, -1}[heading], p.y + [headings]int{-1, 0, 1, 0}[heading]}
}

// An observation is what one state line tells that cannot be foreseen.
type observation struct {
	place       place
	ahead, here int
	corn        grains
}

// A client speaks the protocol. It works out its own heading, energy and cheeks,
// so that it can send commands ahead and waits for the judge only to sense.
type client struct {
	in     *bufio.Scanner
	out    *bufio.Writer
	unread int // state lines

	steps   int
	heading int
	energy  int
	cheeks  grains
}

// mostUnread keeps the unread state lines far below the size at which the judge drops them.
const mostUnread = 10_000

func newClient(in io.Reader, out io.Writer) *client {
	return &client{in: bufio.NewScanner(in), out: bufio.NewWriter(out), unread: 1}
}

func (b *client) send(command ...any) {
	if b.unread >= mostUnread {
		b.sense()
	}
	fmt.Fprintln(b.out, command...)
	b.unread++
}

func (b *client) flush() {
	if err := b.out.Flush(); err != nil {
		os.Exit(0) // the run is over
	}
}

func (b *client) stop() {
	b.send("stop")
	b.flush()
}

// sense waits for the state after the last command.
func (b *client) sense() observation {
	b.flush()
	for ; b.unread > 0; b.unread-- {
		if !b.in.Scan() {
			os.Exit(0)
		}
	}
	columns := strings.Fields(b.in.Text())
	number := func(column int) int {
		n, err := strconv.Atoi(columns[column])
		if err != nil {
			panic(err)
		}
		return n
	}
	b.heading, b.energy = strings.Index("NESW", columns[4]), number(5)
	s := observation{place: place{number(1), number(2), number(3)}, ahead: number(6), here: number(7)}
	for size := 1; size <= largestGrain; size++ {
		s.corn[size] = number(7 + size)
	}
	return s
}

// turnsBetween returns the least number of quarter turns from one heading to another.
func turnsBetween(from, to int) int { return [headings]int{0, 1, 2, 1}[(to-from+headings)%headings] }

// turnToward makes one quarter turn.
func (b *client) turnToward(heading int) {
	if heading == (b.heading+3)%headings {
		b.send("left")
		b.heading = heading
	} else {
		b.send("right")
		b.heading = (b.heading + 1) % headings
	}
	b.energy -= turnEnergy
}

// leave takes one step through an exit that is known to be open.
func (b *client) leave(exit int) {
	if exit == beam {
		b.send("beam")
	} else {
		for b.heading != exit {
			b.turnToward(exit)
		}
		b.send("forward")
	}
	b.steps++
	b.energy -= stepEnergy
}

// hold drops and takes grains until the cheeks hold just these.
func (b *client) hold(want grains) {
	for size, count := range want {
		if surplus := b.cheeks[size] - count; surplus > 0 {
			b.send("drop", size, surplus)
		}
	}
	for size, count := range want {
		if lack := count - b.cheeks[size]; lack > 0 {
			b.send("take", size, lack)
		}
	}
	b.cheeks = want
}

// eatFromCheeks eats grains from the cheeks.
func (b *client) eatFromCheeks(size, count int) {
	b.send("eat", size, count)
	b.cheeks[size] -= count
	b.energy = min(b.energy+size*count*energyPerSize, maxEnergy)
}
