//! A hamster that follows the left wall to the first corn, and carries one load home the
//! way it came. Whatever it prints goes to the log.
//!
//! The judge provides the crate `podium`. Beside what is used here it has `BEAMER`, and a
//! `Hamster` has `beam()`, `eat(size, count)`, `position()` and `energy()`.

use podium::{Hamster, CORN, HOME, WALL};

/// A number of steps that leaves enough energy for the way back.
const FARTHEST: usize = 100;

/// Steers the hamster. The run ends when it returns.
pub fn run_hamster(h: &mut Hamster) {
    let mut trail = Vec::new(); // the heading of each step: 'N', 'E', 'S' or 'W'
    while trail.len() < FARTHEST && h.here() & (CORN | HOME) != CORN {
        h.left();
        for _ in 0..3 {
            if h.ahead() == WALL {
                h.right();
            }
        }
        if h.ahead() == WALL {
            return; // home has walls on all sides
        }
        h.forward();
        trail.push(h.heading());
    }
    for size in (1..=7).rev() {
        h.take(size, h.corn(size));
    }
    while let Some(heading) = trail.pop() {
        while h.heading() != heading {
            h.left();
        }
        h.left();
        h.left();
        h.forward();
    }
    for size in 1..=7 {
        h.drop(size, h.carried(size));
    }
}
