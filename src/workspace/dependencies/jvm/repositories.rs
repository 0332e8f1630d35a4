//! The files that Maven and Gradle have downloaded for the user.

use std::path::{Path, PathBuf};

use crate::workspace::dependencies::ecosystem::{
    matching, names_in, read_manifest, real, real_within,
};
use crate::workspace::dependencies::locked::is_plain;
use crate::workspace::dependencies::user::UserFolders;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Artifact {
    pub group: String,
    pub name: String,
    /// Until it is resolved, it may be empty, a range or a variable.
    pub version: String,
}

pub struct Repositories {
    maven: Option<PathBuf>,
    gradle: Option<PathBuf>,
}

impl Repositories {
    pub fn of(user: &UserFolders) -> Self {
        let configured = || {
            let home = real(&user.in_home("")?)?;
            let text = read_manifest(&real(&home.join(".m2"))?, "settings.xml")?;
            let settings = roxmltree::Document::parse(&text).ok()?;
            let path = settings.descendants().find(|it| it.has_tag_name("localRepository"))?;
            Some(PathBuf::from(path.text()?.trim().replace("${user.home}", home.to_str()?)))
        };
        let maven = configured().or_else(|| user.in_home(".m2/repository"));
        let gradle = user.named_by("GRADLE_USER_HOME").or_else(|| user.in_home(".gradle"));
        Self {
            maven: maven.as_deref().and_then(real),
            gradle: gradle.and_then(|home| real(&home.join("caches/modules-2/files-2.1"))),
        }
    }

    /// An artifact's file with this ending, such as `.pom`.
    pub fn file(&self, artifact: &Artifact, ending: &str) -> Option<PathBuf> {
        let Artifact { name, version, .. } = Some(artifact).filter(|it| is_plain(&it.version))?;
        let file = format!("{name}-{version}{ending}");

        self.folders(artifact).find_map(|folder| {
            // Gradle keeps each file in a folder that is named after its checksum.
            let mut places = [String::new()].into_iter().chain(names_in(&folder.join(version)));
            places.find_map(|it| real_within(&folder, Path::new(version).join(it).join(&file)))
        })
    }

    /// An artifact's jar, or else its Android archive, which Gradle may keep under any name.
    pub fn binary(&self, artifact: &Artifact) -> Option<PathBuf> {
        let version = Some(&artifact.version).filter(|it| is_plain(it))?;
        let android_archive = |folder: PathBuf| {
            let found = ["*.aar", "*/*.aar"].map(|it| matching(&folder.join(version).join(it)));
            found.iter().flatten().find_map(|file| real_within(&folder, file))
        };
        self.file(artifact, ".jar").or_else(|| self.folders(artifact).find_map(android_archive))
    }

    /// The versions of an artifact that have been downloaded.
    pub fn versions(&self, artifact: &Artifact) -> Vec<String> {
        let mut versions: Vec<_> = self.folders(artifact).flat_map(|it| names_in(&it)).collect();
        versions.retain(|version| {
            let release = Artifact { version: version.clone(), ..artifact.clone() };
            self.binary(&release).or_else(|| self.file(&release, "-sources.jar")).is_some()
        });
        versions
    }

    /// The folders that hold an artifact's versions.
    fn folders(&self, Artifact { group, name, .. }: &Artifact) -> impl Iterator<Item = PathBuf> {
        let groups = [(&self.maven, group.replace('.', "/")), (&self.gradle, group.clone())];
        let are_plain = is_plain(group) && is_plain(name);
        groups.into_iter().filter(move |_| are_plain).filter_map(move |(repository, group)| {
            real_within(repository.as_ref()?, format!("{group}/{name}"))
        })
    }
}
