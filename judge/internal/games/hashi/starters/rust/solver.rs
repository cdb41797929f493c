//! A Hashi entry: it narrows down how many bridges each pair of neighbours can have, and
//! guesses when that stalls. Whatever it prints goes to the log.

/// Joins island a to its neighbour b, to the right or below, with least to most bridges.
#[derive(Clone, Copy, PartialEq)]
struct Link {
    a: usize,
    b: usize,
    least: i32,
    most: i32,
}

/// Gets each island as x, y and its number, sorted by x and then y. Returns each bridge
/// as x1, y1, x2, y2, and a double bridge twice; or `None` if there is no solution.
pub fn solve_hashi(islands: &[[i32; 3]]) -> Option<Vec<[i32; 4]>> {
    let mut links = Vec::new();
    for (a, from) in islands.iter().enumerate() {
        for axis in [0, 1] {
            if let Some(b) = (a + 1..islands.len()).find(|&b| islands[b][axis] == from[axis]) {
                let (least, most) = (0, 2);
                links.push(Link { a, b, least, most });
            }
        }
    }
    let mut bridges = Vec::new();
    for link in search(islands, links)? {
        let (a, b) = (islands[link.a], islands[link.b]);
        bridges.extend((0..link.least).map(|_| [a[0], a[1], b[0], b[1]]));
    }
    Some(bridges)
}

/// Returns the links all settled, if that can be done.
fn search(islands: &[[i32; 3]], mut links: Vec<Link>) -> Option<Vec<Link>> {
    if !narrow(islands, &mut links) || !connected(islands.len(), &links) {
        return None;
    }
    let Some(open) = links.iter().position(|l| l.least < l.most) else {
        return Some(links);
    };
    let mut guess = links.clone();
    guess[open].least += 1;
    links[open].most = links[open].least;
    search(islands, guess).or_else(|| search(islands, links))
}

/// Applies the rules until they change nothing. Returns false if one is broken.
fn narrow(islands: &[[i32; 3]], links: &mut [Link]) -> bool {
    // Each island still needs `missing` bridges, and can do without `spare` possible ones.
    let mut missing: Vec<i32> = islands.iter().map(|island| island[2]).collect();
    let mut spare: Vec<i32> = missing.iter().map(|count| -count).collect();
    for l in links.iter() {
        for island in [l.a, l.b] {
            missing[island] -= l.least;
            spare[island] += l.most;
        }
    }
    if missing.iter().chain(&spare).any(|&count| count < 0) {
        return false;
    }
    let before = |a: usize, b: usize| (0..2).all(|axis| islands[a][axis] < islands[b][axis]);
    let old = links.to_vec();
    for (link, l) in links.iter_mut().zip(&old) {
        link.least = l.least.max(l.most - spare[l.a].min(spare[l.b]));
        link.most = l.most.min(l.least + missing[l.a].min(missing[l.b]));
        let crosses = |o: &Link| o.least > 0 && before(l.a, o.b) && before(o.a, l.b);
        if old.iter().any(crosses) {
            link.most = 0;
        }
        if link.least > link.most {
            return false;
        }
    }
    links == old || narrow(islands, links)
}

/// Says whether the links that may still get a bridge join all islands.
fn connected(count: usize, links: &[Link]) -> bool {
    let mut reached = vec![false; count];
    reached[0] = true;
    let mut grown = true;
    while grown {
        grown = false;
        for l in links {
            if l.most > 0 && reached[l.a] != reached[l.b] {
                (reached[l.a], reached[l.b], grown) = (true, true, true);
            }
        }
    }
    !reached.contains(&false)
}
