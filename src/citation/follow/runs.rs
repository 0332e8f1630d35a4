//! Hashes of every run of whole lines, so that a search costs one pass however long the run is.

use super::source::Lines;

/// Odd, so that no item's bits are ever multiplied away.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
const PRINT_BITS: u32 = 40;

/// A run's number of items, and their hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Print {
    pub length: u32,
    pub hash: u64,
}

/// A polynomial hash of the items before each line that has any, and then of them all.
pub struct Runs(Vec<Bound>);

#[derive(Clone, Copy)]
struct Bound {
    line: u32,
    count: u32,
    hash: u64,
}

impl Runs {
    /// Takes each item's line and hash, in order.
    pub fn new(items: impl IntoIterator<Item = (u32, u64)>) -> Self {
        let mut bounds = Vec::new();
        let mut next = Bound { line: 0, count: 0, hash: 0 };
        for (line, hash) in items {
            if line != next.line {
                next.line = line;
                bounds.push(next);
            }
            next.count += 1;
            next.hash = next.hash.wrapping_mul(BASE).wrapping_add(hash);
        }
        bounds.push(Bound { line: u32::MAX, ..next });
        Self(bounds)
    }

    pub fn print(&self, lines: Lines) -> Print {
        let inner = &self.0[..self.0.len() - 1];
        let from = self.0[inner.partition_point(|bound| bound.line < lines.start)];
        let to = self.0[inner.partition_point(|bound| bound.line <= lines.end)];
        let length = to.count - from.count;
        Print { length, hash: between(from, to, BASE.wrapping_pow(length)) }
    }

    /// Every run that has this print and begins and ends with a line: `x = 3` is not in `x = 3 * 2`.
    pub fn find(&self, print: Print) -> Vec<Lines> {
        let power = BASE.wrapping_pow(print.length);
        let mut found = Vec::new();
        let mut end = 0;
        for from in self.0.iter().take_while(|_| print.length > 0) {
            let wanted = from.count.saturating_add(print.length);
            while self.0.get(end).is_some_and(|to| to.count < wanted) {
                end += 1;
            }
            let Some(to) = self.0.get(end) else { break };
            if to.count == wanted && between(*from, *to, power) == print.hash {
                found.push(Lines::new(from.line, self.0[end - 1].line));
            }
        }
        found
    }
}

fn between(from: Bound, to: Bound, power: u64) -> u64 {
    to.hash.wrapping_sub(from.hash.wrapping_mul(power)) >> (64 - PRINT_BITS)
}
