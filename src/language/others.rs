//! Languages that have no grammar here, and are kin to none that has.

use super::declaration::{CODE, Language, Layout};
use super::lexicon::{DASHED, SCRIPT};

pub const LANGUAGES: &[Language] = &[
    Language { endings: &["pl", "r", "R"], layout: Layout::Strict(&SCRIPT), ..CODE },
    Language { endings: &["sql", "hs"], layout: Layout::Strict(&DASHED), ..CODE },
    Language {
        endings: &[
            "clj", "elm", "erl", "graphql", "jl", "ml", "nim", "nix", "pm", "prisma", "ps1", "sol",
            "vim",
        ],
        ..CODE
    },
    // Templates
    Language {
        endings: &["cshtml", "eex", "ejs", "haml", "hbs", "html", "j2", "jinja", "razor", "twig"],
        ..CODE
    },
    Language {
        endings: &["asm", "cljs", "el", "f90", "gd", "s", "sv", "v", "vb", "vhd"],
        is_well_known: false,
        ..CODE
    },
];
