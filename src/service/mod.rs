pub mod display;
pub mod notes;
pub mod review;
