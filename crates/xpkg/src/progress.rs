//! How long transfers report to whoever shows them.

use std::io::{self, Read};

/// Starts a step of so many bytes, if that is known.
pub type Progress<'a> = &'a dyn Fn(&str, Option<u64>) -> Advance;

/// Takes the bytes done since its last call. The step ends when it is dropped.
pub type Advance = Box<dyn Fn(u64)>;

pub struct Counted<'a, R>(pub R, pub &'a Advance);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1(*count as u64))
    }
}
