//! Finds a run of tokens in a long sequence without scanning it.

use std::ops::Range;
use std::sync::OnceLock;

use super::code_tokens::Token;

/// Three tokens together are rare even where each of them is common.
const MAX_KEY_TOKENS: usize = 3;

#[derive(Default)]
pub struct TokenIndex {
    tokens: Vec<Token>,
    /// For each length of key, every key with its position, sorted. Each is made when first needed.
    keys: [OnceLock<Vec<(u64, usize)>>; MAX_KEY_TOKENS],
}

impl TokenIndex {
    pub fn new(tokens: Vec<Token>) -> Self {
        Self { tokens, ..Self::default() }
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The occurrences of `wanted` that start within `starts`, in order.
    pub fn find(
        &self,
        wanted: &[Token],
        starts: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let width = wanted.len().clamp(1, MAX_KEY_TOKENS);
        let keys = self.keys[width - 1].get_or_init(|| {
            let mut keys: Vec<_> = self.tokens.windows(width).map(key).zip(0..).collect();
            keys.sort_unstable();
            keys
        });

        // Only the places of the rarest key need to be compared.
        let places_of = |(offset, window): (usize, &[Token])| {
            let first_from = |start: usize| {
                let sought = (key(window), start.saturating_add(offset));
                keys.partition_point(|entry| *entry < sought)
            };
            (offset, keys.get(first_from(starts.start)..first_from(starts.end)).unwrap_or_default())
        };
        let rarest =
            wanted.windows(width).enumerate().map(places_of).min_by_key(|(_, it)| it.len());
        let (offset, places) = rarest.unwrap_or_default();

        let candidates = places.iter().map(move |(_, at)| at - offset..at - offset + wanted.len());
        candidates.filter(move |range| self.tokens.get(range.clone()) == Some(wanted))
    }
}

fn key(window: &[Token]) -> u64 {
    window.iter().fold(0, |key, token| key.rotate_left(21) ^ token)
}
