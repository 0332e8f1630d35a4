//! Finds the few places of a text at which a random string could stand.
//!
//! Every file that is indexed or searched comes through here, so it works on 64 bytes at a time.

/// The least run of letters and digits in a random string of any useful length.
const RUN_BYTES: u32 = 12;
const STEP: usize = 64 - RUN_BYTES as usize;

pub enum Seed {
    /// A run of letters and digits with no underscore, as few identifiers have.
    Run,
    /// A sign that code seldom puts straight after a letter or a digit.
    Sign,
}

/// Calls `visit` with each place, in order. It returns the place up to which that kind is dealt with.
pub fn each(text: &str, mut visit: impl FnMut(Seed, usize) -> usize) {
    let (mut runs_end, mut signs_end) = (0, 0);
    for start in (0..text.len()).step_by(STEP) {
        let rest = &text.as_bytes()[start..];
        let block = rest
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(b' ')));
        if block == [b' '; 64] {
            continue;
        }

        let in_run =
            flags(&block, |it| is_alphanumeric(it) | (it == b'+') | (it == b'-') | (it == b'/'));
        let runs = [1, 2, 4, 4].iter().fold(packed(in_run), |runs, shift| runs & runs >> shift);
        for at in places(runs, start) {
            runs_end = if at >= runs_end { visit(Seed::Run, at) } else { runs_end };
        }

        let [word, sign] = [flags(&block, is_alphanumeric), flags(&block, is_rare_sign)];
        let pairs: [u8; 64] = std::array::from_fn(|at| word[at] & sign.get(at + 1).unwrap_or(&0));
        if pairs.iter().fold(0, |any, pair| any | pair) != 0 {
            for at in places(packed(pairs), start) {
                signs_end = if at >= signs_end { visit(Seed::Sign, at) } else { signs_end };
            }
        }
    }
}

// These tests have no branch, so that they are compiled to vector code.
fn is_alphanumeric(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10)
}

/// One of `!#$%&*?@^{|}~`.
fn is_rare_sign(byte: u8) -> bool {
    let is_among = |first: u8, count: u8| byte.wrapping_sub(first) < count;
    (byte == b'!')
        | is_among(b'#', 4)
        | (byte == b'*')
        | is_among(b'?', 2)
        | (byte == b'^')
        | is_among(b'{', 4)
}

fn flags(block: &[u8; 64], passes: impl Fn(u8) -> bool) -> [u8; 64] {
    block.map(|byte| u8::from(passes(byte)))
}

/// One bit for each flag.
fn packed(flags: [u8; 64]) -> u64 {
    let byte_of =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | byte_of(eight))
}

fn places(bits: u64, start: usize) -> impl Iterator<Item = usize> {
    let any = |bits: u64| (bits != 0).then_some(bits);
    let rest =
        std::iter::successors(any(bits & ((1 << STEP) - 1)), move |bits| any(bits & (bits - 1)));
    rest.map(move |bits| start + bits.trailing_zeros() as usize)
}
