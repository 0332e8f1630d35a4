//! The `sources` column: which file each part of a row's text came from.
//!
//! It is apart from the row's JSON, whose shapes are also sent to editors and printed by `--json`.
//!
//! Invariant: users' databases hold these shapes. Add fields with defaults; rename none.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Step, version_2};
use crate::answer::{Answer, Selections};
use crate::sourced::Block;

#[derive(Serialize, Deserialize)]
struct AnswerSources {
    blocks: Vec<Block>,
    selections: Selections,
}

pub fn of_step(step: &Step) -> String {
    let blocks: Vec<_> = step.texts().map(|text| text.blocks()).collect();
    serde_json::json!(blocks).to_string()
}

pub fn of_answer(answer: &Answer) -> String {
    let (blocks, selections) = (answer.blocks.clone(), answer.selections.clone());
    serde_json::json!(AnswerSources { blocks, selections }).to_string()
}

/// The rows of earlier versions have no such column.
pub fn restore_step(step: &mut Step, column: Option<&str>) -> Result<()> {
    match column.map(serde_json::from_str::<Vec<Vec<Block>>>).transpose()? {
        Some(blocks) => step.texts_mut().zip(blocks).for_each(|(text, its)| text.add_blocks(its)),
        None => version_2::find_sources_of_step(step),
    }
    Ok(())
}

pub fn restore_answer(answer: &mut Answer, column: Option<&str>) -> Result<()> {
    match column.map(serde_json::from_str::<AnswerSources>).transpose()? {
        Some(stored) => (answer.blocks, answer.selections) = (stored.blocks, stored.selections),
        None => version_2::find_sources_of_answer(answer),
    }
    Ok(())
}
