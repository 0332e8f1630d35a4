//! The kinds of definition that an outline tells apart.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Method,
    Class,
    Struct,
    Enum,
    /// An interface, trait or protocol.
    Interface,
    /// A block that adds to a type defined elsewhere: Rust's `impl`, Swift's `extension`.
    Impl,
    Module,
    /// An alias, or a named type of no other kind.
    Type,
    /// A constant or variable outside any type.
    Constant,
    /// A member that holds data: a field, a property, a class's constant or an enum's case.
    Field,
    Macro,
    /// A table or view in SQL.
    Table,
    /// A labelled block in HCL, such as a resource.
    Block,
    /// A key in YAML, TOML, JSON or HCL. Its name may hold dots, as that of `[tool.ruff]` does.
    Key,
    Heading,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Function => "function",
            Kind::Method => "method",
            Kind::Class => "class",
            Kind::Struct => "struct",
            Kind::Enum => "enum",
            Kind::Interface => "interface",
            Kind::Impl => "impl",
            Kind::Module => "module",
            Kind::Type => "type",
            Kind::Constant => "const",
            Kind::Field => "field",
            Kind::Macro => "macro",
            Kind::Table => "table",
            Kind::Block => "block",
            Kind::Key => "key",
            Kind::Heading => "heading",
        })
    }
}
