//! Two long values, cut down so that their difference still shows.

use serde_json::Value as Json;

use crate::status::shortened;

const GAP: &str = "…";
/// So many characters stay on each side of a difference in text.
const CONTEXT: usize = 30;

/// Returns both as JSON text of about `limit` characters at most.
pub fn excerpts(before: &Json, after: &Json, limit: usize) -> [String; 2] {
    let fits = |texts: &[String; 2]| texts.iter().all(|text| text.chars().count() <= limit);
    let whole = [before, after].map(Json::to_string);
    if fits(&whole) {
        return whole;
    }
    // A policy is JSON in a string, which the cloud lays out in its own way.
    let (before, after) = match (document(before), document(after)) {
        (Some(before), Some(after)) if before != after => (before, after),
        _ => (before.clone(), after.clone()),
    };
    let parts = [unlike(&before, &after), unlike(&after, &before)].map(|part| part.to_string());
    if fits(&parts) { parts } else { windows(&parts, limit) }
}

fn document(json: &Json) -> Option<Json> {
    serde_json::from_str(json.as_str()?).ok()
}

/// What `own` does not share with `other`, and a gap for the rest.
fn unlike(own: &Json, other: &Json) -> Json {
    match (own, other) {
        (Json::Object(fields), Json::Object(_)) => {
            let differing = fields.iter().filter(|(name, value)| other[name] != **value);
            differing.map(|(name, value)| (name.clone(), unlike(value, &other[name]))).collect()
        }
        (Json::Array(items), Json::Array(others)) => {
            let mut partners = others.iter().filter(|other| !items.contains(other));
            let mut shown: Vec<Json> = items
                .iter()
                .map(|item| match others.contains(item) {
                    true => GAP.into(),
                    false => unlike(item, partners.next().unwrap_or(&Json::Null)),
                })
                .collect();
            shown.dedup_by(|one, other| one == GAP && other == GAP);
            // Where only the order differs, that is what has to show.
            if shown == [GAP] && items.len() == others.len() { own.clone() } else { shown.into() }
        }
        _ => own.clone(),
    }
}

/// Cuts the start and the end that both share, and then the middle of what is still too long.
fn windows(texts: &[String; 2], limit: usize) -> [String; 2] {
    let [one, other] = texts.each_ref().map(|text| text.chars().collect::<Vec<char>>());
    let start = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let ends = one[start..].iter().rev().zip(other[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count().saturating_sub(CONTEXT);
    let start = start.saturating_sub(CONTEXT);
    [one, other].map(|text| {
        let gap = |cut: usize| if cut > 0 { GAP } else { "" };
        let part = &text[start..text.len() - end];
        let (head, tail) = part.split_at(part.len().saturating_sub(limit / 2));
        let (head, tail) = (String::from_iter(head), String::from_iter(tail));
        format!("{}{}{tail}{}", gap(start), shortened(&head, limit / 2), gap(end))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_difference_shows_wherever_it_lies() {
        let policy = |action: &str| {
            let statement = |n| json!({"Sid": format!("s{n}"), "Action": "s3:GetObject"});
            let last = json!({"Sid": "last", "Action": action});
            json!({"Statement": Vec::from_iter((0..20).map(statement).chain([last]))})
        };
        let (compact, spaced) = (policy("s3:ListBucket").to_string(), format!("{:#}", policy("*")));
        assert_eq!(
            excerpts(&compact.into(), &spaced.into(), 256),
            [
                r#"{"Statement":["…",{"Action":"s3:ListBucket"}]}"#,
                r#"{"Statement":["…",{"Action":"*"}]}"#
            ]
        );

        let filler = "é".repeat(400);
        let script =
            |first: &str, last: &str| json!(format!("{filler}{first}{filler}{last}{filler}"));
        let [before, after] = excerpts(&script("one", "two"), &script("uno", "dos"), 256);
        assert!(
            before.contains("one") && before.contains("two") && before.chars().count() < 260,
            "{before}"
        );
        assert!(after.contains("uno") && after.contains("dos"), "{after}");

        let [before, after] = excerpts(&json!([filler, "a", "b"]), &json!([filler, "b", "a"]), 256);
        assert!(before.ends_with(r#""a","b"]"#) && after.ends_with(r#""b","a"]"#), "{before}");
        assert_eq!(excerpts(&json!("a"), &Json::Null, 256), ["\"a\"", "null"]);
    }
}
