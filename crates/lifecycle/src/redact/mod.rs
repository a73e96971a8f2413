//! Keeps secret values out of text that a plugin or a cloud wrote, and out of digests that people see.
//!
//! Encoders differ in which characters they escape, so the text is unescaped and then searched.
//! Base64 shows no start to decode from, so there it is the secret that is encoded.

use std::{
    collections::{BTreeSet, HashMap},
    fmt,
    ops::{Deref, Range},
};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use jetbridge_value::ValueError;
use serde_json::Value as Json;
use sha2::Sha256;

pub const MASK: &str = "(sensitive)";
/// Masking anything shorter would garble a message and, by the gaps, give the value away.
const SHORTEST: usize = 3;
/// A longer secret is sought piece by piece, which bounds the work for each byte of the text.
const PIECE: usize = 32;
/// A longer text is cut. Twice as much is searched, to find a secret that lies across the cut.
const LONGEST_SHOWN: usize = 8 << 10;
/// How deep escapes may lie within escapes, and JSON within a secret's JSON.
const LAYERS: usize = 3;

/// The secret values that a pass has met.
pub type Mask = BTreeSet<String>;

/// A sentence of ours, which may quote a plugin or a server. Masking our own words would give away
/// a password that is one of them.
#[derive(Clone)]
pub struct Sentence {
    text: String,
    quoted: Range<usize>,
}

impl Sentence {
    pub fn quoting(before: &str, quoted: &str, after: &str) -> Self {
        let text = [before, quoted, after].concat();
        Self { text, quoted: before.len()..before.len() + quoted.len() }
    }

    pub fn masked<'a>(&self, secrets: impl Iterator<Item = &'a String>) -> String {
        let mut text = self.text.clone();
        text.replace_range(self.quoted.clone(), &redact(&self.text[self.quoted.clone()], secrets));
        text
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self { text, quoted: 0..0 }
    }
}

impl From<&str> for Sentence {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Sentence {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Without the key, nobody can test a guess against the digest.
pub fn keyed_digest(key: &[u8], parts: &[&[u8]]) -> Result<String, ValueError> {
    let mut mac = Hmac::<Sha256>::new_from_slice(key)
        .map_err(|_| ValueError::new("the digest key is unusable"))?;
    for part in parts {
        mac.update(&(part.len() as u64).to_be_bytes());
        mac.update(part);
    }
    Ok(hex::encode(mac.finalize().into_bytes()))
}

/// Takes time in proportion to the secrets' size, plus a bounded time for the text.
pub fn redact<'a>(text: &str, secrets: impl Iterator<Item = &'a String>) -> String {
    if text.is_empty() {
        return String::new();
    }
    let mut needles = Needles::default();
    secrets.for_each(|secret| needles.add_secret(secret, LAYERS));
    let searched = text.bytes().take(2 * LONGEST_SHOWN).enumerate();
    let (bytes, origins) = searched.map(|(at, byte)| (byte, at..at + 1)).unzip();
    let reading = Reading { bytes, origins };
    let mut is_hidden = vec![false; reading.bytes.len()];
    needles.mark(&reading, LAYERS, &mut is_hidden);

    let (mut shown, mut is_in_mask) = (String::new(), false);
    for (at, letter) in text.char_indices() {
        if at >= LONGEST_SHOWN {
            return shown + "…";
        }
        let hides = is_hidden[at..at + letter.len_utf8()].contains(&true);
        match (hides, is_in_mask) {
            (false, _) => shown.push(letter),
            (true, false) => shown.push_str(MASK),
            (true, true) => {}
        }
        is_in_mask = hides;
    }
    shown
}

/// The pieces of every spelling that is sought.
#[derive(Default)]
struct Needles {
    pieces: HashMap<Vec<u8>, Spelling>,
    /// For a piece's first bytes, one bit for each length that such a piece has.
    lengths: HashMap<[u8; SHORTEST], u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Plain,
    Base64,
}

impl Needles {
    /// A secret may be quoted whole, by the line, or by one value of its JSON.
    fn add_secret(&mut self, secret: &str, layers: usize) {
        self.add_value(secret);
        let lines = secret.lines().map(str::trim);
        lines.filter(|line| *line != secret).for_each(|line| self.add_value(line));
        if let Some(layers) = layers.checked_sub(1)
            && let Ok(json @ (Json::Object(_) | Json::Array(_) | Json::String(_))) =
                serde_json::from_str(secret)
        {
            self.add_json(&json, layers);
        }
    }

    fn add_json(&mut self, json: &Json, layers: usize) {
        match json {
            Json::Object(fields) => fields.values().for_each(|json| self.add_json(json, layers)),
            Json::Array(items) => items.iter().for_each(|json| self.add_json(json, layers)),
            Json::String(text) => self.add_secret(text, layers),
            Json::Number(number) => self.add_value(&number.to_string()),
            Json::Bool(_) | Json::Null => {}
        }
    }

    fn add_value(&mut self, value: &str) {
        if value.len() < SHORTEST {
            return;
        }
        self.add(value, Spelling::Plain);
        // SQL doubles its quotes.
        self.add(&value.replace('\'', "''"), Spelling::Plain);
        for offset in 0..3_usize {
            let encoded = BASE64_STANDARD_NO_PAD.encode(" ".repeat(offset) + value);
            // The digits at either end depend on the neighbouring bytes too.
            let own = &encoded[(offset * 4).div_ceil(3)..(offset + value.len()) * 4 / 3];
            self.add(own, Spelling::Base64);
            self.add(&own.replace('+', "-").replace('/', "_"), Spelling::Base64);
        }
    }

