//! Gzip on every core. The bytes do not depend on how many there are.
//!
//! Blocks are deflated on their own and each ends on a byte, so together they are one plain stream.

use std::io::{self, Write};

use flate2::{Compression, Crc, write::DeflateEncoder};
use rayon::prelude::*;

const BLOCK_BYTES: usize = 1 << 20;
const BATCH_BYTES: usize = 16 * BLOCK_BYTES;
/// Deflate, with no name, no time and no operating system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];

pub struct Gzip<W> {
    out: W,
    level: Compression,
    batch: Vec<u8>,
    crc: Crc,
}

impl<W: Write> Gzip<W> {
    pub fn new(mut out: W, level: Compression) -> io::Result<Self> {
        out.write_all(&HEADER)?;
        Ok(Self { out, level, batch: Vec::new(), crc: Crc::new() })
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.compress_batch()?;
        self.out.write_all(&EMPTY_LAST_BLOCK)?;
        self.out.write_all(&self.crc.sum().to_le_bytes())?;
        self.out.write_all(&self.crc.amount().to_le_bytes())?;
        Ok(self.out)
    }

    fn compress_batch(&mut self) -> io::Result<()> {
        let level = self.level;
        let deflate = |block: &[u8]| {
            let mut encoder = DeflateEncoder::new(Vec::new(), level);
            encoder.write_all(block)?;
            encoder.flush_finish()
        };
        let blocks: io::Result<Vec<_>> = self.batch.par_chunks(BLOCK_BYTES).map(deflate).collect();
        self.crc.update(&self.batch);
        self.batch.clear();
        blocks?.iter().try_for_each(|block| self.out.write_all(block))
    }
}

impl<W: Write> Write for Gzip<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(BATCH_BYTES - self.batch.len());
        self.batch.extend_from_slice(&bytes[..count]);
        if self.batch.len() == BATCH_BYTES {
            self.compress_batch()?;
        }
        Ok(count)
    }

    /// Does nothing, since ending a block early would change the bytes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn any_length_reads_back_as_one_stream_however_it_was_written() {
        let mut noise = vec![0; 50_000];
        fastrand::Rng::with_seed(1).fill(&mut noise);
        let data = noise.repeat(350);
        for length in [0, 1, BLOCK_BYTES, BATCH_BYTES, BATCH_BYTES + 70_000] {
            let in_pieces = |size: usize| {
                let mut gzip = Gzip::new(Vec::new(), Compression::fast()).unwrap();
                data[..length].chunks(size).for_each(|piece| gzip.write_all(piece).unwrap());
                gzip.finish().unwrap()
            };
            let (packed, mut unpacked) = (in_pieces(usize::MAX), Vec::new());
            flate2::read::GzDecoder::new(&*packed).read_to_end(&mut unpacked).unwrap();
            assert!(unpacked == data[..length], "{length} bytes");
            assert!(packed == in_pieces(7001), "{length} bytes");
        }
    }
}
