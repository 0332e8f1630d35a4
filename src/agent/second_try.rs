//! The one further request that an answer gets if its citations fail, or if it rests on no code.

use anyhow::Result;

use super::blocking::blocking;
use super::run::Agent;
use crate::answer::{Citation, Event};
use crate::citation::Checked;
use crate::model::Message;
use crate::search::{Role, role};
use crate::sourced::{from_no_file, sourced};
use crate::tools::{Context, Page, find_code, pieces};

/// About two functions, which a small model on a CPU reads in a minute or two.
const MAX_CODE_BYTES: usize = 6000;

impl Agent<'_> {
    /// Tells the model what is wrong with its answer. False if nothing is, or it could not look again.
    pub async fn ask_again(&mut self, checked: &Checked) -> bool {
        if self.window.tools.is_empty() || self.run.meter.limit(self.turns).is_some() {
            return false;
        }

        let code = match self.has_guessed(checked) {
            true => self.best_code().await,
            false => None,
        };
        let (why, mut page) = match code {
            Some(page) => {
                ("Mending this answer, which was written without reading the code…", page)
            }
            None if checked.faults.is_empty() => return false,
            None => ("Mending citations that did not check out…", Page::new(usize::MAX)),
        };

        if !checked.faults.is_empty() {
            let faults = from_no_file(checked.faults.join("\n"));
            page.say(sourced!(
                "These citations failed the check:\n{}\nCorrect or drop them.",
                faults
            ));
        }
        let (text, shown) = page.into_parts();
        let text = sourced!("{}Give the whole answer again, without remarking on this.", text);

        self.emit(Event::Mending { why: why.into() });
        self.conversation.push(Message::user(text), shown);
        true
    }

    /// Whether the model answered from the list of leads: nothing backs its answer, and it was either
    /// shown no code, or made up places with no look at them.
    fn has_guessed(&self, checked: &Checked) -> bool {
        let Context { settings, staging, .. } = &self.run.context;
        let ledger = &self.conversation.ledger;
        let has_evidence = ledger.has_commits() || ledger.paths().any(|it| role(it) != Role::Other);
        let made_up_places = self.turns == 1 && !checked.faults.is_empty();

        settings.briefing
            && !checked.citations.iter().any(Citation::is_checked)
            && (!has_evidence || made_up_places)
            && staging.summaries().is_empty()
    }

    /// None if the question matches no code that the model lacks, as a greeting does not.
    async fn best_code(&self) -> Option<Page> {
        let question = self.question.text.clone();
        let context = self.context(self.window.result_bytes(1).min(MAX_CODE_BYTES));
        let work = move |context: &Context, _: &_| -> Result<_> {
            let ranking = context.index.rank(&context.view, &[&question], &context.cancel)?;
            let code = find_code::best_code(&ranking, context.max_bytes, context);

            let mut page = Page::new(2 * context.max_bytes);
            page.say("You answered without reading the code. Rest your answer on these lines:");
            pieces::print(&mut page, &code);
            Ok((!ranking.weak && !code.is_empty()).then_some(page))
        };
        blocking(&context, &self.run.events, work).await.ok()?
    }
}
