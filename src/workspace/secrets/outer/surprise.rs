//! Measures how much likelier some characters are to come from dice than from a programmer.

/// The bits that a letter costs after each of `a` to `z`, and last at the start of a word. They
/// were counted in the identifiers of applications and of the Linux sources.
#[rustfmt::skip]
const LETTER_BITS: [&[u8; 26]; 27] = [
    b"95449759597343859342568669", b"36564766468367469446388849", b"37574783594467269453589979",
    b"36542767399557468446578779", b"47446669799453856333866569", b"46564468299477359445597869",
    b"46672755499555449345598989", b"26652889398667369554586956", b"56445559899442359543959796",
    b"37762786486778258736396897", b"55651767398665559535477879", b"37642789395478369754579959",
    b"25562778398657339746589789", b"47433539495676479732569989", b"56448569796442549354455799",
    b"37553775497468359354576879", b"66565688698556669645188999", b"37552669497656368544668759",
    b"47462774496666548642586969", b"37572784399668469445588659", b"55554669599443739333899699",
    b"36551778299668469666699999", b"36653785397553468346888899", b"56453577498656638652778369",
    b"56565779599443529634786968", b"35671887499676479857798866", b"45445555487545547434556799",
];
const DIGIT_BITS: f32 = 3.3;
/// What the next character of `aaaa` or `abcd` costs.
const SERIES_BITS: f32 = 3.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Small,
    Capital,
    Digit,
    Sign,
}

/// The evidence, in bits, that a text is random. Each character of a random string adds more than
/// one, and words take some away.
pub fn surprise(text: &str) -> f32 {
    let has = |is_in: fn(&u8) -> bool| text.as_bytes().iter().any(is_in);
    let has_both_cases = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    let random_bits = match (has_both_cases, has(u8::is_ascii_digit)) {
        (true, true) => 62_f32.log2(),
        (true, false) => 52_f32.log2(),
        (false, true) => 36_f32.log2(),
        (false, false) => 26_f32.log2(),
    };

    let (mut sum, mut recent) = (0.0, [b' '; 2]);
    for byte in text.bytes() {
        sum +=
            written_bits(recent, byte).map_or_else(|| sign_gain(byte), |bits| bits - random_bits);
        recent = [recent[1], byte];
    }
    sum
}

/// Where the three bytes of a cue start that are least common in code.
pub fn rarest_part(cue: &str) -> usize {
    let rarity = |&(_, &[a, b, c]): &(usize, &[u8; 3])| {
        let steps = [([b' ', b' '], a), ([a, a], b), ([a, b], c)];
        // Bytes outside ASCII are rare, and signs common.
        let bits = |(recent, byte): ([u8; 2], u8)| {
            written_bits(recent, byte).unwrap_or(if byte.is_ascii() { 2.0 } else { 9.0 })
        };
        (steps.map(bits).iter().sum::<f32>() * 10.0) as u32
    };
    cue.as_bytes().array_windows().enumerate().max_by_key(rarity).map_or(0, |(at, _)| at)
}

fn sign_gain(sign: u8) -> f32 {
    match sign {
        b' ' | b'_' | b'.' | b',' | b'\t' | b'"' | b'\'' | b'\\' => -3.0,
        b'-' | b'/' | b':' | b'=' | b'%' | b'(' | b')' => -1.0,
        b'!' | b'@' | b'#' | b'^' | b'~' | b'&' | b'?' | b'`' => 3.0,
        _ => 1.5,
    }
}

/// What a letter or a digit costs after two others in an identifier.
fn written_bits([before, last]: [u8; 2], byte: u8) -> Option<f32> {
    use Class::{Capital, Digit, Sign, Small};

    let [small, capital, digit] = match (class(before), class(last)) {
        (_, Sign) => [1.0, 1.5, 3.0],
        (_, Digit) => [2.3, 2.3, 0.7],
        (Small, Small) => [0.2, 3.0, 5.5],
        (Capital, Small) => [0.1, 4.5, 6.0],
        (Digit | Sign, Small) => [1.0, 4.0, 2.0],
        (Small, Capital) => [0.2, 4.0, 6.0],
        (Capital, Capital) => [3.5, 0.2, 4.0],
        (Digit | Sign, Capital) => [1.0, 1.2, 4.0],
    };
    let letter = |goes_on: bool| {
        let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
        f32::from(LETTER_BITS[if goes_on { index(last) } else { 26 }][index(byte)] - b'0')
    };
    let bits = match class(byte) {
        Small => small + letter(last.is_ascii_alphabetic()),
        Capital => capital + letter(last.is_ascii_uppercase()),
        Digit => digit + DIGIT_BITS,
        Sign => return None,
    };
    Some(if byte.wrapping_sub(last) <= 1 { bits.min(SERIES_BITS) } else { bits })
}

pub fn class(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' => Class::Small,
        b'A'..=b'Z' => Class::Capital,
        b'0'..=b'9' => Class::Digit,
        _ => Class::Sign,
    }
}
