//! Tries each part of askbase with the settings in force, and says what to do about each problem.

use anyhow::Result;
use serde::Serialize;

use super::Service;
use crate::clones::root_name;
use crate::config::{config_file, data_dir};
use crate::model::{Endpoint, Probe, Route, probe};
use crate::text::counted;
use crate::workspace::open_repository;

/// Below this a briefing is a few lines, and most tools are withheld.
const COMFORTABLE_WINDOW: u32 = 8_000;

#[derive(Serialize)]
pub struct Finding {
    pub level: Level,
    pub topic: &'static str,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Ok,
    Warning,
    Problem,
}

/// Takes each finding as soon as it is made, since a model may need minutes to answer.
type OnFinding<'a> = &'a mut dyn FnMut(Level, &'static str, String);

impl Service {
    /// `why_no_root` explains a service that was opened on no folder.
    pub async fn diagnose(&self, why_no_root: Option<String>, mut on_finding: impl FnMut(Finding)) {
        let report: OnFinding<'_> =
            &mut |level, topic, text| on_finding(Finding { level, topic, text });

        self.diagnose_settings(report);
        match why_no_root {
            Some(why) => report(Level::Warning, "workspace", why),
            None => self.diagnose_workspace(report),
        }

        let folder = self.latest_thread().and_then(|_| data_dir());
        report_result(report, "threads", folder.map(|it| format!("kept in {}", it.display())));

        if let Err(error) = self.diagnose_model(report).await {
            report_result(report, "model", Err(error));
        }
    }

    /// Tries the model, if there is one, with a request that holds nothing from the workspace.
    pub async fn probe(&self) -> Result<Option<Probe>> {
        let Some(model) = self.model()? else { return Ok(None) };
        probe(&*model, self.settings.time_limit_s).await.map(Some)
    }

    fn diagnose_settings(&self, report: OnFinding<'_>) {
        let file = config_file().map(|file| {
            let remark = if file.exists() { "" } else { " (not there, and not needed)" };
            format!("{}{remark}", file.display())
        });
        report_result(report, "settings", file);

        for warning in &self.settings.warnings {
            report(Level::Warning, "settings", warning.clone());
        }
        if self.settings.web && self.settings.searxng_url.is_none() {
            let text =
                "DuckDuckGo knows only encyclopedia topics: set searxng_url for real web search";
            report(Level::Warning, "web", text.into());
        }
    }

    fn diagnose_workspace(&self, report: OnFinding<'_>) {
        let view = self.workspace.view();
        let listing = match view.listing() {
            Ok(listing) => listing,
            Err(error) => return report_result(report, "workspace", Err(error)),
        };

        for root in view.roots() {
            let count = listing.under(&root.prefix).len();
            let text = format!("{} in {}", counted(count, "file"), root_name(&root.path));
            match count {
                0 => report(Level::Warning, "workspace", text + ": check --root, or set include"),
                _ => report(Level::Ok, "workspace", text),
            }
            if let Some(Err(error)) = view.repository_of(&root.path).map(open_repository) {
                report_result(report, "history", Err(error));
            }
        }
        report(Level::Ok, "skipped", listing.skipped.to_string());
        report_result(report, "index", self.index.summary(&view));
    }

    async fn diagnose_model(&self, report: OnFinding<'_>) -> Result<()> {
        if let Route::Copilot { program, id } = Route::of(&self.settings)? {
            report(Level::Ok, "server", format!("using the Copilot CLI at {}", program.display()));
            return self.diagnose_replies(id, report).await;
        }

        let Some(endpoint) = Endpoint::of(&self.settings)? else {
            let text = "none, so answers are local: set ASKBASE_MODEL to use one";
            report(Level::Ok, "model", text.into());
            return Ok(());
        };
        let key = endpoint.credentials.key_source();
        let key = key.map_or("no key".into(), |source| format!("the key in {source}"));
        report(Level::Ok, "server", format!("using {}, with {key}", endpoint.address()));
        self.diagnose_replies(&endpoint.id, report).await
    }

    async fn diagnose_replies(&self, id: &str, report: OnFinding<'_>) -> Result<()> {
        let Some(Probe { profile, called_tool, time }) = self.probe().await? else { return Ok(()) };
        report(Level::Ok, "model", format!("{id} answered in {time:.1?}"));

        let tools = match (profile.calls_tools, called_tool) {
            (_, true) => "it calls tools",
            (true, false) => "it did not call a tool when told to: try a larger model",
            (false, _) => {
                "it takes no tools, so it answers from the briefing alone: name a model that does, \
                 or turn them on in the server"
            }
        };
        report(if called_tool { Level::Ok } else { Level::Warning }, "tools", tools.into());

        let window = format!("{} tokens", profile.context_tokens);
        let remedy = ", which shows little code: raise it in the server or with context_tokens";
        match profile.context_tokens {
            ..COMFORTABLE_WINDOW => report(Level::Warning, "window", window + remedy),
            _ => report(Level::Ok, "window", window),
        }
        Ok(())
    }
}

fn report_result(report: OnFinding<'_>, topic: &'static str, result: Result<String>) {
    match result {
        Ok(text) => report(Level::Ok, topic, text),
        Err(error) => report(Level::Problem, topic, format!("{error:#}")),
    }
}
