// Package driver speaks the hamster protocol for an entry in Go. It is built
// into the entry's host, and so uses only the standard library.
package driver

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
)

// Drive hands a hamster to the entry's function.
func Drive(function any, in io.Reader, out io.Writer) error {
	h := &hamster{in: bufio.NewScanner(in), out: out}
	h.listen()
	reflect.ValueOf(function).Call([]reflect.Value{reflect.ValueOf(h)})
	fmt.Fprintln(out, "stop")
	return nil
}

// Check says whether a hamster suits the entry's function. The entry declares its
// own interface with the methods that it needs, so the two are matched by reflection.
func Check(function any) error {
	run, h := reflect.TypeOf(function), reflect.ValueOf(new(hamster))
	if run.Kind() != reflect.Func || run.NumIn() != 1 || run.In(0).Kind() != reflect.Interface {
		return fmt.Errorf("the function Run is a %v; it must be a func(h Hamster), where Hamster is an interface", run)
	}
	for i := 0; i < run.In(0).NumMethod(); i++ {
		wanted := run.In(0).Method(i)
		offered := h.MethodByName(wanted.Name)
		if !offered.IsValid() {
			return fmt.Errorf("a hamster has no method %s", wanted.Name)
		}
		if offered.Type() != wanted.Type {
			return fmt.Errorf("a hamster's method %s is a %v, not a %v", wanted.Name, offered.Type(), wanted.Type)
		}
	}
	return nil
}

const sizes = 7

// The places of the words in a state line.
const (
	result = iota
	floor
	column
	row
	heading
	energy
	ahead
	here
	onField
	inCheeks = onField + sizes
	words    = inCheeks + sizes
)

// A hamster answers its senses from the last state line.
type hamster struct {
	in    *bufio.Scanner
	out   io.Writer
	state []string
}

// listen reads the next state line. A hamster that has starved never returns.
func (h *hamster) listen() {
	h.in.Scan()
	h.state = strings.Fields(h.in.Text())
	if len(h.state) < words || h.state[result] == "dead" {
		os.Exit(0)
	}
}

func (h *hamster) do(command string) bool {
	fmt.Fprintln(h.out, command)
	h.listen()
	return h.state[result] == "ok"
}

func (h *hamster) number(place int) int {
	n, _ := strconv.Atoi(h.state[place]) // the judge sends only numbers here
	return n
}

func (h *hamster) grains(first, size int) int {
	if size < 1 || size > sizes {
		return 0
	}
	return h.number(first + size - 1)
}

// gain is the change in the cheeks that a command brings.
func (h *hamster) gain(verb string, size, count int) int {
	before := h.Carried(size)
	h.do(fmt.Sprintf("%s %d %d", verb, size, count))
	return h.Carried(size) - before
}

func (h *hamster) Forward() bool            { return h.do("forward") }
func (h *hamster) Beam() bool               { return h.do("beam") }
func (h *hamster) Left()                    { h.do("left") }
func (h *hamster) Right()                   { h.do("right") }
func (h *hamster) Take(size, count int) int { return h.gain("take", size, count) }
func (h *hamster) Drop(size, count int) int { return -h.gain("drop", size, count) }
func (h *hamster) Eat(size, count int) int  { return -h.gain("eat", size, count) }
func (h *hamster) Ahead() int               { return h.number(ahead) }
func (h *hamster) Here() int                { return h.number(here) }
func (h *hamster) Corn(size int) int        { return h.grains(onField, size) }
func (h *hamster) Carried(size int) int     { return h.grains(inCheeks, size) }
func (h *hamster) Heading() byte            { return h.state[heading][0] }
func (h *hamster) Energy() int              { return h.number(energy) }

func (h *hamster) Position() (int, int, int) {
	return h.number(floor), h.number(column), h.number(row)
}
