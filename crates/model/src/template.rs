use serde::{Deserialize, Serialize};

/// The placeholder for a resource's external name.
pub const EXTERNAL_NAME: &str = "externalName";

/// Separates the branches of a template.
const OR: &str = " || ";

/// Text with placeholders, such as `{cluster_name}:{externalName}`.
///
/// A placeholder is a dotted Terraform path, `externalName` or `provider.FACT`. `{a[2]}` and
/// `{a[-1]}` take one `/`-separated segment. In `{a|b|'text'}` the first alternative that has a
/// value counts, and in `{a}/{b} || {b}` the first branch whose placeholders all have one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Template(Vec<Vec<Part>>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Part {
    Text(String),
    Choice(Vec<String>),
}

type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

fn quoted(alternative: &str) -> Option<&str> {
    alternative.strip_prefix('\'')?.strip_suffix('\'')
}

/// A placeholder's name, and the segment that it takes.
fn split_segment(alternative: &str) -> (&str, Option<isize>) {
    let indexed = || {
        let (name, index) = alternative.strip_suffix(']')?.split_once('[')?;
        Some((name, Some(index.parse().ok()?)))
    };
    indexed().unwrap_or((alternative, None))
}

fn choose(alternative: &str, value_of: Lookup<'_>) -> Option<String> {
    if let Some(text) = quoted(alternative) {
        return Some(text.to_owned());
    }
    let (name, segment) = split_segment(alternative);
    let value = value_of(name)?;
    let text = match segment {
        None => &value,
        Some(at @ 0..) => value.split('/').nth(at.unsigned_abs())?,
        Some(at) => value.rsplit('/').nth(at.unsigned_abs() - 1)?,
    };
    (!text.is_empty()).then(|| text.to_owned())
}

fn render(parts: &[Part], value_of: Lookup<'_>) -> Result<String, String> {
    let part = |part: &Part| match part {
        Part::Text(text) => Ok(text.clone()),
        Part::Choice(choices) => choices
            .iter()
            .find_map(|choice| choose(choice, value_of))
            .ok_or_else(|| choices.first().map_or("", |first| split_segment(first).0).to_owned()),
    };
    parts.iter().map(part).collect()
}

/// The named placeholders of one branch, each with whether it has no alternative.
fn names(parts: &[Part]) -> impl Iterator<Item = (&str, bool)> {
    parts.iter().flat_map(|part| {
        let choices = match part {
            Part::Choice(choices) => choices.as_slice(),
            Part::Text(_) => &[],
        };
        let named = choices.iter().filter(|choice| quoted(choice).is_none());
        named.map(|choice| (split_segment(choice).0, choices.len() == 1))
    })
}

fn extract(parts: &[Part], placeholder: &str, text: &str, value_of: Lookup<'_>) -> Option<String> {
    let at = parts
        .iter()
        .position(|part| matches!(part, Part::Choice(c) if c.iter().any(|c| c == placeholder)))?;
    let (before, after) = (&parts[..at], &parts[at + 1..]);
    let rendered = |parts: &[Part]| render(parts, value_of).ok();
    let text = match (rendered(before).and_then(|prefix| text.strip_prefix(&prefix)), before.last())
    {
        (Some(rest), _) => rest,
        (None, Some(Part::Text(separator))) => text.split_once(separator)?.1,
        (None, _) => return None,
    };
    let text = match (rendered(after).and_then(|suffix| text.strip_suffix(&suffix)), after.first())
    {
        (Some(rest), _) => rest,
        (None, Some(Part::Text(separator))) => text.split_once(separator)?.0,
        (None, _) => return None,
    };
    Some(text.to_owned())
}

impl Template {
    /// A template that is one placeholder.
    pub fn of(placeholder: &str) -> Self {
        Self(vec![vec![Part::Choice(vec![placeholder.to_owned()])]])
    }

    /// Fails with the first placeholder of the last branch that has no value.
    pub fn render(&self, value_of: Lookup<'_>) -> Result<String, String> {
        let branches = self.0.iter().map(|parts| render(parts, value_of));
        branches.reduce(Result::or).unwrap_or(Ok(String::new()))
    }

