pub mod doctor;
pub mod find;
pub mod notes;
pub mod review;
pub mod search;
