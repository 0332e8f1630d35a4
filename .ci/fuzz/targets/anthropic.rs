#![no_main]

mod stream;

libfuzzer_sys::fuzz_target!(|body: &[u8]| stream::check(stream::Protocol::Anthropic, body));
