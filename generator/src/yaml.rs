//! Writes JSON values as block YAML.
//!
//! A general serialiser takes most of a run's time on hundreds of megabytes of CRDs. This one needs
//! only two forms of scalar: plain where every YAML version reads a string, and JSON otherwise.

use serde_json::Value as Json;

/// Writes a string value, given the indentation of any further lines.
type Text = fn(&mut String, &str, usize);

pub fn to_string(value: &Json) -> String {
    let mut out = String::new();
    write(&mut out, value, 0, true, |out, text, _| string(out, text));
    out
}

/// For files that people edit: scripts and JSON documents go without escapes.
pub fn to_readable_string(value: &Json) -> String {
    let mut out = String::new();
    write(&mut out, value, 0, true, readable);
    out
}

fn readable(out: &mut String, text: &str, indent: usize) {
    let is_safe =
        text.chars().all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric());
    let body = text.strip_suffix('\n').unwrap_or(text);
    let is_block =
        body.contains('\n') && body.trim() == body && body.lines().all(|line| !line.ends_with(' '));
    if is_safe && is_block {
        out.push_str(if body == text { "|-" } else { "|" });
        for line in body.lines() {
            out.push('\n');
            out.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent + 2 }));
            out.push_str(line);
        }
    } else if is_safe && text.contains('"') && !text.contains('\n') {
        out.push_str(&format!("'{}'", text.replace('\'', "''")));
    } else {
        string(out, text);
    }
}

/// `placed` says that the first line's indentation is already written.
fn write(out: &mut String, value: &Json, indent: usize, mut placed: bool, text: Text) {
    let mut start_line = |out: &mut String| {
        if !std::mem::take(&mut placed) {
            out.extend(std::iter::repeat_n(' ', indent));
        }
    };
    match value {
        Json::Object(entries) if !entries.is_empty() => {
            for (key, value) in entries {
                start_line(out);
                string(out, key);
                match value {
                    Json::Object(inner) if !inner.is_empty() => {
                        out.push_str(":\n");
                        write(out, value, indent + 2, false, text);
                    }
                    Json::Array(items) if !items.is_empty() => {
                        out.push_str(":\n");
                        write(out, value, indent, false, text);
                    }
                    _ => {
                        out.push_str(": ");
                        write(out, value, indent, true, text);
                    }
                }
            }
        }
        Json::Array(items) if !items.is_empty() => {
            for item in items {
                start_line(out);
                out.push_str("- ");
                write(out, item, indent + 2, true, text);
            }
        }
        Json::String(value) => {
            text(out, value, indent);
            out.push('\n');
        }
        other => {
            out.push_str(&other.to_string());
            out.push('\n');
        }
    }
}

fn string(out: &mut String, text: &str) {
    const NOT_STRINGS: [&str; 12] =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity"];
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text.bytes().all(|b| {
            b.is_ascii_alphanumeric()
                || matches!(b, b' ' | b'.' | b',' | b'-' | b'_' | b'/' | b'(' | b')' | b'\'')
        })
        && (text.len() > 8 || !NOT_STRINGS.iter().any(|word| word.eq_ignore_ascii_case(text)));
    if plain {
        return out.push_str(text);
    }
    for c in Json::from(text).to_string().chars() {
        match c {
            // JSON allows these as they are; YAML forbids them or takes them for line breaks.
            '\u{7f}'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            _ => out.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn awkward_keys_and_strings_read_back_unchanged() {
        let texts = [
            "",
            "on",
            "N",
            "null",
            "1e3",
            "a: b",
            "a #b",
            "x ",
            "*",
            "it's",
            "\"it's\"",
            "a\n\n  # b: c\n---\n",
            "a\nb",
            " a\nb",
            "a\nb\n\n",
            "a \nb",
            "a\n\tb",
            "é\u{85}\u{2028}\u{7f}",
        ];
        let entries: serde_json::Map<_, _> =
            texts.iter().map(|text| (text.to_string(), json!(text))).collect();
        let value = json!({"map": entries, "list": [texts, [], {}, {"a": [1.5, true, null], "b": {"c": {}}}]});
        for yaml in [to_string(&value), to_readable_string(&value)] {
            assert_eq!(serde_saphyr::from_str::<Json>(&yaml).unwrap(), value);
        }
    }
}