    fn add(&mut self, text: &str, spelling: Spelling) {
        let bytes: Vec<u8> = text.bytes().filter_map(folded).collect();
        let last = &bytes[bytes.len().saturating_sub(PIECE)..];
        for piece in bytes.chunks_exact(PIECE).chain([last]) {
            if let Some(start) = piece.first_chunk() {
                *self.lengths.entry(*start).or_default() |= 1 << piece.len();
                self.pieces.entry(piece.to_vec()).or_insert(spelling);
            }
        }
    }

    /// Marks the bytes of the original text that spell a piece, under up to `layers` more escapes.
    fn mark(&self, reading: &Reading, layers: usize, is_hidden: &mut [bool]) {
        let each = reading.bytes.iter().zip(&reading.origins);
        let (bytes, origins): (Vec<u8>, Vec<_>) =
            each.filter_map(|(byte, origin)| Some((folded(*byte)?, origin))).unzip();
        for found in (0..bytes.len()).filter_map(|at| self.longest_at(&bytes, at)) {
            is_hidden[origins[found.start].start..origins[found.end - 1].end].fill(true);
        }
        let Some(layers) = layers.checked_sub(1) else { return };
        for escape in [percent_escape, backslash_escape, entity] {
            let unescaped = reading.unescaped(escape);
            if unescaped.bytes.len() < reading.bytes.len() {
                self.mark(&unescaped, layers, is_hidden);
            }
        }
    }

    fn longest_at(&self, bytes: &[u8], at: usize) -> Option<Range<usize>> {
        let bits = *self.lengths.get(bytes[at..].first_chunk::<SHORTEST>()?)?;
        let mut lengths = (SHORTEST..=PIECE).rev().filter(|length| bits & (1_u64 << length) != 0);
        let (end, spelling) = lengths.find_map(|length| {
            Some((at + length, *self.pieces.get(bytes.get(at..at + length)?)?))
        })?;
        // In base64, the digit on either side may hold a few bits of the secret.
        let shares_bits = |byte: Option<&u8>| {
            let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"/-_".contains(byte);
            usize::from(spelling == Spelling::Base64 && byte.is_some_and(is_digit))
        };
        Some(at - shares_bits(bytes[..at].last())..end + shares_bits(bytes.get(end)))
    }
}

/// Forms spell a space as `+`, and long lines get wrapped, so neither may make a difference.
fn folded(byte: u8) -> Option<u8> {
    match byte {
        b'\n' | b'\r' => None,
        b' ' => Some(b'+'),
        other => Some(other),
    }
}

/// A text with some of its escapes undone.
#[derive(Default)]
struct Reading {
    bytes: Vec<u8>,
    /// For each byte, the bytes of the original text that it came from.
    origins: Vec<Range<usize>>,
}

/// If the text starts with an escape, returns what that stands for and how long it is.
type Escape = fn(&[u8]) -> Option<(Vec<u8>, usize)>;

impl Reading {
    fn unescaped(&self, escape: Escape) -> Self {
        let (mut unescaped, mut at) = (Self::default(), 0);
        while at < self.bytes.len() {
            let found = escape(&self.bytes[at..]);
            let (meant, length) = match &found {
                Some((meant, length)) => (&meant[..], *length),
                None => (&self.bytes[at..=at], 1),
            };
            let origin = self.origins[at].start..self.origins[at + length - 1].end;
            unescaped.bytes.extend(meant);
            unescaped.origins.resize(unescaped.bytes.len(), origin);
            at += length;
        }
        unescaped
    }
}

fn percent_escape(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    Some((hex::decode(text.strip_prefix(b"%")?.get(..2)?).ok()?, 3))
}

/// Reads the escapes of Go's `%q` and of JSON.
fn backslash_escape(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (letter, rest) = text.strip_prefix(b"\\")?.split_first()?;
    let byte = match letter {
        b'x' => return Some((hex::decode(rest.get(..2)?).ok()?, 4)),
        b'U' => return Some((character(rest.get(..8)?, 16)?, 10)),
        b'u' => {
            // JSON spells a character beyond 16 bits as two escapes.
            let pair = || {
                let quoted = [b"\"", text.get(..12)?, b"\""].concat();
                Some((serde_json::from_slice::<String>(&quoted).ok()?.into_bytes(), 12))
            };
            return character(rest.get(..4)?, 16).map(|one| (one, 6)).or_else(pair);
        }
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        other if other.is_ascii_punctuation() => *other,
        _ => return None,
    };
    Some((vec![byte], 2))
}

/// Reads the escapes of XML and HTML.
fn entity(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let rest = text.strip_prefix(b"&")?;
    let name = &rest[..rest.iter().take(10).position(|byte| *byte == b';')?];
    let meant = match name {
        b"amp" => b"&".to_vec(),
        b"apos" => b"'".to_vec(),
        b"gt" => b">".to_vec(),
        b"lt" => b"<".to_vec(),
        b"quot" => b"\"".to_vec(),
        [b'#', b'x' | b'X', digits @ ..] => character(digits, 16)?,
        [b'#', digits @ ..] => character(digits, 10)?,
        _ => return None,
    };
    Some((meant, name.len() + 2))
}

fn character(digits: &[u8], radix: u32) -> Option<Vec<u8>> {
    let code = u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
    Some(char::from_u32(code)?.to_string().into_bytes())
}

#[cfg(test)]
mod tests;
