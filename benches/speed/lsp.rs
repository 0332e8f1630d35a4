//! The language server. Wherever a model answers, it is a scripted one on loopback.
//!
//! `LSP_MEASURES` may name some of the measures, with commas between.

mod features;
mod growth;
mod load;
mod session;

pub fn run() {
    let measures: [(&str, fn()); 6] = [
        ("initialize", load::initialize),
        ("features", features::each_tree),
        ("busy", load::busy),
        ("idle", load::idle),
        ("buffers", growth::buffers),
        ("endurance", growth::endurance),
    ];
    let wanted = std::env::var("LSP_MEASURES").ok();
    for (name, measure) in measures {
        if wanted.as_ref().is_none_or(|wanted| wanted.split(',').any(|wanted| wanted == name)) {
            println!("\n### {name}");
            measure();
        }
    }
}
