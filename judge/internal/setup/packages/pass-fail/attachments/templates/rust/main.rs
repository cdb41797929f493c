//! This entry adds the numbers. Debug prints belong on standard error.

use std::io::{stdin, Read};

fn main() {
    let mut input = String::new();
    stdin().read_to_string(&mut input).expect("the input");
    let words = input.split_whitespace().skip(1);
    let sum: i64 = words.filter_map(|word| word.parse::<i64>().ok()).sum();
    println!("{sum}");
}
