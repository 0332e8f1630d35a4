//! The installed source of a dependency is searched, read and cited, and nothing beside it is.

use std::io::Write;

use serde_json::json;

use super::*;

const RETRY: &str = ".venv/lib/python3.12/site-packages/urllib3/retry.py";

fn python_project() -> Project {
    let beside = |name: &str| RETRY.replace("urllib3/retry.py", name);
    Project::new(&[
        (".gitignore", ".venv/\n"),
        ("app.py", "import urllib3\n"),
        (".venv/pyvenv.cfg", ""),
        (".venv/bin/activate", "export KEY=marker\n"),
        (RETRY, "class Retry:\n    ALLOWED_METHODS = ['GET']\n"),
        (&beside("urllib3/__init__.py"), ""),
        (&beside("urllib3/.env"), "ALLOWED_METHODS=marker\n"),
        (&beside("urllib3-2.2.0.dist-info/RECORD"), "urllib3/__init__.py,,\nurllib3/retry.py,,\n"),
    ])
}

#[test]
fn a_package_in_an_ignored_environment_is_searched_and_cited() {
    let project = python_project();
    let input = json!({"pattern": "ALLOWED_METHODS", "package": "urllib3"});
    let reply = format!("See {RETRY}:2 (`ALLOWED_METHODS`).");
    let Exchange { text, answer, .. } = exchange(&project, &[], "search", input, &reply);
    assert!(text.contains("2.2.0") && !text.contains("marker"), "{text}");
    assert_eq!(answer["citations"][0]["path"], RETRY);
    assert_eq!(statuses(&answer, "citations"), ["verified"]);

    let absent =
        exchange(&project, &[], "search", json!({"pattern": "x", "package": "flask"}), "No.");
    assert!(
        absent.is_error && absent.text.contains("no dependency named `flask`"),
        "{}",
        absent.text
    );
}

#[test]
fn a_dependency_is_never_ranked_or_written_and_its_secrets_stay_hidden() {
    let project = python_project();
    assert!(!project.run(&["find", "Retry allowed methods"]).stdout.contains("retry.py"));
    for (tool, input) in [
        ("edit_file", json!({"path": RETRY, "old": "GET", "new": "POST"})),
        ("read_file", json!({"path": RETRY.replace("retry.py", ".env")})),
        ("read_file", json!({"path": ".venv/bin/activate"})),
        ("git_history", json!({"action": "log", "path": RETRY})),
    ] {
        let refused = exchange(&project, &["--yes"], tool, input, "No.");
        assert!(refused.is_error && !refused.text.contains("marker"), "{}", refused.text);
    }
    assert!(project.read(RETRY).contains("GET"));
}

#[test]
fn a_locked_crate_is_read_outside_the_root_and_its_neighbours_are_not() {
    let lock = "[[package]]\nname = \"used\"\nversion = \"1.0.0\"\nsource = \"registry+r\"\n";
    let project = Project::new(&[("Cargo.lock", lock)]);
    let file = |release: &str| {
        let path = project.home.join(format!(".cargo/registry/src/r/{release}/lib.rs"));
        project.write(path.to_str().unwrap(), "pub fn run() {}\n");
        path.to_str().unwrap().replace('\\', "/")
    };
    let (used, other) = (file("used-1.0.0"), file("used-2.0.0"));
    let reply = format!("See {used}:1 (`pub fn run`).");
    let read = exchange(&project, &[], "read_file", json!({"path": used}), &reply);
    assert_eq!(read.answer["citations"][0]["path"], used);
    assert_eq!(statuses(&read.answer, "citations"), ["verified"]);
    assert!(exchange(&project, &[], "read_file", json!({"path": other}), "No.").is_error);
}

