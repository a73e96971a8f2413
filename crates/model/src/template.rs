use serde::{Deserialize, Serialize};

/// The placeholder for a resource's external name.
pub const EXTERNAL_NAME: &str = "externalName";

/// Text with placeholders, such as `{cluster_name}:{externalName}`.
///
/// A placeholder is a dotted Terraform path, `externalName` or `provider.FACT`. In `{a|b|'text'}`
/// the first alternative that has a value counts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Template(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Part {
    Text(String),
    Choice(Vec<String>),
}

fn quoted(alternative: &str) -> Option<&str> {
    alternative.strip_prefix('\'')?.strip_suffix('\'')
}

impl Template {
    /// A template that is one placeholder.
    pub fn of(placeholder: &str) -> Self {
        Self(vec![Part::Choice(vec![placeholder.to_owned()])])
    }

    /// Fails with the first placeholder that has no value.
    pub fn render(&self, value_of: &dyn Fn(&str) -> Option<String>) -> Result<String, String> {
        let choose = |alternative: &String| match quoted(alternative) {
            Some(text) => Some(text.to_owned()),
            None => value_of(alternative).filter(|value| !value.is_empty()),
        };
        let part = |part: &Part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Choice(choices) => choices
                .iter()
                .find_map(choose)
                .ok_or_else(|| choices.first().cloned().unwrap_or_default()),
        };
        self.0.iter().map(part).collect()
    }

    /// Every placeholder, alternatives included.
    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.choices().flatten().map(String::as_str).filter(|choice| quoted(choice).is_none())
    }

    /// The placeholders that have no alternative.
    pub fn required_placeholders(&self) -> impl Iterator<Item = &str> {
        self.choices().filter(|choices| choices.len() == 1).flatten().map(String::as_str)
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.placeholders().any(|used| used == placeholder)
    }

    /// Reads one placeholder back out of rendered text. Where a neighbour's value is not known, the
    /// literal text next to the placeholder delimits it.
    pub fn extract(
        &self,
        placeholder: &str,
        text: &str,
        value_of: &dyn Fn(&str) -> Option<String>,
    ) -> Option<String> {
        let at = self.0.iter().position(
            |part| matches!(part, Part::Choice(c) if c.iter().any(|c| c == placeholder)),
        )?;
        let (before, after) = (&self.0[..at], &self.0[at + 1..]);
        let rendered = |parts: &[Part]| Template(parts.to_vec()).render(value_of).ok();
        let text =
            match (rendered(before).and_then(|prefix| text.strip_prefix(&prefix)), before.last()) {
                (Some(rest), _) => rest,
                (None, Some(Part::Text(separator))) => text.split_once(separator)?.1,
                (None, _) => return None,
            };
        let text =
            match (rendered(after).and_then(|suffix| text.strip_suffix(&suffix)), after.first()) {
                (Some(rest), _) => rest,
                (None, Some(Part::Text(separator))) => text.split_once(separator)?.0,
                (None, _) => return None,
            };
        Some(text.to_owned())
    }

    fn choices(&self) -> impl Iterator<Item = &Vec<String>> {
        self.0.iter().filter_map(|part| match part {
            Part::Choice(choices) => Some(choices),
            Part::Text(_) => None,
        })
    }
}

impl std::str::FromStr for Template {
    type Err = String;

    fn from_str(source: &str) -> Result<Self, String> {
        let mut parts = Vec::new();
        let mut rest = source;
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
        Ok(Self(parts))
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
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => f.write_str(text),
            Part::Choice(choices) => write!(f, "{{{}}}", choices.join("|")),
        })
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
