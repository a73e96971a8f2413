//! Working out an object's ID, and asking the cloud for it.

use jetbridge_model::{EXTERNAL_NAME, Kind, Template, manifest};
use jetbridge_value::{Instance, Path, Type, Value, json};

use super::place;
use crate::{
    connection,
    desired::Inputs,
    halt::{Halt, Problem, fail},
    naming,
    pass::Pass,
    record::{Object, Record, Standing},
    resource::Resource,
    world::{Fault, World},
};

pub struct Finder<'a> {
    pub record: &'a Record,
    pub inputs: &'a Inputs,
}

pub enum Id {
    Known(String),
    /// Only a create can supply it.
    ToCome,
    /// The resource may not create, and has no external name.
    Unnamed,
}

/// What asking the cloud by ID showed.
pub enum Lookup {
    Found(Instance),
    /// The read only repeats what it is given, but that is whole and the resource once had an object.
    Assumed(Instance),
    Absent,
    /// The plugin cannot tell: it has no import, and its read only repeats what it is given.
    Inconclusive(Instance),
}

impl Finder<'_> {
    /// `shown` is the state in the status, and `seed` is that laid under the spec.
    pub fn id(
        &self,
        kind: &Kind,
        resource: &Resource,
        seed: &Value,
        shown: &Value,
    ) -> Result<Id, Halt> {
        let (rule, name) = (&kind.rules.external_name, naming::external_name(kind, resource));
        let whole = name.clone().filter(|name| {
            rule.whole_id_prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix))
        });
        if let Some(id) = shown.get("id").to_text().filter(|id| !id.is_empty()).or(whole) {
            return Ok(Id::Known(id));
        }
        let template = rule.id.as_ref().or(rule.argument_value.as_ref());
        let template = template.cloned().unwrap_or_else(|| Template::of(EXTERNAL_NAME));
        let rendered =
            template.render(&kind.placeholders(seed, &self.inputs.facts, name.as_deref()));
        let missing = match rendered {
            Ok(id) => return Ok(Id::Known(id)),
            Err(missing) => missing,
        };
        let is_computed = kind.block().fields.get(&missing).is_some_and(|field| field.computed);
        let needs_name = template.uses(EXTERNAL_NAME);
        match name {
            Some(name) if !needs_name && rule.argument.is_none() => Ok(Id::Known(name)),
            None if self.inputs.policies.create && (needs_name || is_computed) => Ok(Id::ToCome),
            _ if resource.is_deleted() && !naming::once_existed(kind, resource, self.record) => {
                Ok(Id::ToCome)
            }
            None if needs_name => Ok(Id::Unnamed),
            _ if missing.starts_with("provider.") => fail(format!(
                "the ID {template} needs {missing}, which the ProviderConfig does not supply"
            )),
            _ => fail(format!(
                "{}: is needed to work out the ID {template}; set it",
                kind.spell(&Path::parse(&missing))
            )),
        }
    }

    /// The ID, region and account at which a create would put the object, unless the cloud chooses the ID.
    pub fn destination(&self, kind: &Kind, resource: &Resource) -> Option<String> {
        let (seed, facts) =
            (self.inputs.desired.initial.clone().without_unknowns(), &self.inputs.facts);
        let Ok(Id::Known(id)) = self.id(kind, resource, &seed, &Value::Null) else { return None };
        let location = naming::location(kind, resource, facts, &seed);
        (!naming::cloud_assigns_name(kind)).then(|| naming::destination(&id, &location))
    }

    /// Whether an object at the destination is ours: that was free just before a create that was not rejected.
    pub fn may_have_made_it(&self, kind: &Kind, resource: &Resource) -> bool {
        let attempted = self.record.attempted.as_ref();
        let standing = Standing::of(self.record, resource);
        // The first release stored no destination, and took a rejected create for one in doubt.
        let is_there = attempted.map_or(standing.is_unfinished(), |there| {
            self.destination(kind, resource).as_ref() == Some(there)
        });
        standing.may_have_made_object() && !naming::cloud_assigns_name(kind) && is_there
    }

    /// Imports, or else reads a state seeded from the ID.
    pub async fn by_id(
        &self,
        pass: &mut Pass<'_, impl World>,
        id: &str,
        mut seed: Value,
    ) -> Result<Lookup, Halt> {
        let (kind, block) = (pass.kind(), pass.kind().block());
        if block.fields.contains_key("id") {
            seed.insert("id", id.into());
        }
        let import_id = self.import_id(kind, pass.resource(), id, &seed);
        match pass.world.import(&import_id).await {
            Ok(imported) if imported.exists() && !took_id_for_secret(kind, &imported.state, id) => {
                // An import may look in the plugin's default place, and a seeded read looks in the spec's.
                match pass.read(&imported).await? {
                    Some(read) if place::elsewhere(pass, &read, &seed).await?.is_none() => {
                        return Ok(Lookup::Found(read));
                    }
                    None if place::differences(kind, &imported.state, &seed).is_empty() => {
                        return Ok(Lookup::Absent);
                    }
                    _ => {}
                }
            }
            Ok(_) | Err(Fault::Refused(_)) => {}
            Err(fault) => return Err(fault.into()),
        }
        self.fill_from_connection_secret(pass, &mut seed).await?;
        let seed =
            json::encode(&block.without_write_only(&block.complete(&seed)), &kind.state_type)?;
        let seeded = Instance::from(pass.world.upgrade(kind.schema.version, &seed).await?);
        let Some(read) = pass.read(&seeded).await? else { return Ok(Lookup::Absent) };
        let mut outputs = block.fields.iter().filter(|(_, field)| !field.is_argument());
        let lacks_outputs = outputs.any(|(name, _)| read.state.get(name).is_null());
        Ok(if read.state != seeded.state {
            Lookup::Found(read)
        } else if lacks_outputs || !naming::once_existed(kind, pass.resource(), self.record) {
            Lookup::Inconclusive(read)
        } else {
            Lookup::Assumed(read)
        })
    }

    /// Finds the object at the ID that the spec gives now, whatever the status and the record say.
    pub async fn as_desired(&self, pass: &mut Pass<'_, impl World>) -> Result<Lookup, Halt> {
        let seed = self.inputs.desired.initial.clone().without_unknowns();
        match self.id(pass.kind(), pass.resource(), &seed, &Value::Null) {
            Ok(Id::Known(id)) => self.by_id(pass, &id, seed).await,
            _ => Ok(Lookup::Absent),
        }
    }

    /// Fails if another object has the ID that the successor of `object` would get.
    pub async fn require_free_id(
        &self,
        pass: &mut Pass<'_, impl World>,
        object: &Instance,
    ) -> Result<(), Halt> {
        let kind = pass.kind();
        // A setting with no name of its own exists wherever its owner does, and a create overwrites it.
        let is_implied =
            kind.rules.lifecycle.setting && kind.rules.external_name.argument.is_none();
        if naming::cloud_assigns_name(kind) || is_implied {
            return Ok(());
        }
        match self.as_desired(pass).await? {
            Lookup::Found(other) if !is_same_object(kind, &other.state, &object.state) => Err(
                Problem::Taken(naming::name_of(kind, pass.resource(), &self.inputs.facts, &other))
                    .into(),
            ),
            _ => Ok(()),
        }
    }

    /// A listing may leave out what an import sets, so an object with an ID is looked up afresh.
    pub async fn as_listed(
        &self,
        pass: &mut Pass<'_, impl World>,
        listed: &Instance,
    ) -> Result<Option<Instance>, Halt> {
        let Some(id) = listed.state.get("id").to_text() else { return pass.read(listed).await };
        Ok(match self.by_id(pass, &id, listed.state.clone()).await? {
            Lookup::Found(found) | Lookup::Assumed(found) | Lookup::Inconclusive(found) => {
                Some(found)
            }
            Lookup::Absent => None,
        })
    }

    fn import_id(&self, kind: &Kind, resource: &Resource, id: &str, seed: &Value) -> String {
        let name = naming::external_name(kind, resource);
        let value_of = kind.placeholders(seed, &self.inputs.facts, name.as_deref());
        let with_id = |placeholder: &str| {
            if placeholder == "id" { Some(id.to_owned()) } else { value_of(placeholder) }
        };
        let template = kind.rules.external_name.import_id.as_ref();
        let rendered = template.and_then(|template| template.render(&with_id).ok());
        let id = rendered.unwrap_or_else(|| id.to_owned());
        let rule = kind.rules.lifecycle.region.as_ref();
        match (rule.and_then(|rule| rule.import_separator.as_ref()), naming::region(kind, seed)) {
            (Some(separator), Some(region)) => format!("{id}{separator}{region}"),
            _ => id,
        }
    }

    /// What a read cannot return may have been published before the state was lost.
    pub async fn fill_from_connection_secret(
        &self,
        pass: &mut Pass<'_, impl World>,
        state: &mut Value,
    ) -> Result<(), Halt> {
        let (kind, resource) = (pass.kind(), pass.resource());
        let is_of_use = self.record.object != Object::Disowned
            && naming::once_existed(kind, resource, self.record)
            && kind.block().holds_secrets();
        let (Some(name), true) = (connection::secret_name(resource)?, is_of_use) else {
            return Ok(());
        };
        let published = pass.read_secrets(vec![name.clone()]).await?.0.remove(&name);
        let (published, mut found) = (published.unwrap_or_default(), Vec::new());
        kind.block().walk(state, &mut |path, field, value| {
            if field.sensitive
                && value.is_zero()
                && field.implied_type() == Type::String
                && let Some(bytes) = published.get(&connection::key(path, &Path::default()))
                && let Ok(text) = str::from_utf8(bytes)
                && !text.is_empty()
            {
                found.push((path.clone(), text));
            }
            !matches!(value, Value::Set(_))
        });
        for (path, text) in found {
            state.replace_at(&path, text.into());
        }
        Ok(())
    }
}

/// Some imports take the secret itself, so that importing a password's ID would make the ID the password.
fn took_id_for_secret(kind: &Kind, imported: &Value, id: &str) -> bool {
    manifest::secret_values(kind.block(), imported).iter().any(|(_, _, text)| text == id)
}

/// Some IDs hold across regions, so that one object answers in each. Its outputs give it away.
fn is_same_object(kind: &Kind, one: &Value, other: &Value) -> bool {
    let fields =
        kind.block().fields.iter().filter(|(name, field)| !field.is_argument() && *name != "id");
    let mut outputs = fields
        .filter_map(|(name, _)| one.get(name).as_str().zip(other.get(name).as_str()))
        .peekable();
    let has_same_outputs = outputs.peek().is_some() && outputs.all(|(one, other)| one == other);
    one.get("id") == other.get("id")
        && (naming::region(kind, one) == naming::region(kind, other) || has_same_outputs)
}
