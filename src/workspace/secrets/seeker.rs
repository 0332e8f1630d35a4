//! Finds any of a few hundred short strings in one pass.
//!
//! Every file that is indexed or searched comes through here. For so many strings, a table of three
//! bytes of each is about twice as fast as `regex`, and there is nothing to compile at start-up.

const HEAD_BYTES: usize = 3;
const SLOT_BITS: u32 = 15;

pub struct Seeker<T> {
    /// For each hash of a head, the index of its group. Group 0 is empty.
    slots: Vec<u16>,
    /// Whether each slot has a group, in a table that fits the processor's first cache.
    is_taken: Box<[u8; 1 << SLOT_BITS]>,
    groups: Vec<Vec<(&'static str, usize, T)>>,
}

impl<T> Seeker<T> {
    /// Each string comes with the place of its head, the three bytes by which it is sought, and
    /// stands for its `T`.
    pub fn new(strings: impl IntoIterator<Item = (&'static str, usize, T)>) -> Self {
        let (mut slots, mut groups) = (vec![0; 1 << SLOT_BITS], vec![Vec::new()]);
        for (string, head_start, meaning) in strings {
            let mut head = [0; 4];
            head[..HEAD_BYTES].copy_from_slice(&string.as_bytes()[head_start..][..HEAD_BYTES]);

            let group = &mut slots[slot(head)];
            if *group == 0 {
                *group = u16::try_from(groups.len()).expect("there are fewer heads than slots");
                groups.push(Vec::new());
            }
            groups[usize::from(*group)].push((string, head_start, meaning));
        }
        let is_taken = Box::new(std::array::from_fn(|slot| u8::from(slots[slot] != 0)));
        Self { slots, is_taken, groups }
    }

    /// Calls `visit` with the start of each occurrence, in the order of their heads. They may
    /// overlap. A head in the last three bytes of the text is passed over.
    pub fn each(&self, text: &str, mut visit: impl FnMut(usize, &'static str, &T)) {
        let bytes = text.as_bytes();
        let mut from = 0;
        while let Some((at, group)) = self.next_head(bytes, from) {
            for (string, head_start, meaning) in &self.groups[usize::from(group)] {
                // Most differ within a byte or two, sooner than a call to compare them would start.
                let is_at = |start: &usize| {
                    string.bytes().eq(bytes[*start..].iter().copied().take(string.len()))
                };
                if let Some(start) = at.checked_sub(*head_start).filter(is_at) {
                    visit(start, string, meaning);
                }
            }
            from = at + 1;
        }
    }

    fn next_head(&self, bytes: &[u8], mut at: usize) -> Option<(usize, u16)> {
        let is_taken = |window: &[u8; 4]| self.is_taken[slot(*window)];

        // Eight places at a time, with one branch for them all.
        while let Some(block) = bytes[at..].first_chunk::<11>()
            && block.array_windows().fold(0, |any, window| any | is_taken(window)) == 0
        {
            at += 8;
        }
        let (at, window) =
            (at..).zip(bytes[at..].array_windows()).find(|(_, it)| is_taken(it) != 0)?;
        Some((at, self.slots[slot(*window)]))
    }
}

/// A hash of the first three bytes.
fn slot(window: [u8; 4]) -> usize {
    (u32::from_le_bytes(window).wrapping_mul(0x9E37_79B1 << 8) >> (32 - SLOT_BITS)) as usize
}
