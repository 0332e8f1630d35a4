//! Gathers the JSON Schema of the protocol from the types that the server itself reads and writes.

use anyhow::Result;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// The argument of a command that takes none.
#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

/// A field with a default may be left out of what is read, and never is of what is written.
pub struct Shapes {
    read: SchemaGenerator,
    written: SchemaGenerator,
    messages: Map<String, Value>,
}

impl Shapes {
    pub fn new() -> Self {
        Self {
            read: SchemaSettings::draft07().for_deserialize().into_generator(),
            written: SchemaSettings::draft07().for_serialize().into_generator(),
            messages: Map::new(),
        }
    }

    pub fn command<Server, Argument: JsonSchema, Reply: JsonSchema>(
        &mut self,
        name: &str,
        _handler: impl AsyncFn(&Server, Argument) -> Result<Reply>,
    ) {
        let argument = self.read.subschema_for::<Argument>();
        let result = self.written.subschema_for::<Reply>();
        self.add(name, json!({"argument": argument, "result": result}));
    }

    /// A request of the server's.
    pub fn request<Params: JsonSchema, Reply: JsonSchema>(&mut self, method: &str) {
        let params = self.written.subschema_for::<Params>();
        let result = self.read.subschema_for::<Reply>();
        self.add(method, json!({"params": params, "result": result}));
    }

    pub fn notification<Params: JsonSchema>(&mut self, method: &str) {
        let params = self.written.subschema_for::<Params>();
        self.add(method, json!({"params": params}));
    }

    pub fn into_schema(mut self) -> Value {
        let mut definitions = self.read.take_definitions(true);
        definitions.extend(self.written.take_definitions(true));
        definitions.sort_keys();

        let mut schema = object(self.messages.into());
        schema["$schema"] = json!(self.read.settings().meta_schema);
        schema["title"] = "Protocol".into();
        schema["definitions"] = definitions.into();
        schema
    }

    fn add(&mut self, name: &str, parts: Value) {
        self.messages.insert(name.into(), object(parts));
    }
}

fn object(properties: Value) -> Value {
    let names: Vec<_> = properties.as_object().into_iter().flat_map(Map::keys).collect();
    json!({"type": "object", "properties": properties, "required": names})
}

/// LSP's own types have no schema, so these stand in for them.
#[expect(dead_code, reason = "only their schemas are used")]
pub mod standard {
    use schemars::JsonSchema;

    #[derive(JsonSchema)]
    pub struct Position {
        line: u32,
        character: u32,
    }

    #[derive(JsonSchema)]
    pub struct Range {
        start: Position,
        end: Position,
    }

    #[derive(JsonSchema)]
    pub struct Location {
        uri: String,
        range: Range,
    }
}
