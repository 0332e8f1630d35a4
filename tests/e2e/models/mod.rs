//! The model protocols, against scripted servers, recordings and a real local model.

mod recordings;
mod streams;
mod turns;
