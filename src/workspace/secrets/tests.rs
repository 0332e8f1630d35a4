use std::path::Path;

use super::{MASK, is_in_secrets_folder, is_secret_file, mask};

/// Each line is a sample, with `⏎` for a line end and `«kind»` or `«kind:length»` for a secret.
/// The secrets are made up when the test runs, so that no scanner finds one in the repository.
const COMMON: &str = include_str!("../../../tests/fixtures/masking/common.txt");
const RARER: &str = include_str!("../../../tests/fixtures/masking/rarer.txt");
const NEARBY: &str = include_str!("../../../tests/fixtures/masking/nearby.txt");
const ORDINARY: &str = include_str!("../../../tests/fixtures/masking/ordinary.txt");

fn samples(file: &str) -> impl Iterator<Item = String> {
    file.lines().filter(|line| !line.starts_with("## ")).map(|line| line.replace('⏎', "\n") + "\n")
}

fn made_up(kind: &str, random: &mut fastrand::Rng) -> String {
    const DIGITS: &str = "0123456789";
    let (kind, length) = kind.split_once(':').map_or((kind, None), |(a, b)| (a, b.parse().ok()));
    let word = random.choice(["walrus", "tangerine", "marmalade", "quokka"]).unwrap();
    let upper = format!("ABCDEFGHIJKLMNOPQRSTUVWXYZ{DIGITS}");
    let letters = format!("{upper}abcdefghijklmnopqrstuvwxyz");
    let mut from = |alphabet: &str, usual: usize| -> String {
        let pick = |_| char::from(*random.choice(alphabet.as_bytes()).unwrap());
        (0..length.unwrap_or(usual)).map(pick).collect()
    };
    match kind {
        "word" => word.to_owned(),
        "simple" => format!("{word}{}", from(DIGITS, 2)),
        "phrase" => format!("{word}-under-bridge"),
        "pass" => {
            [from(&letters, 5), from("!#%^*@", 1), from(&letters, 6), from(DIGITS, 1)].concat()
        }
        "random" => from(&letters, 32),
        "base64" => from(&format!("{letters}+/"), 43) + "=",
        "signs" => from(&format!("{letters}!#$%&()*+,-./:;<=>?@[]^_{{|}}~"), 32),
        "strong" => format!("Big{word}{}!", from(DIGITS, 2)),
        "small" => from(&letters[26..], 32),
        "letters" => from(&letters[36..], 4),
        "hex" => from("0123456789abcdef", 40),
        "uuid" => [8, 4, 4, 4, 12].map(|length| from("0123456789abcdef", length)).join("-"),
        "upper" => from(&upper, 16),
        "digits" => from(DIGITS, 12),
        _ => panic!("no such kind: {kind}"),
    }
}

/// A sample's text, and the secrets in it.
fn filled(sample: &str, random: &mut fastrand::Rng) -> (String, Vec<String>) {
    let (mut text, mut secrets) = (String::new(), Vec::new());
    for (index, part) in sample.split(['«', '»']).enumerate() {
        if index % 2 == 1 {
            secrets.push(made_up(part, random));
        }
        text += if index % 2 == 1 { secrets.last().unwrap() } else { part };
    }
    (text, secrets)
}

/// The samples that are left with a secret in them, once `dress` has been applied.
pub fn leaks(file: &str, seed: u64, dress: fn(&str) -> String) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let leak = |sample: String| {
        let (text, secrets) = filled(&sample, &mut random);
        let text = dress(&text);
        let masked = mask(&text).into_owned();
        assert_eq!(mask(&masked), masked);
        assert_eq!(masked.lines().count(), text.lines().count());
        let shows = |it: &String| {
            let end = it.len().min(6);
            masked.contains(&it[..end]) || masked.contains(&it[it.len() - end..])
        };
        secrets.iter().any(shows).then_some(masked)
    };
    samples(file).filter_map(leak).collect()
}