#[cfg(unix)]
#[test]
fn a_link_in_node_modules_opens_no_door() {
    let project = Project::new(&[
        (".gitignore", "node_modules/\n"),
        ("node_modules/real/package.json", r#"{"version": "1.0.0"}"#),
        ("node_modules/real/index.js", "const KEY = 'public';\n"),
        ("../outside/package.json", "{}"),
        ("../outside/index.js", "const KEY = 'marker';\n"),
    ]);
    for link in ["node_modules/door", "node_modules/real/door"] {
        std::os::unix::fs::symlink(project.root.join("../outside"), project.root.join(link))
            .unwrap();
        let read = exchange(
            &project,
            &[],
            "read_file",
            json!({"path": format!("{link}/index.js")}),
            "No.",
        );
        assert!(read.is_error, "{}", read.text);
    }
    let search = |package| {
        exchange(&project, &[], "search", json!({"pattern": "KEY", "package": package}), "No.")
    };
    assert!(search("door").is_error);
    let found = search("real").text;
    assert!(found.contains("public") && !found.contains("marker"), "{found}");
}

/// Asserts that, with no model, a name is found in one file of an installed package.
#[track_caller]
fn assert_defined(project: &Project, name: &str, package: &str, file: &str) {
    let answer = project.ask(&format!("Where is {name} defined?"));
    let text = answer["text"].as_str().unwrap();
    assert!(
        text.contains(&format!("one place, and comes from the installed `{package}`")),
        "{text}"
    );
    assert!(answer["citations"][0]["path"].as_str().unwrap().ends_with(file), "{text}");
    assert_eq!(statuses(&answer, "citations"), ["verified"]);
}

fn search_in(project: &Project, package: &str) -> String {
    exchange(project, &[], "search", json!({"pattern": "KEY", "package": package}), "No.").text
}

fn write_at_home(project: &Project, path: &str, content: impl AsRef<[u8]>) {
    project.write(project.home.join(path).to_str().unwrap(), content);
}

#[test]
fn installed_packages_are_no_part_of_the_workspace_though_they_are_committed() {
    let installed = [
        "any-name/pyvenv.cfg",
        "any-name/bin/activate",
        "any-name/lib/python3.12/site-packages/orm/crud.py",
        "conda/conda-meta/history",
        "conda/ssl/a.py",
        "web/node_modules/a/index.js",
        "php/vendor/composer/installed.json",
        "ruby/vendor/bundle/ruby/3.3.0/gems/a-1/a.rb",
        "elixir/deps/a/a.ex",
    ];
    let own = ["any-name/mine.py", "c/deps/a.c", "elixir/mix.exs", "ruby/vendor/a.js"];
    let files: Vec<_> = installed.iter().chain(&own).map(|path| (*path, "needle\n")).collect();
    let project = Project::new(&files);
    project.commit("Add everything");

    let found = project.run(&["search", "needle"]).stdout;
    assert_eq!(Vec::from_iter(found.lines().map(|it| it.trim_end_matches(":1:needle"))), own);

    let included = project.with_env([("ASKBASE_INCLUDE", "node_modules")]);
    assert!(included.run(&["search", "needle"]).stdout.contains("index.js"));
}

#[test]
fn an_imported_name_is_followed_through_the_package_that_hands_it_on() {
    let project = Project::new(&[
        (
            "app.py",
            "from api.cors import (\n    Middleware,\n)\nimport base as b\nb.serve()\nhidden()\n",
        ),
        ("env/pyvenv.cfg", ""),
    ]);
    for (path, text) in [
        ("api-1.0.dist-info/RECORD", "api/__init__.py,,"),
        ("api/cors.py", "from base.cors import Middleware as Middleware\n"),
        ("base-2.0.dist-info/RECORD", "base/__init__.py,,"),
        (
            "base/cors.py",
            "class Middleware:\n    def call(self): ...\ndef serve(): ...\ndef hidden(): ...\n",
        ),
        ("other-3.0.dist-info/RECORD", "other.py,,"),
        ("other.py", "class Middleware: ...\n"),
    ] {
        project.write(&format!("env/lib/python3.12/site-packages/{path}"), text);
    }
    for name in ["Middleware", "Middleware.call", "serve"] {
        assert_defined(&project, name, "base@2.0", "base/cors.py");
    }
    let read = exchange(&project, &[], "read_file", json!({"symbol": "Middleware"}), "No.");
    assert!(read.text.contains("def call"), "{}", read.text);
    assert!(!project.ask("Where is hidden defined?").to_string().contains("cors.py"));
}

#[test]
fn names_are_followed_into_crates_and_go_modules() {
    let project = Project::new(&[
        (
            "Cargo.lock",
            "[[package]]\nname = \"a-b\"\nversion = \"1.0.0\"\nsource = \"registry+r\"\n",
        ),
        ("main.rs", "use a_b::{\n    sync::Token,\n};\nfn main() { a_b::task::spawn() }\n"),
        ("go.mod", "module m\nrequire example.test/web/v2 v2.1.0\n"),
        (
            "main.go",
            "package main\nimport (\n\t\"example.test/web/v2\"\n)\nvar app = web.NewApp()\n",
        ),
    ]);
    write_at_home(
        &project,
        ".cargo/registry/src/r/a-b-1.0.0/lib.rs",
        "pub struct Token;\npub fn spawn() {}\n",
    );
    write_at_home(
        &project,
        "go/pkg/mod/example.test/web/v2@v2.1.0/app.go",
        "package web\nfunc NewApp() {}\n",
    );
    assert_defined(&project, "Token", "a-b@1.0.0", "lib.rs");
    assert_defined(&project, "spawn", "a-b@1.0.0", "lib.rs");
    assert_defined(&project, "web.NewApp", "example.test/web/v2@v2.1.0", "app.go");
}

#[cfg(unix)]
#[test]
fn bun_and_linked_npm_keep_packages_in_stores_of_their_own() {
    for (top, inner) in
        [(".bun/@a+b@1.0.0", ".bun/@a+c@2.0.0"), (".store/@a/b@1.0.0-x", ".store/@a/c@2.0.0-y")]
    {
        let (top, inner) =
            (format!("{top}/node_modules/@a/b"), format!("{inner}/node_modules/@a/c"));
        let record = format!("node_modules/{}/record.json", top.split('/').next().unwrap());
        let project = Project::new(&[
            ("app.ts", "import {\n  pad,\n} from '@a/b/sub';\n"),
            (&format!("node_modules/{top}/package.json"), r#"{"version": "1.0.0"}"#),
            (&format!("node_modules/{top}/index.js"), "export function pad() {}\n"),
            (&format!("node_modules/{inner}/package.json"), r#"{"version": "2.0.0"}"#),
            (&format!("node_modules/{inner}/index.js"), "const KEY = 2;\n"),
            ("node_modules/@a/.keep", ""),
            (&record, "{}"),
        ]);
        std::os::unix::fs::symlink(format!("../{top}"), project.root.join("node_modules/@a/b"))
            .unwrap();
        assert_defined(&project, "pad", "@a/b@1.0.0", "index.js");
        assert!(search_in(&project, "@a/c").contains("KEY = 2"));
        assert!(exchange(&project, &[], "read_file", json!({"path": record}), "No.").is_error);
    }
}

#[test]
fn gems_are_read_at_their_locked_versions_from_each_kind_of_home() {
    let lock = "GIT\n  remote: file:///suite.git\n  revision: 0123456789abcdef\n  specs:\n    kit (0.3.0)\n\n\
        GEM\n  specs:\n    rack (3.2.0)\n      needed (>= 1)\n    native (1.0-java)\n    native (1.0-x86_64-linux)\n    \
        mine (1.0)\n    named (1.0)\n    bundled (1.0)\n    absent (1.0)\n    leaked (1.0)\n";
    let project = Project::new(&[
        ("Gemfile.lock", lock),
        (".bundle/config", "---\nBUNDLE_PATH: \"../outside\"\n"),
        ("app.rb", "class App < ActionTools::Base\n  R = Rack::Request\nend\n"),
        ("../outside/ruby/3.3.0/gems/leaked-1.0/a.rb", "KEY = 1\n"),
    ]);
    for (path, text) in [
        ("gems/rack-3.2.0/lib/rack/request.rb", "module Rack\n  class Request\n  end\nend\n"),
        ("gems/rack-2.0.0/lib/rack/request.rb", "module Rack\n  class Request\n  end\nend\n"),
        ("gems/native-1.0-x86_64-linux/a.rb", "KEY = 1\n"),
        ("bundler/gems/suite-0123456789ab/kit/kit.gemspec", ""),
        (
            "bundler/gems/suite-0123456789ab/kit/lib/action_tools.rb",
            "class ActionTools::Base\nend\n",
        ),
    ] {
        project.write(&format!("vendor/bundle/ruby/3.3.0/{path}"), text);
    }
    for home in [
        ".rbenv/versions/3.3.1/lib/ruby/gems/3.3.0/gems/mine",
        "g/gems/named",
        "b/ruby/3.3.0/gems/bundled",
    ] {
        write_at_home(&project, &format!("{home}-1.0/a.rb"), "KEY = 1\n");
    }
    let [gem_home, bundle] = ["g", "b"].map(|it| project.home.join(it).display().to_string());
    let project = project.with_env([("GEM_HOME", gem_home), ("BUNDLE_PATH", bundle)]);

    assert_defined(&project, "Rack::Request", "rack@3.2.0", "rack-3.2.0/lib/rack/request.rb");
    assert_defined(&project, "ActionTools::Base", "kit@0.3.0", "action_tools.rb");
    for gem in ["native", "mine", "named", "bundled"] {
        assert!(search_in(&project, gem).contains("KEY = 1"), "{gem}");
    }
    for gem in ["absent", "leaked"] {
        assert!(search_in(&project, gem).contains("run `bundle install`"), "{gem}");
    }
}

#[test]
fn elixir_and_composer_packages_are_read_in_the_project_s_own_folders() {
    let lock = r#"%{
      "plug": {:hex, :plug, "1.16.0", "f00", [:mix], [{:mime, "~> 2.0", [hex: :mime]}], "hexpm"},
      "absent": {:git, "file:///absent", "0123456789abcdef", []},
    }"#;
    let installed = json!({"packages": [
        {"name": "acme/log", "version": "v3.1.0", "autoload": {"psr-4": {"Acme\\Log\\": "src"}}},
        {"name": "../../outside", "version": "1"},
    ]});
    let project = Project::new(&[
        ("mix.exs", ""),
        ("mix.lock", lock),
        ("lib/app.ex", "defmodule App do\n  import Plug.Conn\n  def go(c), do: halt(c)\nend\n"),
        ("deps/plug/hex_metadata.config", r#"{<<"version">>,<<"1.15.0">>}."#),
        (
            "deps/plug/lib/plug/conn.ex",
            "defmodule Plug.Conn do\n  def halt(c), do: raise(c)\nend\n",
        ),
        ("run.php", "<?php\nuse Acme\\Log\\{Logger, Level};\n"),
        ("vendor/composer/installed.json", &installed.to_string()),
        ("vendor/acme/log/src/Logger.php", "<?php\nclass Logger { const KEY = 1; }\n"),
        ("vendor/acme/log/.env", "KEY=marker\n"),
        ("../outside/a.php", "KEY"),
    ]);
    assert_defined(&project, "halt", "plug@1.15.0", "deps/plug/lib/plug/conn.ex");
    assert!(search_in(&project, "absent").contains("run `mix deps.get`"));
    let trace =
        project.ask("** (RuntimeError) no\n    (plug 1.15.0) lib/plug/conn.ex:2: Plug.Conn.halt/1");
    assert_eq!(trace["citations"][0]["path"], "deps/plug/lib/plug/conn.ex");

    assert_defined(&project, "Logger", "acme/log@v3.1.0", "src/Logger.php");
    let found = search_in(&project, "log");
    assert!(found.contains("KEY = 1") && !found.contains("marker"), "{found}");
    assert!(search_in(&project, "../../outside").contains("no dependency named"));
}

const BACKOFF: (&str, &str) = ("com/acme/Backoff.java", "class Backoff {\n  int KEY = 2;\n}\n");

fn jar(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, text) in files {
        let file = archive.new_file(rawzip::path::EntryPath::verbatim(name.as_bytes()));
        let (mut entry, config) =
            file.compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(text.as_ref()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// A project file. `~name:version` stands for the coordinates of an artifact in `com.acme`.
fn pom(body: &str) -> String {
    let coordinates = "<groupId>com.acme</groupId><artifactId>$1</artifactId><version>$2</version>";
    let body = regex::Regex::new(r"~(\w+):([^<]*)").unwrap().replace_all(body, coordinates);
    format!(r#"<project xmlns="http://maven.apache.org/POM/4.0.0">{body}</project>"#)
}

/// Downloads `starter`, which has no sources and needs `retry` 1.0, and two versions of that.
fn download_jars(project: &Project, folder: impl Fn(&str, &str) -> String) {
    let put = |name: &str, version: &str, ending: &str, bytes: Vec<u8>| {
        write_at_home(
            project,
            &format!("{}/{name}-{version}{ending}", folder(name, version)),
            bytes,
        )
    };
    let needs = "<dependencies><dependency>~retry:1.0</dependency>\
        <dependency>~mock:1.0<scope>test</scope></dependency></dependencies>";
    let manages = "<properties><retry>2.0</retry></properties><dependencyManagement><dependencies>\
        <dependency>~retry:${retry}</dependency></dependencies></dependencyManagement>";
    put("starter", "1.0", ".pom", pom(needs).into());
    put("starter", "1.0", ".jar", jar(&[("com/acme/Starter.class", "")]));
    put("bom", "1", ".pom", pom(manages).into());
    for (name, version) in [("retry", "1.0"), ("retry", "2.0"), ("mock", "1.0")] {
        put(name, version, "-sources.jar", jar(&[BACKOFF]));
    }
    project.write("App.java", "import com.acme.Backoff;\nimport com.acme.Starter;\n");
}

fn in_maven_repository(name: &str, version: &str) -> String {
    format!(".m2/repository/com/acme/{name}/{version}")
}

#[test]
fn maven_versions_come_through_parents_imports_and_dependencies_of_dependencies() {
    let needs = "<dependencies><dependency>~starter:1.0</dependency></dependencies>";
    let imports = "<dependencyManagement><dependencies><dependency>~bom:1<scope>import</scope>\
        </dependency></dependencies></dependencyManagement>";
    let overrides = "<parent>~bom:1</parent><properties><retry>1.0</retry></properties>";
    for (top, version) in
        [("", "1.0"), (imports, "2.0"), ("<parent>~bom:1</parent>", "2.0"), (overrides, "1.0")]
    {
        let project = Project::new(&[
            ("pom.xml", &pom(&format!("~top:1{top}"))),
            ("web/pom.xml", &pom(&format!("<parent>~top:1</parent>{needs}"))),
        ]);
        download_jars(&project, in_maven_repository);
        assert_defined(&project, "Backoff", &format!("com.acme:retry@{version}"), BACKOFF.0);
    }
}

#[test]
fn gradle_uses_the_highest_version_and_a_missing_source_jar_gets_its_remedy() {
    let project = Project::new(&[
        ("build.gradle.kts", "dependencies {\n  implementation(\"com.acme:starter:$v\")\n}\n"),
        (
            "gradle/libs.versions.toml",
            "versions.r = '2.0'\nlibraries.r = { module = 'com.acme:retry', version.ref = 'r' }",
        ),
    ]);
    download_jars(&project, |name, version| {
        format!(".gradle/caches/modules-2/files-2.1/com.acme/{name}/{version}/f00")
    });

    let trace = project.ask("java.lang.Error\n\tat com.acme.Backoff.next(Backoff.java:2)");
    assert!(trace["citations"][0]["path"].as_str().unwrap().contains("retry-2.0"), "{trace}");
    assert!(search_in(&project, "retry").contains("In com.acme:retry 2.0"));
    assert!(search_in(&project, "mock").contains("no dependency named"));
    assert!(project.ask("Starter").to_string().contains("mvn dependency:sources"));

    project.write("gradle.lockfile", "com.acme:retry:1.0=runtimeClasspath\nempty=\n");
    assert_defined(&project, "Backoff", "com.acme:retry@1.0", BACKOFF.0);
}

#[test]
fn an_android_archive_counts_as_downloaded() {
    let project = Project::new(&[("build.gradle", "implementation \"com.acme:retry:$v\"\n")]);
    let folder = ".gradle/caches/modules-2/files-2.1/com.acme/retry/2.0";
    let archive = jar(&[("classes.jar", jar(&[("com/acme/Backoff.class", "")]))]);
    write_at_home(&project, &format!("{folder}/f00/retry-release.aar"), archive);
    for name in ["retry", "com.acme.Backoff"] {
        let reason = search_in(&project, name);
        assert!(reason.contains("com.acme:retry@2.0 has no source jar"), "{reason}");
    }

    write_at_home(&project, &format!("{folder}/f01/retry-2.0-sources.jar"), jar(&[BACKOFF]));
    assert!(search_in(&project, "retry").contains("int KEY = 2"));
}

#[cfg(unix)]
#[test]
fn a_store_that_is_a_link_is_followed_unless_git_tracks_the_link() {
    let site = "../env/lib/python3/site-packages";
    for (link, target, package) in
        [(".venv", "../env", "six"), ("node_modules", "../main/node_modules", "ms")]
    {
        let project = Project::new(&[
            ("../env/pyvenv.cfg", ""),
            (&format!("{site}/six-1.0.dist-info/RECORD"), "six.py,,\n"),
            (&format!("{site}/six.py"), "KEY = 'linked'\n"),
            ("../main/node_modules/ms/package.json", "{}"),
            ("../main/node_modules/ms/index.js", "KEY = 'linked'\n"),
        ]);
        project.commit("Start");
        std::os::unix::fs::symlink(target, project.root.join(link)).unwrap();
        let found = search_in(&project, package);
        assert!(found.contains("KEY = 'linked'"), "{found}");

        project.commit("Track the link");
        let refused = search_in(&project, package);
        assert!(refused.contains(&format!("`{link}`, which is a link")), "{refused}");
    }
}

#[test]
fn a_jar_is_unpacked_within_its_folder_and_its_limit() {
    let project = Project::new(&[(
        "pom.xml",
        &pom("<dependencies><dependency>~a:1</dependency></dependencies>"),
    )]);
    let sources = in_maven_repository("a", "1") + "/a-1-sources.jar";
    let outside = project.home.join("escaped");
    let names =
        ["../../../../escaped", outside.to_str().unwrap(), ".env"].map(|it| (it, "KEY=marker"));
    write_at_home(&project, &sources, jar(&[&names[..], &[BACKOFF]].concat()));
    let found = search_in(&project, "a");
    assert!(found.contains("KEY = 2") && !found.contains("marker") && !outside.exists(), "{found}");

    // The directory's record of the file claims nearly 2 GB.
    let mut large = jar(&[BACKOFF]);
    let record = large.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    large[record + 27] = 0x7f;
    write_at_home(&project, &sources, large);
    assert!(search_in(&project, "a").contains("over the limit of 256 MB"));
    assert_eq!(project.home.join("cache/askbase/sources").read_dir().unwrap().count(), 1);
}
