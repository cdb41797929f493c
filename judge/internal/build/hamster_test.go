package build_test

import (
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/games/hamster"
)

// Each entry tries every action, prints what it got back and what it senses, and
// then walks until it is told that it has starved.
var tours = map[string]struct{ needs, file, text string }{
	"go": {"", "a.go", `package main
import "fmt"
func Run(h interface {
	Forward() bool; Beam() bool; Left(); Right(); Take(int, int) int; Drop(int, int) int; Eat(int, int) int
	Ahead() int; Here() int; Corn(int) int; Carried(int) int; Position() (int, int, int); Heading() byte; Energy() int
}) {
	moved := !h.Forward() && h.Beam()
	h.Left(); h.Right()
	fmt.Print(moved, h.Take(3, 9), h.Drop(3, 2), h.Eat(3, 1), " ")
	floor, x, y := h.Position()
	fmt.Println(floor, x, y, string(h.Heading()), h.Energy(), h.Ahead(), h.Here(), h.Corn(7), h.Carried(3), h.Corn(8))
	for { h.Forward() }
}`},
	"c": {"gcc", "a.c", `#include <stdio.h>
void runHamster(void) {
	bool moved = !hamster_forward() && hamster_beam();
	hamster_left(); hamster_right();
	int took = hamster_take(3, 9), dropped = hamster_drop(3, 2), ate = hamster_eat(3, 1);
	printf("%s %d %d %d %d %d %d %c %d %d %d %d %d %d\n", moved ? "true" : "false", took, dropped, ate, hamster_floor(), hamster_x(), hamster_y(),
		hamster_heading(), hamster_energy(), hamster_ahead(), hamster_here(), hamster_corn(7), hamster_carried(3), hamster_corn(8));
	for (;;) hamster_forward();
}`},
	"cpp": {"g++", "a.cpp", `#include <cstdio>
void runHamster(Hamster& h) {
	bool moved = !h.forward() && h.beam();
	h.left(); h.right();
	int took = h.take(3, 9), dropped = h.drop(3, 2), ate = h.eat(3, 1);
	printf("%s %d %d %d %d %d %d %c %d %d %d %d %d %d\n", moved ? "true" : "false", took, dropped, ate, h.floor(), h.x(), h.y(),
		h.heading(), h.energy(), h.ahead(), h.here(), h.corn(7), h.carried(3), h.corn(8));
	for (;;) h.forward();
}`},
	"java": {"javac", "Hamster.java", `import algds.contest.*;
abstract class Base extends Hamster {}
public class Tour extends Base {
	public void run() throws HamsterDiedException {
		boolean moved = !forward() && beamMeUp();
		turn(TURN_LEFT); turn(TURN_RIGHT);
		System.out.print(moved + " " + take(3, 9) + " " + drop(3, 2) + " " + eat(3, 1) + " " + getFloor() + " " + getX() + " " + getY() + " ");
		debuglogln(getDirection() + " " + getEnergy() + " " + lookForward() + " " + lookHere() + " " + getAvailableCorn(7) + " " + getCarriedCorn(3) + " " + getAvailableCorn(8));
		while (true) forward();
	}
}`},
	"python": {"python3", "hamster.py", `def run_hamster(h):
    moved = not h.forward() and h.beam()
    h.left(); h.right()
    print(str(moved).lower(), h.take(3, 9), h.drop(3, 2), h.eat(3, 1), *h.position(), h.heading(), h.energy(), h.ahead(), h.here(), h.corn(7), h.carried(3), h.corn(8))
    while True: h.forward()
`},
	"rust": {"rustc gcc", "hamster.rs", `fn run_hamster(h: &mut podium::Hamster) {
	let moved = !h.forward() && h.beam();
	h.left(); h.right();
	print!("{} {} {} {} ", moved, h.take(3, 9), h.drop(3, 2), h.eat(3, 1));
	let (floor, x, y) = h.position();
	println!("{floor} {x} {y} {} {} {} {} {} {} {}", h.heading(), h.energy(), h.ahead(), h.here(), h.corn(7), h.carried(3), h.corn(8));
	loop { h.forward(); }
}`},
}

func TestHamsterLibrariesAgree(t *testing.T) {
	t.Parallel()
	var states strings.Builder
	for _, step := range []string{"ok 0", "bump 0", "ok 0", "ok 0", "ok 0", "no 6", "ok 4", "ok 3", "dead 3"} {
		result, carried, _ := strings.Cut(step, " ")
		states.WriteString(result + " 1 -2 30 W 3900 5 13 0 0 0 0 0 0 77 9 0 " + carried + " 0 0 0 0\n")
	}
	var examples []example
	for language, tour := range tours {
		is := language + " function"
		if language == "go" {
			is = "go plugin"
		}
		examples = append(examples, example{
			name: language, needs: tour.needs, files: files{tour.file: tour.text}, iface: &hamster.Interface, input: states.String(), is: is,
			prints: "forward\nbeam\nleft\nright\ntake 3 9\ndrop 3 2\neat 3 1\nforward\n", logs: "true 6 2 1 1 -2 30 W 3900 5 13 77 3 0\n",
		})
	}
	start := "ok 0 0 0 N 4000 0 8" + strings.Repeat(" 0", 14) + "\n"
	try(t, append(examples, example{
		name: "Java stops, with a thread alive and a copy of the class", needs: "javac", iface: &hamster.Interface, input: start, is: "java function", prints: "stop\n",
		files: files{
			"algds/contest/Hamster.java": "package algds.contest;\npublic class Hamster {}\n",
			"Quit.java": `public class Quit extends algds.contest.Hamster { public void run() {
				new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start();
				if (atHome()) throw new algds.contest.HamsterStopException();
				forward();
			} }`,
		},
	}, example{
		name: "Python returns, with a thread alive", needs: "python3", iface: &hamster.Interface, input: start, is: "python function", prints: "stop\n",
		files: files{"a.py": "import threading\ndef run_hamster(h):\n    threading.Thread(target=threading.Event().wait).start()\n"},
	}))
}