#[test]
fn secrets_are_masked_in_files_listings_and_diffs() {
    let forms: [fn(&str) -> String; 4] = [
        |text| text.to_owned(),
        |text| text.replace('\n', "\r\n"),
        |text| text.lines().map(|line| format!("12\t{line}\n")).collect(),
        |text| text.lines().map(|line| format!("+{line}\n")).collect(),
    ];
    for (seed, dress) in (0..).zip(forms) {
        assert_eq!([COMMON, RARER, NEARBY].map(|file| leaks(file, seed, dress)).concat(), [""; 0]);
    }
}

#[test]
fn nearly_all_random_strings_are_masked_with_no_name() {
    let mut random = fastrand::Rng::with_seed(1);
    for (kind, least) in [
        ("random:20", 960),
        ("random:24", 980),
        ("random:32", 995),
        ("base64", 995),
        ("small:24", 970),
        ("upper:24", 970),
        ("signs:24", 800),
        ("signs:50", 980),
    ] {
        let is_masked = |_: &u32| {
            mask(&format!("f(\"{}\")\n", made_up(kind, &mut random))) == format!("f(\"{MASK}\")\n")
        };
        let count = (0..1000).filter(is_masked).count();
        assert!(count >= least, "{kind}: {count} of 1,000");
    }
}

#[test]
fn references_placeholders_labels_and_code_stay() {
    let changed: Vec<_> = samples(ORDINARY).filter(|text| mask(text) != *text).collect();
    assert_eq!(changed, [""; 0]);
}

#[test]
fn only_the_value_is_masked() {
    for shape in [
        "DB_PASSWORD = \"§\"  # rotated",
        "postgres://app:§@db/app",
        "Server=db;Password=§;Pooling=true",
        "<password>§</password>",
        "curl -u app:§ https://api.test",
        "https://api.test/?password=§&page=2",
        "- name: DB_PASSWORD\n  value: §\n- name: PORT\n  value: 5432",
        "kind: Secret\ndata:\n  a: §\n---\nkind: ConfigMap\ndata:\n  b: walrus42",
    ] {
        assert_eq!(mask(&shape.replace('§', "walrus42")), shape.replace('§', MASK));
    }
}

#[test]
fn any_mix_of_samples_keeps_its_lines() {
    let mut random = fastrand::Rng::with_seed(7);
    let all: Vec<Vec<char>> = [COMMON, RARER, NEARBY, ORDINARY]
        .into_iter()
        .flat_map(samples)
        .map(|sample| filled(&sample, &mut random).0.chars().chain("é█\r".chars()).collect())
        .collect();

    for _ in 0..5000 {
        let mut text = String::new();
        for _ in 0..4 {
            let sample = random.choice(&all).unwrap();
            let start = random.usize(..sample.len());
            text.extend(&sample[start..random.usize(start..=sample.len())]);
        }
        assert_eq!(mask(&text).matches('\n').count(), text.matches('\n').count(), "{text:?}");
    }
}

#[test]
fn secret_files_and_their_kin_are_told_from_source() {
    let is_hidden =
        |path: &str| is_secret_file(path.as_ref()) || is_in_secrets_folder(Path::new(path));
    let hidden = ".env|prod.env|.envrc.local|.env copy|.env (1)|#.env#|.env.local~|secrets.env.local|\
        .secrets|secrets/db_password.txt|deploy/secrets/prod/token|secrets.production.yml|secret.yaml|\
        secrets copy.yml|secrets.auto.tfvars|terraform.tfstate.1700000000.backup|id_rsa.bak|\
        client_secret_123.apps.googleusercontent.com.json|credentials|db.secret.json";
    let visible = ".env.example|secrets.example.yml|secrets.py|secrets/store.ts|secrets/README.md|\
        secrets/package.json|client_secret.go|env.d.ts|env.yml|vite.env.ts|id_rsa.pub|secret santa.txt";
    hidden.split('|').for_each(|path| assert!(is_hidden(path), "{path}"));
    visible.split('|').for_each(|path| assert!(!is_hidden(path), "{path}"));
}
