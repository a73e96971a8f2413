//! The everyday work that the kills interrupt: creates, changes and deletes.

use anyhow::Result;
use jetbridge_testkit::Object;

use super::{
    kinds::{self, KINDS, SoakKind},
    site::Site,
};

pub struct Subject {
    pub kind: &'static SoakKind,
    pub revision: usize,
    pub is_deleted: bool,
    pub object: Object,
}

pub struct Churn<'a> {
    site: &'a Site<'a>,
    /// How many resources live at once.
    size: usize,
    random: fastrand::Rng,
    pub subjects: Vec<Subject>,
}

impl<'a> Churn<'a> {
    pub fn new(site: &'a Site<'a>, size: usize, random: fastrand::Rng) -> Self {
        Self { site, size, random, subjects: Vec::new() }
    }

    /// Creates one resource or deletes the oldest, and changes one.
    pub async fn step(&mut self) -> Result<()> {
        let Self { site, size, random, subjects } = self;
        let mut living: Vec<_> = subjects.iter_mut().filter(|one| !one.is_deleted).collect();
        let is_full = living.len() >= *size;
        if is_full {
            living.remove(0).delete(site).await?;
            site.tally.count("resources deleted under kills", 1);
        }
        if let Some(subject) = random.choice(living) {
            subject.revision += 1;
            site.apply(&subject.kind.manifest(&subject.object.name, subject.revision)).await?;
            let is_replaced = subject.kind.is_replaced_by_a_change();
            site.tally
                .count(if is_replaced { "changes by replacement" } else { "changes in place" }, 1);
        }
        if !is_full {
            let (kind, name) =
                (&KINDS[subjects.len() % KINDS.len()], kinds::name(site.round, subjects.len()));
            let object = site.apply(&kind.manifest(&name, 0)).await?;
            subjects.push(Subject { kind, revision: 0, is_deleted: false, object });
            site.tally.count("resources created", 1);
        }
        Ok(())
    }
}

impl Subject {
    pub async fn delete(&mut self, site: &Site<'_>) -> Result<()> {
        self.is_deleted = true;
        site.delete(&self.object).await
    }
}
