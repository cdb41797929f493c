//! A hamster's senses and actions, and the protocol behind them. Sensing is free. An
//! action that starves the hamster does not return.

mod podium_channel;

pub const EMPTY: i32 = 0;
pub const CORN: i32 = 1;
pub const WALL: i32 = 2;
pub const BEAMER: i32 = 4;
pub const HOME: i32 = 8;

// The places of the words in a state line.
const SIZES: usize = 7;
const RESULT: usize = 0;
const FLOOR: usize = 1;
const X: usize = 2;
const Y: usize = 3;
const HEADING: usize = 4;
const ENERGY: usize = 5;
const AHEAD: usize = 6;
const HERE: usize = 7;
const ON_FIELD: usize = 8;
const IN_CHEEKS: usize = ON_FIELD + SIZES;

/// The hamster that an entry's `run_hamster` is given.
pub struct Hamster {
    judge: podium_channel::Channel,
    /// The last state line. Of a word that is no number it keeps the first letter.
    state: Vec<i32>,
}

/// Lets the entry steer a hamster, until it returns.
pub fn drive(run: fn(&mut Hamster)) {
    let mut hamster = Hamster {
        judge: podium_channel::Channel::open(),
        state: Vec::new(),
    };
    hamster.listen();
    run(&mut hamster);
    hamster.judge.write_line("stop");
}

impl Hamster {
    /// Takes a step, and returns false after a collision.
    pub fn forward(&mut self) -> bool {
        self.act("forward")
    }

    /// Beams, and returns false where there is no beamer.
    pub fn beam(&mut self) -> bool {
        self.act("beam")
    }

    pub fn left(&mut self) {
        self.act("left");
    }

    pub fn right(&mut self) {
        self.act("right");
    }

    /// Takes up to `count` grains of a size from 1 to 7, and returns how many.
    pub fn take(&mut self, size: i32, count: i32) -> i32 {
        self.gain("take", size, count)
    }

    /// Drops up to `count` grains, and returns how many.
    pub fn drop(&mut self, size: i32, count: i32) -> i32 {
        -self.gain("drop", size, count)
    }

    /// Eats up to `count` grains from the cheeks, and returns how many.
    pub fn eat(&mut self, size: i32, count: i32) -> i32 {
        -self.gain("eat", size, count)
    }

    /// Returns `WALL`, or the sum of `CORN` and `BEAMER` as the next field has them.
    pub fn ahead(&self) -> i32 {
        self.state[AHEAD]
    }

    /// Returns the sum of `CORN`, `BEAMER` and `HOME` as this field has them.
    pub fn here(&self) -> i32 {
        self.state[HERE]
    }

    /// Counts the grains of a size on this field.
    pub fn corn(&self, size: i32) -> i32 {
        self.grains(ON_FIELD, size)
    }

    /// Counts the grains of a size in the cheeks.
    pub fn carried(&self, size: i32) -> i32 {
        self.grains(IN_CHEEKS, size)
    }

    /// Returns the floor, x and y.
    pub fn position(&self) -> (i32, i32, i32) {
        (self.state[FLOOR], self.state[X], self.state[Y])
    }

    /// Returns 'N', 'E', 'S' or 'W'.
    pub fn heading(&self) -> char {
        char::from(self.state[HEADING] as u8)
    }

    pub fn energy(&self) -> i32 {
        self.state[ENERGY]
    }

    fn listen(&mut self) {
        let line = self.judge.read_line();
        if line.is_empty() || line.starts_with("dead") {
            std::process::exit(0);
        }
        let value = |word: &str| word.parse().unwrap_or(word.as_bytes()[0].into());
        self.state = line.split_whitespace().map(value).collect();
    }

    fn act(&mut self, command: &str) -> bool {
        self.judge.write_line(command);
        self.listen();
        self.state[RESULT] == b'o'.into()
    }

    fn grains(&self, first: usize, size: i32) -> i32 {
        match size as usize {
            size @ 1..=SIZES => self.state[first + size - 1],
            _ => 0,
        }
    }

    /// The change in the cheeks that a command brings.
    fn gain(&mut self, verb: &str, size: i32, count: i32) -> i32 {
        let before = self.carried(size);
        self.act(&format!("{verb} {size} {count}"));
        self.carried(size) - before
    }
}
