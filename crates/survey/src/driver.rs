//! Carries out a preview's effects. It reads for real, and writes only to memory.

use std::sync::Arc;

use jetbridge_controller::Session;
use jetbridge_lifecycle::{
    Answer, Effect, Fault, Known, Outcome, Preview, Previewing, Record, Resource, TargetQuery,
    preview,
};
use jetbridge_model::{Kind, Secrets};
use jetbridge_value::Instance;
use jiff::Timestamp;

use crate::Survey;

/// Beyond the first, passes only follow on a change of external name.
const MAX_PASSES: usize = 3;

/// What one preview starts from.
pub(crate) struct Subject {
    pub kind: Arc<Kind>,
    pub resource: Resource,
    pub record: Option<Record>,
    pub digest_key: Option<Vec<u8>>,
    /// An import ID with the object that it is known to lead to, which saves asking the cloud.
    pub known: Option<(String, Instance)>,
}

struct Driver<'a> {
    survey: &'a Survey,
    subject: Subject,
    /// False where finding the object is all that counts.
    plans: bool,
    session: Option<Session<'a>>,
    seeded: Secrets,
    imported_by: Option<String>,
}

impl Subject {
    pub fn new(kind: Arc<Kind>, resource: Resource) -> Self {
        Self { kind, resource, record: None, digest_key: None, known: None }
    }
}

impl Survey {
    pub(crate) async fn preview(
        &self,
        subject: Subject,
        find: impl AsyncFn(TargetQuery) -> Result<Vec<Resource>, Fault>,
    ) -> Preview {
        Driver::new(self, subject, true).run(find).await
    }

    /// The resource with its object's status, and the ID of the import that found it, if one did.
    pub(crate) async fn find_object(
        &self,
        subject: Subject,
    ) -> Result<(Resource, Option<String>), String> {
        let mut driver = Driver::new(self, subject, false);
        let Preview { resource, error, .. } = driver.run(async |_| Ok(Vec::new())).await;
        match error.filter(|_| resource.status()["atProvider"].is_null()) {
            Some(error) => Err(error),
            None => Ok((resource, driver.imported_by)),
        }
    }
}

impl<'a> Driver<'a> {
    fn new(survey: &'a Survey, subject: Subject, plans: bool) -> Self {
        Self {
            survey,
            subject,
            plans,
            session: None,
            seeded: Secrets::default(),
            imported_by: None,
        }
    }

    async fn run(
        &mut self,
        find: impl AsyncFn(TargetQuery) -> Result<Vec<Resource>, Fault>,
    ) -> Preview {
        let mut known = self.begin();
        let mut passes = 1;
        loop {
            match preview(&known) {
                Previewing::Ask(Effect::FindTargets(query)) => {
                    known.learn(find(query).await.map(Answer::Targets))
                }
                Previewing::Ask(effect) => known.learn(self.perform(effect).await),
                Previewing::Again(resource) if passes < MAX_PASSES => {
                    (self.subject.resource, passes) = (resource, passes + 1);
                    known = self.begin();
                }
                Previewing::Again(resource) => {
                    let error = Some(
                        "the preview does not come to an end; this is a bug in jetbridge".into(),
                    );
                    break Preview { plan: None, held: None, error, resource };
                }
                Previewing::Done(preview) => break preview,
            }
        }
    }

    fn begin(&self) -> Known {
        let (setup, kind) = (&self.survey.setup, &self.subject.kind);

        Known {
            kind: kind.clone(),
            hooks: kind.hooks_among(&setup.hooks),
            options: setup.options,
            resource: self.subject.resource.clone(),
            now: Timestamp::now(),
            entropy: rand::random(),
            outcomes: Vec::new(),
        }
    }

    async fn perform(&mut self, effect: Effect) -> Outcome {
        let subject = &mut self.subject;
        Ok(match effect {
            Effect::LoadRecord => Answer::Record(subject.record.clone().map(Box::new)),
            Effect::SaveRecord { record, .. } => {
                subject.record = Some(*record);
                Answer::Done
            }
            Effect::SetRecordAside | Effect::RemoveRecord => {
                subject.record = None;
                Answer::Done
            }
            Effect::Confirm | Effect::Admit | Effect::Publish { .. } => Answer::Done,
            Effect::IsKindBeingRemoved => Answer::Flag(false),
            Effect::DigestKey => Answer::Key(
                subject.digest_key.get_or_insert_with(|| rand::random::<[u8; 32]>().into()).clone(),
            ),
            Effect::ReadSecrets(names) => {
                let mut secrets = self.survey.secrets(names).await?;
                for (name, data) in self.seeded.0.clone() {
                    secrets.0.entry(name).or_default().extend(data);
                }
                Answer::Secrets(secrets)
            }
            Effect::SeedSecret { reference, value } => {
                let data = self.seeded.0.entry(reference.secret).or_default();
                data.insert(reference.key.unwrap_or_default(), value.into_bytes());
                Answer::Done
            }
            Effect::Patch { patch, .. } => {
                let mut json = subject.resource.json().clone();
                json_patch::merge(&mut json, &patch);
                subject.resource = json.into();
                Answer::Resource(subject.resource.clone())
            }
            Effect::Connect { region } => {
                let session =
                    self.survey.connect(&subject.resource.config_ref(), region.as_deref()).await?;
                Answer::Site(self.session.insert(session).site.clone())
            }
            call => return self.call(call).await,
        })
    }

    async fn call(&mut self, effect: Effect) -> Outcome {
        let bug = |what: &str| Fault::Failed(format!("{what}; this is a bug in jetbridge"));
        let id = match (&effect, &self.subject.known) {
            (Effect::Apply { .. }, _) => return Err(bug("a preview asked for an apply")),
            (Effect::Validate(_) | Effect::Plan { .. }, _) if !self.plans => {
                return Err(Fault::Failed("no plan was asked for".into()));
            }
            (Effect::Import { id }, Some((known, object))) if id == known => {
                self.imported_by = Some(id.clone());
                return Ok(Answer::Instance(object.clone()));
            }
            (Effect::Read(current), Some((_, object))) if current == object => {
                return Ok(Answer::Instance(object.clone()));
            }
            (Effect::Import { id }, _) => Some(id.clone()),
            _ => None,
        };
        let session = self.session.as_ref().ok_or_else(|| bug("no plugin is connected"))?;
        let answer = self.survey.access.watched(session.call(&self.subject.kind, effect).await)?;
        if id.is_some() && matches!(&answer, Answer::Instance(imported) if imported.exists()) {
            self.imported_by = id;
        }
        Ok(answer)
    }
}