    /// Every placeholder, alternatives included.
    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|parts| names(parts)).map(|(name, _)| name)
    }

    /// The placeholders that have no alternative.
    pub fn required_placeholders(&self) -> impl Iterator<Item = &str> {
        let first = self.0.iter().take(1).flat_map(|parts| names(parts)).map(|(name, _)| name);
        first
            .filter(|name| self.0.iter().all(|parts| names(parts).any(|used| used == (name, true))))
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.placeholders().any(|used| used == placeholder)
    }

    /// Reads one placeholder back out of rendered text. Where a neighbour's value is not known, the
    /// literal text next to the placeholder delimits it.
    pub fn extract(&self, placeholder: &str, text: &str, value_of: Lookup<'_>) -> Option<String> {
        self.0.iter().find_map(|parts| extract(parts, placeholder, text, value_of))
    }
}

impl std::str::FromStr for Template {
    type Err = String;

    fn from_str(source: &str) -> Result<Self, String> {
        let branch = |mut rest: &str| {
            let mut parts = Vec::new();
            while let Some((text, tail)) = rest.split_once('{') {
                let (inside, tail) = tail
                    .split_once('}')
                    .ok_or_else(|| format!("`{source}` has a `{{` with no `}}`"))?;
                let choices: Vec<String> =
                    inside.split('|').map(|choice| choice.trim().to_owned()).collect();
                if choices.iter().any(|choice| choice.is_empty() || choice.contains('{')) {
                    return Err(format!("`{source}` has an empty or nested placeholder"));
                }
                parts.extend([Part::Text(text.to_owned()), Part::Choice(choices)]);
                rest = tail;
            }
            parts.push(Part::Text(rest.to_owned()));
            parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
            Ok(parts)
        };
        source.split(OR).map(branch).collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        source.parse()
    }
}

impl std::fmt::Display for Template {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Choice(choices) => format!("{{{}}}", choices.join("|")),
        };
        let branches = self.0.iter().map(|parts| parts.iter().map(part).collect::<String>());
        f.write_str(&branches.collect::<Vec<_>>().join(OR))
    }
}

impl From<Template> for String {
    fn from(template: Template) -> String {
        template.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn known(name: &str) -> Option<String> {
        (name == "cluster").then(|| "a:b".to_owned())
    }

    #[test]
    fn rendering_takes_the_first_alternative_or_names_what_is_missing() {
        let render = |source: &str| source.parse::<Template>().unwrap().render(&known);
        assert_eq!(render("{other|cluster}{path|'/'}x"), Ok("a:b/x".into()));
        assert_eq!(render("{cluster}/{role}"), Err("role".into()));
    }

    #[test]
    fn the_first_complete_branch_counts_and_only_what_all_need_is_required() {
        let source = "{bus}/{cluster} || {cluster}";
        let template: Template = source.parse().unwrap();
        assert_eq!(template.render(&known), Ok("a:b".into()));
        assert_eq!(template.render(&|_| Some("x".into())), Ok("x/x".into()));
        assert_eq!(template.required_placeholders().collect::<Vec<_>>(), ["cluster"]);
        assert_eq!(template.to_string(), source);
    }

    #[test]
    fn segments_count_from_either_end() {
        let render =
            |source: &str| source.parse::<Template>().unwrap().render(&|_| Some("/a/b".into()));
        assert_eq!(render("{id[1]}-{id[-1]}"), Ok("a-b".into()));
        assert_eq!(render("{id[3]}"), Err("id".into()));
    }

    #[test]
    fn a_placeholder_is_read_back_even_when_neighbours_hold_the_separator() {
        let extract = |source: &str, text| {
            source.parse::<Template>().unwrap().extract("externalName", text, &known)
        };
        assert_eq!(extract("{cluster}:{externalName}", "a:b:c").as_deref(), Some("c"));
        assert_eq!(
            extract("{api}/keys/{externalName}/{stage}", "x/keys/k/prod").as_deref(),
            Some("k")
        );
    }
}
