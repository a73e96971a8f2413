//! Turns the bytes of what people write into text.

#[derive(Debug, thiserror::Error)]
#[error("is not UTF-8 or UTF-16 text; save it as UTF-8")]
pub struct NotText;

/// Takes UTF-8, or UTF-16 with a byte-order mark. Nothing is replaced, since it may be a password.
pub fn decode_text(bytes: &[u8]) -> Result<String, NotText> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without its mark passes for UTF-8 with a zero after each letter.
    if is_malformed || text.contains('\0') { Err(NotText) } else { Ok(text.into_owned()) }
}
