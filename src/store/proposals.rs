//! The proposals of a thread. Only their owner, [`crate::proposal::Proposals`], comes here.

use anyhow::Result;
use rusqlite::params;

use super::{Store, rows};
use crate::proposal::{Proposal, ProposalStorage};

/// A row that was stored before revisions were counted is at its first. Its path and roots stay as
/// they were first written, since today's workspace may name the file differently.
const INSERT_OR_REVISE: &str = "
    INSERT INTO proposals (thread, id, json, roots) VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET json = json_set(excluded.json, '$.path', json ->> 'path')
    WHERE coalesce(json ->> 'revision', 1) + 1 = excluded.json ->> 'revision'";

/// Rolls the transaction back.
#[derive(Debug, thiserror::Error)]
#[error("the proposal has changed since it was read")]
struct OutOfDate;

impl ProposalStorage for Store {
    fn load(&self, thread: &str) -> Result<Vec<Proposal>> {
        self.in_thread(thread, |db, layout| {
            let sql = "SELECT json, roots FROM proposals WHERE thread = ? ORDER BY rowid";
            rows(db, sql, thread, |proposal: &mut Proposal, roots, _| {
                let located = layout.locate(roots, &proposal.path);
                (proposal.path, proposal.other_work_tree) = (located.path, located.other_work_tree);
                Ok(())
            })
        })
    }

    fn update(&self, thread: &str, proposals: &[Proposal]) -> Result<bool> {
        let updated = self.in_thread(thread, |db, layout| {
            for proposal in proposals {
                let json = serde_json::to_string(proposal)?;
                let row = params![thread, proposal.id, json, layout.to_json()];
                if db.prepare_cached(INSERT_OR_REVISE)?.execute(row)? == 0 {
                    return Err(OutOfDate.into());
                }
            }
            Ok(true)
        });
        updated.or_else(|error| if error.is::<OutOfDate>() { Ok(false) } else { Err(error) })
    }
}
