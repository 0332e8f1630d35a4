//! Listing, showing, applying and declining a thread's proposals.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use super::common::{Common, say_json};
use super::review::{list, show};
use crate::proposal::Proposal;
use crate::service::Service;
use crate::service::review::Review;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List a thread's proposals and what became of them
    List {
        /// The thread's id
        thread: String,
    },
    /// Print the diffs, as they would apply now
    Show(Chosen),
    /// Write proposals to disk, all or none
    Apply(Chosen),
    /// Decline proposals
    Reject {
        #[command(flatten)]
        chosen: Chosen,
        /// Say why, and have the agent try again
        #[arg(long, value_name = "TEXT")]
        comment: Option<String>,
    },
}

#[derive(clap::Args)]
struct Chosen {
    /// The thread's id
    thread: String,
    /// Proposals, such as p1 [default: all that await review]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
}

impl Chosen {
    fn ids(&self, service: &Service) -> Result<Vec<String>> {
        if !self.ids.is_empty() {
            return Ok(self.ids.clone());
        }
        let pending: Vec<_> =
            service.proposals(&self.thread)?.into_iter().filter(Proposal::is_pending).collect();
        ensure!(!pending.is_empty(), "no proposal of thread {} awaits review", self.thread);
        Ok(pending.into_iter().map(|proposal| proposal.id).collect())
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (service, json) = (args.common.service()?, args.common.json);
    match args.action {
        Action::List { thread } => list(&service.proposals(&thread)?, json)?,
        Action::Show(chosen) => {
            let reviews =
                chosen.ids(&service)?.into_iter().map(|id| service.review(&chosen.thread, &id));
            let reviews = reviews.collect::<Result<Vec<_>>>()?;
            let row = |it: &Review| json!({ "id": it.id, "path": it.path, "diff": it.diff, "conflict": it.conflict });
            match json {
                true => {
                    say_json(&json!({ "proposals": reviews.iter().map(row).collect::<Vec<_>>() }))?
                }
                false => reviews.iter().try_for_each(show)?,
            }
        }
        Action::Apply(chosen) => {
            list(&service.apply(&chosen.thread, &chosen.ids(&service)?)?, json)?
        }
        Action::Reject { chosen, comment } => {
            let ids = chosen.ids(&service)?;
            let mut again = None;
            for id in &ids {
                again = service.reject(&chosen.thread, id, comment.as_deref())?;
            }
            if let Some(question) = again {
                return super::ask::go_on(&service, question, args.common);
            }
            let mut declined = service.proposals(&chosen.thread)?;
            declined.retain(|proposal| ids.contains(&proposal.id));
            list(&declined, json)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
