//! Questions whose words seem to ask for another version, a commit or a diff. Each gets today's code.

use super::*;
use crate::support::project::Run;

/// A question, the file that answers it, and whether it also names a version that git knows.
type Row = (&'static str, &'static str, bool);

#[rustfmt::skip]
const FILES: [(&str, &str); 10] = [
    ("net", "REQUEST_TIMEOUT = 30\n\ndef fetch(url):\n    return send(url, timeout=REQUEST_TIMEOUT)\n"),
    ("retry", "RETRY_LIMIT = 30\n\ndef retry_upload(part):\n    return back_off(part, RETRY_LIMIT)\n"),
    ("score", "def clamp_score(score):\n    return min(max(score, 0.5), 1.0) * 30\n"),
    ("ledger", "class Transaction:\n    def record(self, user):\n        self.added_by = user\n        self.fee = 30\n"),
    ("session", "class Session:\n    def expires(self):\n        return self.age_in_days > 30\n"),
    ("drafts", "def pending_changes(draft):\n    return draft.saved_edits[:30]\n"),
    ("orders", "class Order:\n    def history(self):\n        return self.status_changes[:30]\n"),
    ("bank", "class Branch:\n    def manager(self):\n        return self.staff[30]\n"),
    ("tour", "def start_tour(user):\n    return show_overview(user, steps=30)\n"),
    ("signup", "def sign_up(email):\n    return send_code(email, minutes=30)\n"),
];

/// Every tag and branch but `main` has other values than today's files.
fn application() -> Project {
    let project = Project::new(&[("README.md", "# Shop\n\nSells things.\n")]);
    let write = |value| {
        for (name, code) in FILES {
            project.write(&format!("src/{name}.py"), code.replace("30", value));
        }
        project.commit(&format!("Use {value}"))
    };

    write("75");
    for tag in ["v0.5.0", "v1.0.0", "v1.2.0", "v3.8.0", "v3"] {
        project.git(&["tag", tag]);
    }
    for branch in ["test", "fix", "stable", "release/2.x", "sign-up"] {
        project.git(&["branch", branch]);
    }
    write("30");
    project
}

