//! What a model's name tells of it, however a provider or a gateway spells that name.

/// A Claude or GPT model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownModel {
    pub is_claude: bool,
    /// Whether it is one of its maker's strong models, and not a cheap or an old one.
    pub is_large: bool,
    pub context_tokens: u32,
    /// Whether it reasons unless told not to.
    pub reasons: bool,
    pub refuses_effort: bool,
}

impl KnownModel {
    /// Takes any of `claude-sonnet-5-6`, `anthropic/claude-sonnet-5.6` and
    /// `us.anthropic.claude-sonnet-5-6-v1:0`, with or without askbase's own prefix.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
        // An open model that was trained on another's output carries that one's name.
        if has(&["distill", "distilled"]) {
            return None;
        }

        let family = words.iter().position(|word| ["claude", "gpt"].contains(word))?;
        let mut generations = words[family + 1..].iter().map(|it| it.chars().next()?.to_digit(10));
        if words[family] == "claude" {
            let reasons = generations.flatten().next() >= Some(5);
            return Some(Self {
                is_claude: true,
                is_large: has(&["sonnet", "opus", "fable"]),
                context_tokens: if reasons { 1_000_000 } else { 200_000 },
                reasons,
                refuses_effort: has(&["haiku"]) && !reasons,
            });
        }

        // A name such as `gpt-oss-120b` has no generation, and is another kind of model.
        let generation = generations.next()??;
        let reasons = generation >= 5;
        Some(Self {
            is_claude: false,
            is_large: reasons && words[family + 1..].iter().all(is_of_large_gpt),
            context_tokens: match generation {
                6.. => 922_000,
                5 => 272_000,
                _ => 128_000,
            },
            reasons,
            refuses_effort: !reasons,
        })
    }
}

/// Whether a word of a GPT's name is a number or is known from a large one. Each generation gives its
/// small models new names, and it is safe to take a large one for small.
fn is_of_large_gpt(word: &&str) -> bool {
    const WORDS: [&str; 8] = ["sol", "terra", "astra", "pro", "codex", "max", "chat", "latest"];
    WORDS.contains(word) || word.trim_start_matches('v').chars().all(|c| c.is_ascii_digit())
}
