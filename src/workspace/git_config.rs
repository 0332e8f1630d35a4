//! Git's configuration for one repository, put together as git does it (`man git-config`).
//!
//! libgit2 parses each file. It cannot put them together for us: it follows `includeIf` only in a
//! repository that it can open, and never for `hasconfig:`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use globset::GlobBuilder;

use super::normal_path::normal_path;
use super::paths::with_slashes;

/// Git's own limit, which ends a circle of includes.
const MAX_INCLUDE_DEPTH: usize = 10;

/// Keys and values, weakest first. A key's section and last part are in lower case.
type Entries = Vec<(String, String)>;

#[derive(Default)]
pub struct GitConfig(Entries);

impl GitConfig {
    pub fn load(git_dir: &Path, common_dir: &Path) -> Result<Self> {
        let read = |remote_urls| -> Result<Self> {
            let mut reader = ConfigReader { git_dir, remote_urls, config: Self::default() };
            for file in user_files().iter().chain([&common_dir.join("config")]) {
                reader.add_file(file, 0)?;
            }
            if reader.config.is_on("extensions.worktreeconfig") {
                reader.add_file(&git_dir.join("config.worktree"), 0)?;
            }
            reader.add(environment_entries(), Path::new(""), 0)?;
            Ok(reader.config)
        };

        // A condition on remotes counts those that are declared after it too.
        let config = read(Vec::new())?;
        if !config.0.iter().any(|(key, _)| key.starts_with("includeif.hasconfig:")) {
            return Ok(config);
        }
        read(config.values("remote", "url").map(str::to_owned).collect())
    }

    /// A single file in git's format, such as `.gitmodules`, without its includes.
    pub fn of_file(file: &Path) -> Result<Self> {
        file_entries(file).map(Self)
    }

    /// The strongest value of a key, which must be given in lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// All the values of such a key, weakest first.
    pub fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(is_true)
    }

    /// The values of `section.*.name`.
    pub fn values(&self, section: &str, name: &str) -> impl Iterator<Item = &str> {
        self.subsections(section, name).map(|(_, value)| value)
    }

    /// The same, each after what stands for the `*`.
    pub fn subsections(&self, section: &str, name: &str) -> impl Iterator<Item = (&str, &str)> {
        let (start, end) = (format!("{section}."), format!(".{name}"));
        self.0.iter().filter_map(move |(key, value)| {
            Some((key.strip_prefix(&start)?.strip_suffix(&end)?, value.as_str()))
        })
    }

    /// The user's own ignore file. A relative path starts at the top of the work tree.
    pub fn excludes_file(&self) -> Option<PathBuf> {
        self.get("core.excludesfile").map(expand_home).or_else(|| xdg_file("ignore"))
    }
}

struct ConfigReader<'a> {
    git_dir: &'a Path,
    remote_urls: Vec<String>,
    config: GitConfig,
}

impl ConfigReader<'_> {
    fn add_file(&mut self, file: &Path, depth: usize) -> Result<()> {
        ensure!(depth <= MAX_INCLUDE_DEPTH, "{} is included in a circle", file.display());
        self.add(file_entries(file)?, file, depth)
    }

    fn add(&mut self, entries: Entries, file: &Path, depth: usize) -> Result<()> {
        for (key, value) in entries {
            let condition = key.strip_prefix("includeif.").and_then(|it| it.strip_suffix(".path"));
            if key == "include.path" || condition.is_some_and(|it| self.holds(it, file)) {
                let folder = file.parent().unwrap_or(file);
                self.add_file(&folder.join(expand_home(&value)), depth + 1)?;
            }
            self.config.0.push((key, value));
        }
        Ok(())
    }

    /// Whether the condition of an `includeIf` in `file` holds.
    fn holds(&self, condition: &str, file: &Path) -> bool {
        let with_contents = |pattern: &str| match pattern.ends_with('/') {
            true => format!("{pattern}**"),
            false => pattern.to_owned(),
        };
        match condition.split_once(':') {
            Some((kind @ ("gitdir" | "gitdir/i"), pattern)) => {
                let pattern = git_dir_pattern(&with_contents(pattern), file);
                self.git_dir_names().any(|name| matches(&pattern, &name, kind == "gitdir/i"))
            }
            Some(("onbranch", pattern)) => {
                let head = fs::read_to_string(self.git_dir.join("HEAD")).unwrap_or_default();
                let branch = head.trim().strip_prefix("ref: refs/heads/");
                branch.is_some_and(|branch| matches(&with_contents(pattern), branch, false))
            }
            Some(("hasconfig", rest)) => {
                rest.strip_prefix("remote.*.url:").is_some_and(|pattern| {
                    self.remote_urls.iter().any(|url| matches(pattern, url, false))
                })
            }
            _ => false,
        }
    }

    /// The git directory's real path, and its path through any link that the shell came by.
    fn git_dir_names(&self) -> impl Iterator<Item = String> {
        let shell_folder = PathBuf::from(env::var_os("PWD").unwrap_or_default());
        let real = normal_path(self.git_dir).ok();
        let mut spellings = shell_folder.ancestors().map(|folder| folder.join(".git"));
        let linked = spellings.find(|path| normal_path(path).ok() == real);
        real.into_iter().chain(linked).map(|path| with_slashes(&path))
    }
}

