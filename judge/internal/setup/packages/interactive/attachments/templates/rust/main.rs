//! This entry halves the range with each guess. Debug prints belong on standard error.

use std::io::{stdin, BufRead};

fn main() {
    let stdin = stdin();
    let mut lines = stdin.lock().lines().map_while(Result::ok);
    let mut low: u64 = 1;
    let mut high: u64 = lines.next().and_then(|n| n.parse().ok()).unwrap_or(1);
    loop {
        let guess = (low + high) / 2;
        println!("{guess}"); // Rust flushes at the end of each line
        match lines.next().as_deref() {
            Some("higher") => low = guess + 1,
            Some("lower") => high = guess - 1,
            _ => return,
        }
    }
}
