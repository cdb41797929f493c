//! Speaks the Sokoslide protocol for a function in Rust.

mod podium_channel;

/// The cells, indexed `[row][column]`.
pub type Level = [[u8; 16]; 16];

/// Answers one level. The function may return any type of integer.
pub fn drive<Moves: std::fmt::Display>(solve: fn(&Level) -> Moves) {
    let mut judge = podium_channel::Channel::open();
    judge.write_line("ready");
    let mut level = Level::default();
    for row in &mut level {
        row.copy_from_slice(judge.read_line().trim().as_bytes());
    }
    judge.write_line(&solve(&level).to_string());
}
