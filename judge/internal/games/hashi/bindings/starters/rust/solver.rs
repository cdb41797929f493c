//! A Hashi entry: it tries 2, 1 and 0 bridges between each pair of neighbours.
//! Whatever it prints goes to the log.

struct Search<'a> {
    islands: &'a [[i32; 3]],
    /// The places for bridges: from one island to the right, or down.
    links: Vec<(usize, usize)>,
    built: Vec<(usize, usize)>,
    /// The bridges that each island still needs.
    missing: Vec<i32>,
    /// How many of each island's links are not decided.
    open: Vec<i32>,
}

/// Gets each island as x, y and its number, sorted by x and then y. Returns each bridge
/// as x1, y1, x2, y2, and a double bridge twice; or `None` if there is no solution.
pub fn solve_hashi(islands: &[[i32; 3]]) -> Option<Vec<[i32; 4]>> {
    let mut search = Search {
        islands,
        links: Vec::new(),
        built: Vec::new(),
        missing: islands.iter().map(|island| island[2]).collect(),
        open: vec![0; islands.len()],
    };
    for (a, from) in islands.iter().enumerate() {
        for axis in [0, 1] {
            if let Some(b) = (a + 1..islands.len()).find(|&b| islands[b][axis] == from[axis]) {
                search.links.push((a, b));
                search.open[a] += 1;
                search.open[b] += 1;
            }
        }
    }
    let ends = |(a, b): (usize, usize)| {
        let (from, to) = (islands[a], islands[b]);
        [from[0], from[1], to[0], to[1]]
    };
    let solvable = search.decide(0);
    solvable.then(|| search.built.into_iter().map(ends).collect())
}

impl Search<'_> {
    /// Settles the links from this one on, or leaves all as it was.
    fn decide(&mut self, next: usize) -> bool {
        if next == self.links.len() {
            return self.solved();
        }
        let (a, b) = self.links[next];
        let before = self.built.len();
        let most = if self.crossed(a, b) { 0 } else { 2 };
        self.open[a] -= 1;
        self.open[b] -= 1;
        for count in (0..=most).rev() {
            self.built.resize(before + count as usize, (a, b));
            self.missing[a] -= count;
            self.missing[b] -= count;
            if self.hopeful(a) && self.hopeful(b) && self.decide(next + 1) {
                return true;
            }
            self.missing[a] += count;
            self.missing[b] += count;
        }
        self.open[a] += 1;
        self.open[b] += 1;
        false
    }

    fn hopeful(&self, island: usize) -> bool {
        (0..=2 * self.open[island]).contains(&self.missing[island])
    }

    /// Says whether a bridge is in the way from a to b.
    fn crossed(&self, a: usize, b: usize) -> bool {
        let before = |p: usize, q: usize| (0..2).all(|i| self.islands[p][i] < self.islands[q][i]);
        let crosses = |&(c, d): &(usize, usize)| before(a, d) && before(c, b);
        self.built.iter().any(crosses)
    }

    /// Says whether every island has its bridges and is reached from the first.
    fn solved(&self) -> bool {
        let mut reached = vec![false; self.islands.len()];
        reached[0] = true;
        for _ in self.islands {
            for &(a, b) in &self.built {
                reached[a] |= reached[b];
                reached[b] |= reached[a];
            }
        }
        !reached.contains(&false) && self.missing.iter().all(|&missing| missing == 0)
    }
}