#[track_caller]
fn check(rows: [Row; 20]) {
    let project = application();
    let mut misses = Vec::new();
    for (question, name, names_version) in rows {
        let path = format!("src/{name}.py");
        let answer = project.run(&["ask", "--json", "--", question]).json();
        let citations = || answer["citations"].as_array().unwrap().iter();
        let has_today = citations().any(|it| it["path"] == path && it["revision"].is_null());
        let has_version = citations().any(|it| it["revision"].is_string());

        let model = FakeModel::script([says("No.")]);
        Run::of(project.command(&["ask", "--", question]).envs(model.env()));
        let sent = model.request(0).first_text();
        let (todays, _) = sent.split_once("\n# `").or(sent.split_once("# Question")).unwrap();

        let faults = [
            (answer["revision"].is_null(), "is about another version"),
            (has_today, "lacks today's code"),
            (has_version == names_version, "is wrong about the version's evidence"),
            (todays.contains(&format!("{path}:")), "does not lead a model to today's code"),
            (model.request(0).tool_names().contains(&"edit_file".into()), "cannot be edited"),
        ];
        misses.extend(faults.iter().filter(|it| !it.0).map(|it| format!("{question:?} {}", it.1)));
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn regressions() {
    check([
        ("It worked in v1.2.0 but now fails. What is the timeout?", "net", true),
        ("It was fine in v1.2.0. Can you set the timeout to 10?", "net", true),
        ("Since v1.2.0 uploads give up early. What is the retry limit?", "retry", true),
        ("After upgrading from 1.0.0 the session expires too soon", "session", true),
        ("Regression between v1.0.0 and v1.2.0: the score is not clamped", "score", true),
        ("In v0.5.0 sign_up sent a code. Why does it not any more?", "signup", true),
        ("Bug\n\nVersion: v1.2.0\nThe request timeout is ignored.", "net", true),
        ("### Steps\n1. Install v3.8.0\n2. Start the tour\n\nIt shows nothing.", "tour", true),
        ("A customer on v1.0.0 says that retry_upload loops. Is that fixed?", "retry", true),
        ("Did v1.2.0 have the same request timeout?", "net", true),
        ("Restore the retry limit as it was in v1.2.0", "retry", true),
        ("fetch broke at v3.8.0. How do I mend it?", "net", true),
        ("The fee of a Transaction was right on release/2.x and is wrong here", "ledger", true),
        ("On the stable branch a Session lasts longer. Why?", "session", true),
        ("Before version 1.2.0 the Order history was complete", "orders", true),
        ("Is the fix for the timeout in main or in test?", "net", false),
        ("It worked in v9.9.9 but now the timeout is wrong", "net", false),
        ("Last release the retry limit was higher. What is it?", "retry", false),
        ("Why did the score stop being clamped?", "score", false),
        ("Why was my sign-up code not sent?", "signup", true),
    ]);
}

#[test]
fn numbers_and_other_products_versions() {
    check([
        ("Where is the score clamped between 0.5 and 1.0?", "score", false),
        ("Is a score of 1.0 clamped?", "score", false),
        ("Does fetch time out in 0.5 seconds?", "net", false),
        ("We use urllib3 at v1.2.0. What is our timeout?", "net", true),
        ("Does fetch work in Python 3.8?", "net", false),
        ("Does retry_upload run on Python 3.8.0?", "retry", true),
        ("Is the retry limit 3?", "retry", false),
        ("With React v18.2.0, how does the tour start?", "tour", false),
        ("Is the timeout the same in HTTP 1.0 and 1.1?", "net", false),
        ("Does fetch use TLS 1.2?", "net", false),
        ("Is the Session an OAuth 1.0 one?", "session", false),
        ("In API v3, what is the request timeout?", "net", true),
        ("What does fetch send to /api/v3/users?", "net", false),
        ("Does fetch reach 10.1.2.0?", "net", false),
        ("We pin left-pad@1.2.0. Does the retry limit matter?", "retry", false),
        ("Is the fee of a Transaction 1.2 percent?", "ledger", false),
        ("Why is the score of order 1234567 clamped?", "score", false),
        ("Can the Session deadbeef1 expire?", "session", false),
        ("Since 1.0 is the most, what is the least score?", "score", false),
        ("In version 3.8 of Postgres, is a Transaction recorded?", "ledger", false),
    ]);
}

#[test]
fn pasted_output() {
    check([
        ("DeprecationWarning: timeout is deprecated in 3.8.0", "net", false),
        ("Why do I get DeprecationWarning: fetch is deprecated in 3.8.0?", "net", false),
        ("What does \"timeout is deprecated in 3.8.0\" mean?", "net", false),
        ("Why does fetch print this?\n```\nremoved in v1.2.0\n```", "net", false),
        ("npm WARN deprecated in v1.2.0\nIs it the retry limit?", "retry", false),
        ("2024-05-01 12:00:01 started on v1.2.0\nWhy did the Session expire?", "session", false),
        ("[info] running v3.8.0\n[error] timeout in fetch", "net", false),
        ("> shop v1.0.0 start\n> the tour has no steps", "tour", false),
        ("Why?\n\n    retry_upload gave up in v1.2.0", "retry", false),
        ("warning: `clamp_score` is deprecated since 1.2.0", "score", false),
        ("$ shop --version\nv1.2.0\n\nWhat is the request timeout?", "net", false),
        ("ERROR retry limit reached on release/2.x", "retry", false),
        (
            "Traceback (most recent call last):\n  File \"/srv/v1.2.0/src/net.py\", line 4, in fetch\nTimeoutError: in v1.2.0",
            "net",
            false,
        ),
        ("src/score.py:2: note: changed in 3.8.0", "score", false),
        (
            "=== test session starts ===\nplugins: cov 3.8.0\n\nsrc/retry.py:4: KeyError",
            "retry",
            false,
        ),
        ("ERROR who added Transaction 17?\nIt is from the record step", "ledger", false),
        ("[warn] my changes were not saved\nWhere are draft edits kept?", "drafts", false),
        ("fatal: what changed on this branch\nThe manager is missing", "bank", false),
        ("It began in v1.0.0:\n```\nsign_up failed in v3.8.0\n```", "signup", true),
        ("\tat fetch (src/net.py:4:1) in v1.2.0", "net", false),
    ]);
}

#[test]
fn words_of_the_business() {
    check([
        ("Where do we record who added a Transaction?", "ledger", false),
        ("Who added a Transaction?", "ledger", false),
        ("How do we know when a Transaction was added?", "ledger", false),
        ("Which field says who last changed the Order?", "orders", false),
        ("How old is a Session when it expires?", "session", false),
        ("How old is a Session?", "session", false),
        ("When was the Session created, by its own age?", "session", false),
        ("Where are the pending changes?", "drafts", false),
        ("Where are my changes saved?", "drafts", false),
        ("Show the pending changes", "drafts", false),
        ("Are my edits kept in the draft?", "drafts", false),
        ("What is the history of an Order?", "orders", false),
        ("Show me the history of Order", "orders", false),
        ("Where is the order history kept?", "orders", false),
        ("Who is the manager of this branch?", "bank", false),
        ("What is this branch?", "bank", false),
        ("Who is the author of a Transaction?", "ledger", false),
        ("Where does the tour start?", "tour", false),
        ("Where is the overview?", "tour", false),
        ("Who uses the tour?", "tour", false),
    ]);
}

#[test]
fn five_other_languages() {
    check([
        ("¿Cuál era el timeout en v1.2.0?", "net", true),
        ("Funcionaba en 1.2.0, pero ahora retry_upload falla", "retry", true),
        ("¿Dónde se limita el score entre 0.5 y 1.0?", "score", false),
        ("¿Quién añadió una Transaction?", "ledger", false),
        ("Wie hoch war das Timeout in v1.2.0?", "net", true),
        ("In v1.0.0 ging es noch. Warum läuft die Session ab?", "session", true),
        ("Was macht clamp_score in 0.5 Sekunden?", "score", false),
        ("Was macht fetch auf release/2.x?", "net", true),
        ("Quel était le timeout dans la v3.8.0 ?", "net", true),
        ("Depuis la 1.2.0, sign_up échoue", "signup", true),
        ("Où sont les pending_changes ?", "drafts", false),
        ("Pourquoi retry_upload échoue-t-il avec Python 3.8 ?", "retry", false),
        ("在v1.2.0中timeout是多少？", "net", true),
        ("v1.0.0还正常，现在retry_upload失败了", "retry", true),
        ("score为什么限制在0.5和1.0之间？", "score", false),
        ("Order的history在哪里？", "orders", false),
        ("v1.2.0ではtimeoutはいくつでしたか？", "net", true),
        ("3.8.0からSessionがすぐ切れます", "session", true),
        ("start_tourは何をしますか？", "tour", false),
        ("DeprecationWarning: removed in 3.8.0\nfetchを直すには？", "net", false),
    ]);
}
