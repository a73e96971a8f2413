use std::fmt;

/// One level of a [`Path`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// An attribute, a block or a map key.
    Name(String),
    /// A position in a list, a tuple or a set's canonical order.
    Index(usize),
}

/// Where a value lies inside another, in Terraform's names.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn of(name: &str) -> Self {
        Self(vec![name.into()])
    }

    /// Reads `block.0.name`. Digits are positions.
    pub fn parse(dotted: &str) -> Self {
        Self(
            dotted
                .split('.')
                .map(|part| part.parse().map_or_else(|_| part.into(), Step::Index))
                .collect(),
        )
    }

    pub fn join(&self, step: impl Into<Step>) -> Self {
        let mut path = self.clone();
        path.0.push(step.into());
        path
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn starts_with(&self, prefix: &Path) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// The top-level attribute or block that this path lies in.
    pub fn root(&self) -> Option<&str> {
        match self.0.first()? {
            Step::Name(name) => Some(name),
            Step::Index(_) => None,
        }
    }

    /// The shortest prefix whose names, positions aside, are those of `pattern` (`block.name`).
    pub fn prefix_matching(&self, pattern: &str) -> Option<Path> {
        let mut wanted = pattern.split('.').peekable();
        for (at, step) in self.0.iter().enumerate() {
            let Step::Name(name) = step else { continue };
            if wanted.next()? != name {
                return None;
            }
            if wanted.peek().is_none() {
                return Some(Path(self.0[..=at].to_vec()));
            }
        }
        None
    }
}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Step::Name(name.to_owned())
    }
}

impl From<&String> for Step {
    fn from(name: &String) -> Self {
        Step::Name(name.clone())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Step::Index(index)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, step) in self.0.iter().enumerate() {
            let dot = if at == 0 { "" } else { "." };
            match step {
                Step::Name(name) => write!(f, "{dot}{name}")?,
                Step::Index(index) => write!(f, "{dot}{index}")?,
            }
        }
        Ok(())
    }
}
