pub mod edit_file;
pub mod find_code;
pub mod git_history;
pub mod search;
pub mod search_web;
pub mod write_note;
