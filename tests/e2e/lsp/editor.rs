//! A stand-in for an editor: it holds buffers and applies edits, with arithmetic of its own.

use std::collections::HashMap;
use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::client::{Client, Failure, range, uri};
use crate::support::project::Project;

pub struct Editor {
    client: Client,
    root: PathBuf,
    /// Each buffer's text and version.
    buffers: HashMap<PathBuf, (String, i64)>,
}

impl Editor {
    pub fn start(project: &Project, mut profile: Value) -> Self {
        profile["rootUri"] = uri(&project.root).into();
        let client = Client::start(project.command(&["lsp"]), profile);
        Self { client, root: project.root.clone(), buffers: HashMap::new() }
    }

    /// A path is relative to the root, or absolute.
    pub fn uri(&self, path: &str) -> String {
        uri(&self.root.join(path))
    }

    pub fn edit(&mut self, path: &str) {
        self.edit_as(path, &fs::read_to_string(self.root.join(path)).unwrap_or_default());
    }

    pub fn edit_as(&mut self, path: &str, text: &str) {
        self.buffers.insert(self.root.join(path), (text.to_owned(), 0));
        self.client.open(&uri(&self.root.join(path)), text);
    }

    pub fn text(&self, path: &str) -> &str {
        &self.buffers[&self.root.join(path)].0
    }

    /// Replaces the first `old` in a buffer. An empty one is at its start.
    pub fn replace(&mut self, path: &str, old: &str, new: &str) {
        let start = self.text(path).find(old).expect("the buffer holds the text");
        let range = range(self.position(path, start), self.position(path, start + old.len()));
        self.splice(path, &range, new);
    }

    pub fn save(&mut self, path: &str) {
        fs::write(self.root.join(path), self.text(path)).unwrap();
        let params = json!({"textDocument": {"uri": self.uri(path)}});
        self.notify("textDocument/didSave", params);
    }

    /// Where a buffer first holds some text.
    pub fn find(&self, path: &str, text: &str) -> (u32, u32) {
        self.position(path, self.text(path).find(text).expect("the buffer holds the text"))
    }

    pub fn at(&mut self, method: &str, path: &str, text: &str) -> Value {
        let (uri, (line, character)) = (self.uri(path), self.find(path, text));
        self.client.at(method, &uri, line, character)
    }

    /// The text of the hover on the first place that holds some text, or null.
    pub fn hover(&mut self, path: &str, text: &str) -> Value {
        self.at("textDocument/hover", path, text)["contents"]["value"].clone()
    }

