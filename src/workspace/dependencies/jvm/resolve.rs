//! Works out which version of each artifact the projects use, from the files on disk.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;

use super::gradle;
use super::pom::{ManagedVersions, Poms};
use super::repositories::{Artifact, Repositories};
use crate::workspace::dependencies::locked::is_plain;

/// Which version is used when two are asked for.
#[derive(PartialEq)]
enum Winner {
    /// Maven's rule.
    Nearest,
    /// Gradle's.
    Highest,
}

struct PomResolver<'a> {
    repositories: &'a Repositories,
    poms: Poms<'a>,
}

pub fn in_use(projects: &[PathBuf], repositories: &Repositories) -> BTreeSet<Artifact> {
    let mut resolver = PomResolver { repositories, poms: Poms::new(repositories) };
    let (mut in_use, mut own, mut declared) = (BTreeSet::new(), Vec::new(), Vec::new());

    for project in projects {
        if let Some(pom) = resolver.poms.of_project(project) {
            let managed = resolver.poms.managed_versions(&pom);
            let direct = pom.dependencies().map(|it| with_version(it, &managed)).collect();
            in_use.extend(resolver.closure(direct, &managed, Winner::Nearest));
            own.push(pom.artifact());
        }
        match gradle::locked(project) {
            Some(locked) => in_use.extend(locked),
            None => declared.extend(gradle::declared(project)),
        }
    }

    // A platform is declared like any artifact, and sets the versions that others leave out.
    let mut platforms = ManagedVersions::new();
    for artifact in declared.iter().filter(|it| repositories.binary(it).is_none()) {
        let pom = resolver.poms.of_artifact(artifact);
        platforms.extend(resolver.poms.managed_versions(&pom));
    }
    let declared = declared.into_iter().map(|it| with_version(it, &platforms)).collect();
    in_use.extend(resolver.closure(declared, &platforms, Winner::Highest));

    in_use.retain(|it| own.iter().all(|own| (&own.group, &own.name) != (&it.group, &it.name)));
    in_use
}

impl PomResolver<'_> {
    /// Some artifacts, and all that they need in turn.
    fn closure(
        &mut self,
        mut pending: VecDeque<Artifact>,
        managed: &ManagedVersions,
        winner: Winner,
    ) -> Vec<Artifact> {
        let mut chosen = BTreeMap::<(String, String), Vec<Artifact>>::new();
        while let Some(asked) = pending.pop_front() {
            let key = (asked.group.clone(), asked.name.clone());
            let is_beaten = |it: &Artifact| numbers(&it.version) < numbers(&asked.version);
            let wins = |earlier: &Vec<Artifact>| {
                winner == Winner::Highest && is_exact(&asked) && earlier.iter().all(is_beaten)
            };
            if !chosen.get(&key).is_none_or(wins) {
                continue;
            }

            let releases = self.releases(asked);
            for release in &releases {
                let pom = self.poms.of_artifact(release);
                let its_own = self.poms.managed_versions(&pom);
                pending.extend(pom.passed_on().map(|needed| {
                    let set = managed.get(&(needed.group.clone(), needed.name.clone()));
                    let version = set.unwrap_or(&needed.version).clone();
                    with_version(Artifact { version, ..needed }, &its_own)
                }));
            }
            chosen.insert(key, releases);
        }
        chosen.into_values().flatten().collect()
    }

    /// The release that is asked for. Where only a build can tell, each one that is downloaded.
    fn releases(&self, asked: Artifact) -> Vec<Artifact> {
        if is_exact(&asked) {
            return vec![asked];
        }
        let versions = self.repositories.versions(&asked).into_iter();
        versions.map(|version| Artifact { version, ..asked.clone() }).collect()
    }
}

fn with_version(mut artifact: Artifact, managed: &ManagedVersions) -> Artifact {
    if artifact.version.is_empty() {
        let key = (artifact.group.clone(), artifact.name.clone());
        artifact.version = managed.get(&key).cloned().unwrap_or_default();
    }
    artifact
}

fn is_exact(Artifact { version, .. }: &Artifact) -> bool {
    let is_newest = matches!(&**version, "LATEST" | "RELEASE") || version.starts_with("latest.");
    is_plain(version) && !is_newest && !version.ends_with('+')
}

fn numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}
