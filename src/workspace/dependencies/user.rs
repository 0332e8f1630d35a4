//! The folders that the user's variables and home name, where package stores are.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

type Variables = dyn Fn(&str) -> Option<OsString> + Send + Sync;

pub struct UserFolders(pub Box<Variables>);

impl UserFolders {
    pub fn named_by(&self, variable: &str) -> Option<PathBuf> {
        (self.0)(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    /// The folders of a variable that holds a list, as `PATH` does.
    pub fn listed_by(&self, variable: &str) -> Vec<PathBuf> {
        self.named_by(variable).iter().flat_map(env::split_paths).collect()
    }

    /// Where this system's own custom puts settings.
    pub fn system_config(&self) -> Option<PathBuf> {
        match env::consts::OS {
            "windows" => self.named_by("APPDATA"),
            "macos" => self.in_home("Library/Application Support"),
            _ => self.named_by("XDG_CONFIG_HOME").or_else(|| self.in_home(".config")),
        }
    }

    pub fn in_home(&self, relative: &str) -> Option<PathBuf> {
        env::home_dir().map(|home| home.join(relative))
    }
}
