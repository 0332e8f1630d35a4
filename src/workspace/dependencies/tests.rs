use std::fs;

use super::*;

/// A machine with a workspace in `work/`, and package stores beside it.
struct Machine {
    _folder: tempfile::TempDir,
    top: PathBuf,
}

impl Machine {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = real(folder.path()).unwrap();
        for (path, text) in files {
            fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
            fs::write(top.join(path), text).unwrap();
        }
        Self { _folder: folder, top }
    }

    fn dependencies_of(&self, root: &str) -> Dependencies {
        let top = self.top.clone();
        let variable = move |name: &str| match name {
            "CARGO_HOME" => Some(top.join("cargo").into()),
            "GOPATH" => Some(top.join("go").into()),
            "GOENV" => Some(top.join("go-env").into()),
            "VIRTUAL_ENV" => Some(top.join("active").into()),
            _ => None,
        };
        Dependencies {
            user: UserFolders(Box::new(variable)),
            ..Dependencies::new(vec![self.top.join(root)])
        }
    }

    fn spell(&self, paths: &[PathBuf]) -> String {
        let inside =
            paths.iter().map(|path| path.strip_prefix(&self.top).unwrap().to_str().unwrap());
        inside.collect::<Vec<_>>().join(" ").replace('\\', "/")
    }

    /// `name@version paths`, or the error.
    fn find(&self, name: &str) -> String {
        match self.dependencies_of("work").find(name) {
            Ok(package) => format!("{} {}", package.label(), self.spell(&package.paths)),
            Err(error) => error.to_string(),
        }
    }

    fn frame(&self, path: &str) -> String {
        self.spell(&self.dependencies_of("work").by_suffix(path))
    }

    fn holds(&self, path: &str) -> bool {
        self.dependencies_of("work").holds(&real(&self.top.join(path)).unwrap())
    }

    #[cfg(unix)]
    fn link(&self, link: &str, target: &str) {
        fs::create_dir_all(self.top.join(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(self.top.join(target), self.top.join(link)).unwrap();
    }
}

#[test]
fn python_packages_go_by_distribution_and_import_names() {
    let site = "work/api/.venv/lib/python3.12/site-packages";
    let at = |path: &str| format!("{site}/{path}");
    let machine = Machine::with(&[
        ("work/api/pyproject.toml", ""),
        ("work/api/.venv/pyvenv.cfg", ""),
        (
            &at("PyYAML-6.0.dist-info/RECORD"),
            "yaml/__init__.py,,\r\nyaml/a/b.py,,\r\n../../../x.py,,",
        ),
        (&at("yaml/__init__.py"), ""),
        (&at("protobuf-5.0.dist-info/RECORD"), "google/protobuf/__init__.py,,"),
        (&at("google/protobuf/__init__.py"), ""),
        (&at("mine-1.0.dist-info/RECORD"), "__editable___mine_finder.py,,"),
        ("work/api/.venv/x.py", ""),
        ("active/Lib/site-packages/six-1.16-py3.12.egg-info/top_level.txt", "six\n"),
        ("active/Lib/site-packages/six.py", ""),
    ]);
    for name in ["pyyaml", "yaml", "yaml.loader"] {
        assert_eq!(machine.find(name), format!("PyYAML@6.0 {site}/yaml"));
    }
    assert_eq!(machine.find("google.protobuf"), format!("protobuf@5.0 {site}/google/protobuf"));
    assert_eq!(machine.find("six"), "six@1.16 active/Lib/site-packages/six.py");
    assert!(machine.find("mine").contains("editable"));
    assert!(machine.find("absent").starts_with("no dependency named `absent` is installed"));
    assert_eq!(machine.frame(r"C:\env\Lib\site-packages\yaml\__init__.py"), at("yaml/__init__.py"));
    assert_eq!(machine.frame("site-packages/../../../x.py"), "");
    assert!(machine.holds(&at("yaml/__init__.py")));
    assert!(!machine.holds(&at("PyYAML-6.0.dist-info/RECORD")));
    assert!(!machine.holds("work/api/.venv/x.py"));
}

#[test]
fn two_versions_of_a_node_package_are_both_named() {
    let machine = Machine::with(&[
        ("work/node_modules/@a/b/package.json", "\u{feff}{\"version\": \"1.0.0\"}"),
        ("work/node_modules/ms/package.json", r#"{"version": "2.1.0"}"#),
        ("work/node_modules/@a/b/node_modules/ms/package.json", r#"{"version": "2.0.0"}"#),
        ("work/node_modules/.cache/built.js", ""),
    ]);
    assert_eq!(machine.find("@a/b/sub"), "@a/b@1.0.0 work/node_modules/@a/b");
    assert_eq!(
        machine.find("ms"),
        "`ms` is in use more than once; ask for one of ms@2.1.0, ms@2.0.0"
    );
    assert_eq!(machine.find("ms@2.0.0"), "ms@2.0.0 work/node_modules/@a/b/node_modules/ms");
    assert_eq!(
        machine.find("ms@3"),
        "`ms@3` is not installed; the workspace has ms@2.1.0, ms@2.0.0"
    );
    assert_eq!(
        machine.frame("/app/node_modules/ms/package.json"),
        "work/node_modules/ms/package.json"
    );
    assert!(machine.find("..").starts_with("no dependency"));
    assert!(!machine.holds("work/node_modules/.cache/built.js"));
}

#[test]
fn a_member_of_a_monorepo_sees_the_packages_at_its_top() {
    let machine = Machine::with(&[
        ("node_modules/outer/package.json", "{}"),
        ("work/.git/HEAD", ""),
        ("work/node_modules/shared/package.json", "{}"),
        ("work/apps/web/package.json", "{}"),
    ]);
    let dependencies = machine.dependencies_of("work/apps/web");
    assert!(dependencies.find("shared").is_ok());
    assert!(dependencies.find("outer").is_err());
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_a_store() {
    let stored = "work/node_modules/.pnpm/ms@2.1.0/node_modules/ms";
    let machine = Machine::with(&[
        (&format!("{stored}/package.json"), r#"{"version": "2.1.0"}"#),
        ("private/package.json", "{}"),
        ("private/pyvenv.cfg", ""),
        ("private/lib/python3/site-packages/a.py", ""),
        ("work/env/pyvenv.cfg", ""),
        ("work/web/package.json", "{}"),
    ]);
    machine.link("work/node_modules/ms", stored);
    machine.link("work/node_modules/door", "private");
    machine.link("work/web/node_modules", "private");
    machine.link("work/.venv", "private");
    machine.link("work/env/lib", "private/lib");
    assert_eq!(machine.find("ms"), format!("ms@2.1.0 {stored}"));
    assert!(machine.find("door").contains("leads out of node_modules"));
    assert_eq!(machine.frame("node_modules/door/package.json"), "");
    assert!(!machine.holds("private/package.json"));
    assert!(!machine.holds("private/lib/python3/site-packages/a.py"));
}

#[test]
fn a_package_at_any_depth_has_its_own_dependencies() {
    let machine = Machine::with(&[
        ("work/a/b/c/d/package.json", "{}"),
        ("work/a/b/c/d/node_modules/ms/package.json", r#"{"version": "2.0.0"}"#),
        ("work/node_modules/ms/package.json", r#"{"version": "1.0.0"}"#),
    ]);
    assert!(machine.find("ms").ends_with("ask for one of ms@1.0.0, ms@2.0.0"));
    assert_eq!(machine.find("ms@2.0.0"), "ms@2.0.0 work/a/b/c/d/node_modules/ms");
}

#[cfg(unix)]
#[test]
fn pnpm_s_global_store_shows_only_what_the_project_reaches() {
    let [debug, ms, other] = ["@a/debug/4.0.0", "@/ms/2.0.0", "@/other/1.0.0"]
        .map(|release| format!("store/v11/links/{release}/f00/node_modules"));
    let machine = Machine::with(&[
        (&format!("{debug}/@a/debug/package.json"), r#"{"version": "4.0.0"}"#),
        (&format!("{ms}/ms/package.json"), r#"{"version": "2.0.0"}"#),
        (&format!("{other}/other/package.json"), "{}"),
    ]);
    machine.link("work/node_modules/@a/debug", &format!("{debug}/@a/debug"));
    machine.link(&format!("{debug}/ms"), &format!("{ms}/ms"));

    assert_eq!(machine.find("@a/debug"), format!("@a/debug@4.0.0 {debug}/@a/debug"));
    assert_eq!(machine.find("ms"), format!("ms@2.0.0 {ms}/ms"));
    assert!(!machine.holds(&format!("{other}/other/package.json")));
}

#[test]
fn go_s_saved_settings_name_the_module_cache() {
    let machine = Machine::with(&[
        ("work/go.mod", "require a.com/b v1.0.0\n"),
        ("saved/a.com/b@v1.0.0/b.go", ""),
    ]);
    let saved = format!("GOFLAGS=-v\nGOMODCACHE={}\n", machine.top.join("saved").display());
    fs::write(machine.top.join("go-env"), saved).unwrap();
    assert_eq!(machine.find("b"), "a.com/b@v1.0.0 saved/a.com/b@v1.0.0");
}

#[test]
fn only_the_crates_in_the_lock_file_are_held() {
    let lock = r#"package = [
        { name = "serde-json", version = "1.0.0", source = "registry+r" },
        { name = "unfetched", version = "1.0.0", source = "registry+r" },
        { name = "../../../private", version = "1", source = "registry+r" },
        { name = "forked", version = "0.1.0", source = "git+https://example.com/f#abcdef0123" },
        { name = "own", version = "0.1.0" },
    ]"#;
    let machine = Machine::with(&[
        ("work/Cargo.lock", lock),
        ("cargo/registry/src/r/serde-json-1.0.0/src/de.rs", ""),
        ("cargo/registry/src/r/serde-json-2.0.0/src/de.rs", ""),
        ("cargo/git/checkouts/f-1/abcdef0/core/Cargo.toml", "package.name = 'forked'"),
        ("cargo/private-1/a", ""),
    ]);
    let folder = "cargo/registry/src/r/serde-json-1.0.0";
    assert_eq!(machine.find("serde_json"), format!("serde-json@1.0.0 {folder}"));
    assert_eq!(machine.find("forked"), "forked@0.1.0 cargo/git/checkouts/f-1/abcdef0/core");
    assert!(machine.find("unfetched").ends_with("run `cargo fetch`"));
    assert!(machine.find("own").starts_with("no dependency"));
    assert_eq!(machine.frame("/ci/x/serde-json-1.0.0/src/de.rs"), format!("{folder}/src/de.rs"));
    assert_eq!(machine.frame("/ci/x/serde-json-2.0.0/src/de.rs"), "");
    assert!(!machine.holds("cargo/registry/src/r/serde-json-2.0.0/src/de.rs"));
    assert!(!machine.holds("cargo/private-1/a"));
}

#[test]
fn go_modules_follow_replacements_but_not_to_folders() {
    let manifest = "module m\nrequire github.com/Go-chi/chi/v5 v5.0.1\nrequire (\n\
        \tgopkg.in/yaml.v3 v3.0.0 // indirect\n\ta.com/local v1.0.0\n\t../../../private v1\n)\n\
        replace gopkg.in/yaml.v3 => a.com/fork v1.2.0\nreplace a.com/local => ../private@v1\n";
    let chi = "go/pkg/mod/github.com/!go-chi/chi/v5@v5.0.1";
    let machine = Machine::with(&[
        ("work/go.mod", manifest),
        (&format!("{chi}/mux.go"), ""),
        ("go/pkg/mod/a.com/fork@v1.2.0/a.go", ""),
        ("private@v1/a.go", ""),
    ]);
    for name in ["chi", "github.com/Go-chi/chi/v5/middleware", "chi@5.0.1"] {
        assert_eq!(machine.find(name), format!("github.com/Go-chi/chi/v5@v5.0.1 {chi}"));
    }
    assert_eq!(machine.find("yaml"), "gopkg.in/yaml.v3@v1.2.0 go/pkg/mod/a.com/fork@v1.2.0");
    assert!(machine.find("local").contains("not in the module cache"));
    assert_eq!(machine.frame(&format!("/root/{chi}/mux.go")), format!("{chi}/mux.go"));
    assert!(!machine.holds("private@v1/a.go"));
}
