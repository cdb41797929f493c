//! Speaks the Hashi protocol for a function in Rust.

mod podium_channel;

/// x, y and the number of bridges.
pub type Island = [i32; 3];
/// x1, y1, x2 and y2.
pub type Bridge = [i32; 4];

/// Answers one puzzle.
pub fn drive(solve: fn(&[Island]) -> Option<Vec<Bridge>>) {
    let mut judge = podium_channel::Channel::open();
    judge.write_line("ready");
    let islands: Vec<Island> = std::iter::repeat_with(|| judge.read_line())
        .take_while(|line| !line.is_empty())
        .filter_map(|line| island(&line))
        .collect();
    match solve(&islands) {
        None => judge.write_line("unsolvable"),
        Some(bridges) => {
            let mut text = String::from("# (xy.solution)");
            for [x1, y1, x2, y2] in bridges {
                text += &format!("\n{x1},{y1},{x2},{y2}");
            }
            judge.write_line(&text);
        }
    }
}

fn island(line: &str) -> Option<Island> {
    let mut fields = line.trim().split(',').map(|field| field.parse().ok());
    Some([fields.next()??, fields.next()??, fields.next()??])
}