    /// Hover has no notification, so what follows a pause in typing is polled for.
    #[track_caller]
    pub fn hover_until(&mut self, path: &str, text: &str, wanted: &str) -> Value {
        let start = Instant::now();
        loop {
            let hover = self.hover(path, text);
            if hover.as_str().is_some_and(|hover| hover.contains(wanted)) {
                return hover;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "wanted {wanted:?} in {hover:#}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// The code actions with the cursor on some text. `trigger` is 1 if invoked, 2 if automatic.
    pub fn actions(&mut self, path: &str, text: &str, trigger: u8) -> Vec<Value> {
        let cursor = self.find(path, text);
        let params = json!({
            "textDocument": {"uri": self.uri(path)},
            "range": range(cursor, cursor),
            "context": {"diagnostics": [], "triggerKind": trigger},
        });
        let actions = self.request("textDocument/codeAction", params).unwrap();
        actions.as_array().cloned().unwrap_or_default()
    }

    pub fn titles(&mut self, path: &str, text: &str, trigger: u8) -> Vec<String> {
        let title = |action: &Value| action["title"].as_str().unwrap().replace("askbase: ", "");
        self.actions(path, text, trigger).iter().map(title).collect()
    }

    /// Runs the code action whose title holds `title`.
    #[track_caller]
    pub fn pick(&mut self, path: &str, text: &str, title: &str) {
        let actions = self.actions(path, text, 1);
        let action =
            actions.iter().find(|action| action["title"].as_str().unwrap().contains(title));
        let action = action.unwrap_or_else(|| panic!("no {title:?} in {actions:#?}"));
        assert!(action["edit"].is_null());
        self.request("workspace/executeCommand", action["command"].clone()).unwrap();
    }

    /// Asks about the line that holds some text.
    #[track_caller]
    pub fn ask_about(&mut self, path: &str, text: &str, question: &str) -> Value {
        let (uri, cursor) = (self.uri(path), self.find(path, text));
        self.command(
            "askbase.ask",
            json!({"question": question, "uri": uri, "range": range(cursor, cursor)}),
        )
        .unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, question: &str) -> Value {
        self.command("askbase.ask", json!({"question": question})).unwrap()
    }

    /// Opens the next document that the server shows, and returns its absolute path.
    #[track_caller]
    pub fn shown(&mut self) -> String {
        let path = path_of(&self.next("window/showDocument")["uri"]);
        if !self.buffers.contains_key(&PathBuf::from(&path)) {
            self.edit(&path);
        }
        path
    }

    /// The next event of a type.
    #[track_caller]
    pub fn event(&mut self, kind: &str) -> Value {
        self.take(|message| message["params"]["event"]["type"] == kind)["params"]["event"].take()
    }

    /// Runs `askbase.apply`, and applies the edit if one comes.
    pub fn apply(&mut self, argument: Value) -> Result<(Value, Value), Failure> {
        let id = self.send_command("askbase.apply", argument);
        let is_reply = |message: &Value| message["id"] == id && message["method"].is_null();
        let first =
            self.take(|message| is_reply(message) || message["method"] == "workspace/applyEdit");
        let refused = is_reply(&first);
        self.inbox.push_front(first);
        let edit = if refused { Value::Null } else { self.accept_edit() };
        Ok((self.response(id)?, edit))
    }

    /// Applies the next `workspace/applyEdit` as strictly as any editor, and returns the edit.
    #[track_caller]
    pub fn accept_edit(&mut self) -> Value {
        let request = self.take(|message| message["method"] == "workspace/applyEdit");
        let edit = request["params"]["edit"].clone();
        let plain = edit["changes"].as_object().into_iter().flatten();
        let plain = plain.map(|(uri, edits)| json!({"textDocument": {"uri": uri}, "edits": edits}));
        for change in edit["documentChanges"].as_array().into_iter().flatten().cloned().chain(plain)
        {
            if change["kind"] == "create" {
                assert_eq!(change["options"]["ignoreIfExists"], true);
                fs::File::create_new(path_of(&change["uri"]))
                    .expect("a free path in an existing folder");
                continue;
            }
            let path = path_of(&change["textDocument"]["uri"]);
            let version = self.buffers.get(&PathBuf::from(&path)).map(|(_, version)| *version);
            if let Some(stamp) = change["textDocument"].get("version") {
                assert_eq!(stamp.as_i64(), version);
            }
            if version.is_none() {
                self.edit(&path);
            }
            for edit in change["edits"].as_array().unwrap().iter().rev() {
                self.splice(&path, &edit["range"], edit["newText"].as_str().unwrap());
            }
        }
        self.reply(&request, json!({"applied": true}));
        edit
    }

    fn splice(&mut self, path: &str, range: &Value, new: &str) {
        let (start, end) = (self.offset(path, &range["start"]), self.offset(path, &range["end"]));
        assert!(start <= end, "a range that ends before it starts");
        let file = self.root.join(path);
        let (text, version) = self.buffers.get_mut(&file).unwrap();
        text.replace_range(start..end, new);
        *version += 1;
        self.client.change(&uri(&file), *version, range.clone(), new);
    }

    fn position(&self, path: &str, offset: usize) -> (u32, u32) {
        let before = &self.text(path)[..offset];
        let line = before.rsplit('\n').next().unwrap();
        let column = match self.initialized["capabilities"]["positionEncoding"].as_str() {
            Some("utf-8") => line.len(),
            Some("utf-32") => line.chars().count(),
            _ => line.encode_utf16().count(),
        };
        (before.matches('\n').count() as u32, column as u32)
    }

    fn offset(&self, path: &str, position: &Value) -> usize {
        let text = self.text(path);
        let is_it =
            |&offset: &usize| range(self.position(path, offset), (0, 0))["start"] == *position;
        let mut offsets = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
        offsets.find(is_it).unwrap_or_else(|| panic!("{position} is not in {text:?}"))
    }
}

pub fn path_of(uri: &Value) -> String {
    let url = url::Url::parse(uri.as_str().unwrap()).unwrap();
    url.to_file_path().unwrap().to_str().unwrap().to_owned()
}

impl Deref for Editor {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Editor {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}
