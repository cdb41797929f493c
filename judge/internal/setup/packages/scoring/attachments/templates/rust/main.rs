//! This entry visits the towns as they are listed. Debug prints go to standard error.

use std::io::stdin;

fn main() {
    let mut line = String::new();
    stdin().read_line(&mut line).expect("the input");
    let count: usize = line.trim().parse().expect("the number of towns");
    for town in 1..=count {
        println!("{town}");
    }
}