fn git_dir_pattern(pattern: &str, file: &Path) -> String {
    let below = |folder: &Path, rest: &str| {
        let real = normal_path(folder).unwrap_or_else(|_| folder.to_owned());
        format!("{}/{rest}", globset::escape(&with_slashes(&real)))
    };
    match pattern.split_once('/') {
        Some(("~", rest)) => below(&expand_home("~/"), rest),
        Some((".", rest)) => {
            let real = normal_path(file).unwrap_or_default();
            below(real.parent().unwrap_or(file), rest)
        }
        _ if Path::new(pattern).has_root() => pattern.to_owned(),
        _ => format!("**/{pattern}"),
    }
}

fn matches(pattern: &str, text: &str, ignores_case: bool) -> bool {
    let glob =
        GlobBuilder::new(pattern).literal_separator(true).case_insensitive(ignores_case).build();
    glob.is_ok_and(|glob| glob.compile_matcher().is_match(text))
}

/// The system's file and the user's, weakest first.
fn user_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if !env::var("GIT_CONFIG_NOSYSTEM").is_ok_and(|value| is_true(&value)) {
        let named = env::var_os("GIT_CONFIG_SYSTEM").map(PathBuf::from);
        files.extend(named.or_else(|| git2::Config::find_system().ok()));
    }
    match env::var_os("GIT_CONFIG_GLOBAL") {
        Some(named) => files.push(named.into()),
        None => files.extend(xdg_file("config").into_iter().chain([expand_home("~/.gitconfig")])),
    }
    files
}

fn file_entries(file: &Path) -> Result<Entries> {
    let mut entries = Vec::new();
    if !file.is_file() {
        return Ok(entries);
    }

    let listed = git2::Config::open(file).and_then(|config| {
        config.entries(None)?.for_each(|entry| {
            // A key with no value is a switch that is on.
            let value = if entry.has_value() { entry.value_bytes() } else { b"true" };
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            if entry.include_depth() == 0 {
                entries.push((text(entry.name_bytes()), text(value)));
            }
        })
    });
    listed.with_context(|| format!("cannot read {}", file.display()))?;
    Ok(entries)
}

fn environment_entries() -> Entries {
    let count = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
    let entry = |number: usize| {
        let key = env::var(format!("GIT_CONFIG_KEY_{number}")).ok()?;
        Some((key.to_lowercase(), env::var(format!("GIT_CONFIG_VALUE_{number}")).ok()?))
    };
    (0..count.unwrap_or(0)).map_while(entry).collect()
}

fn is_true(value: &str) -> bool {
    git2::Config::parse_bool(value) == Ok(true)
}

fn xdg_file(name: &str) -> Option<PathBuf> {
    let named = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
    let folder = named.map(PathBuf::from).or_else(|| Some(home()?.join(".config")))?;
    Some(folder.join("git").join(name))
}

fn expand_home(path: &str) -> PathBuf {
    let in_home = path.strip_prefix("~/").and_then(|rest| Some(home()?.join(rest)));
    in_home.unwrap_or_else(|| path.into())
}

/// Git prefers `HOME` on Windows too.
fn home() -> Option<PathBuf> {
    env::var_os("HOME").map(PathBuf::from).or_else(|| etcetera::home_dir().ok())
}
