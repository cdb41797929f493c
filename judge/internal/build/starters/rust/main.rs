//! This entry prints each line that it reads. Make it print the task's answer instead.
//! Debug prints belong on standard error.

fn main() {
    for line in std::io::stdin().lines() {
        println!("{}", line.unwrap());
    }
}
