//! A Sokoslide entry: a plain breadth-first search. Whatever it prints goes to the log.

use std::collections::VecDeque;

/// The cell (16 * row + column) of the red, green and blue piece.
type State = [usize; 3];

/// Returns the least number of moves. The level is indexed `[row][column]`: `#` is a
/// wall, `rgb` are the pieces and `RGB` their targets.
pub fn num_moves_to_solve(level: &[[u8; 16]; 16]) -> i32 {
    let cells = level.concat();
    let find = |letter| cells.iter().position(|&cell| cell == letter).unwrap();
    let (start, goal) = (b"rgb".map(find), b"RGB".map(find));
    let mut seen = vec![false; 1 << 24];
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((now, moves)) = queue.pop_front() {
        if now == goal {
            return moves;
        }
        for piece in 0..3 {
            for step in [-1, 1, -16, 16] {
                let next = slide(&cells, now, piece, step);
                let index = (next[0] << 16) | (next[1] << 8) | next[2];
                if !seen[index] {
                    seen[index] = true;
                    queue.push_back((next, moves + 1));
                }
            }
        }
    }
    -1 // every contest level has a solution
}

/// Moves a piece until a wall or another piece stops it.
fn slide(cells: &[u8], mut state: State, piece: usize, step: isize) -> State {
    loop {
        let to = (state[piece] as isize + step) as usize;
        if cells[to] == b'#' || state.contains(&to) {
            return state;
        }
        state[piece] = to;
    }
}
