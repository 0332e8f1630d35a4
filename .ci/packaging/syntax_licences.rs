//! Prints the licences of the grammars that colour code in the terminal. Their crate has them only as data.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for licence in two_face::acknowledgement::listing().for_syntaxes() {
        writeln!(out, "\n======== {}\n\n{}", licence.rel_path.display(), licence.text)?;
    }
    Ok(())
}
