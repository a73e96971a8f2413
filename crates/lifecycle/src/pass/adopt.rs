//! Taking up an object for which there is no stored state.

use jetbridge_model::{
    EXTERNAL_NAME, Kind, Template,
    manifest::{self, Reader, Source},
};
use jetbridge_value::{Instance, Path, Value, json};

use super::{Flow, Halt, Pass, desired::Desired, fail};
use crate::{Answer, Effect, Fault, annotation, connection};

/// What asking the cloud by ID showed.
enum Lookup {
    Found(Instance),
    Absent,
    /// The plugin cannot tell: it has no import, and its read only repeats what it is given.
    Inconclusive(Instance),
}

impl Pass<'_> {
    pub(super) fn cloud_assigns_name(&self) -> bool {
        let rule = &self.kind.rules.external_name;
        rule.argument.is_none() && rule.id.as_ref().is_none_or(|id| id.uses(EXTERNAL_NAME))
    }

    /// Missing state proves nothing. These traces say that there was an object.
    pub(super) fn once_existed(&self) -> bool {
        let rule = &self.kind.rules.external_name;
        let we_tried = self.record.create.is_some();
        self.resource.annotation(annotation::CREATE_SUCCEEDED).is_some()
            || self.resource.status()["atProvider"]["id"].as_str().is_some_and(|id| !id.is_empty())
            || self.resource.external_name().is_some()
                && (self.cloud_assigns_name() || rule.unverified && !we_tried)
    }

    pub(super) fn adopt(&mut self, desired: &Desired) -> Flow<Option<Instance>> {
        if self.record.deposed.is_some()
            && self.resource.external_name() == self.record.external_name.as_deref()
        {
            // The name is still that of the object being replaced.
            return Ok(None);
        }
        let shown = self.shown_state();
        if self.name_is_unknown(desired) {
            return Ok(None);
        }
        let mut seed = desired.initial.clone().without_unknowns();
        fill(self.kind, &mut seed, &shown, &|_| true);
        let Some(id) = self.id_to_try(&seed, &shown, desired)? else {
            return if self.once_existed() && !self.create_is_unfinished() {
                self.unrecoverable("none could be worked out")
            } else {
                Ok(None)
            };
        };
        let lookup = self
            .attempt(|pass| pass.look_up(&id, seed))?
            .map_err(|error| Halt::Fail(format!("cannot look up the ID {id:?}: {error}")))?;
        let mut found = match lookup {
            Lookup::Found(found) => found,
            // A delete needs no more than the ID.
            Lookup::Inconclusive(seeded) if self.resource.is_deleted() && self.once_existed() => {
                seeded
            }
            // Absence under a guessed ID is no reason to let go.
            _ if self.resource.is_deleted()
                && self.kind.rules.external_name.unverified
                && self.once_existed()
                && shown.get("id").is_null() =>
            {
                return self.unrecoverable(&format!("{id:?}"));
            }
            _ if self.resource.is_deleted() || self.create_is_unfinished() => return Ok(None),
            _ if !self.policies.create => {
                self.show_absent(desired)?;
                return fail(format!(
                    "the external resource does not exist (tried the ID {id:?}); check the external name and the region"
                ));
            }
            _ if self.once_existed() => return self.unrecoverable(&format!("{id:?}")),
            _ => return Ok(None),
        };

        // What a read cannot return may still stand in the status and the connection Secret.
        let as_read = found.state.clone();
        let deletion_arguments = &self.kind.rules.lifecycle.deletion_arguments;
        fill(self.kind, &mut found.state, &shown, &|name| !deletion_arguments.contains(name));
        self.fill_from_connection_secret(&mut found.state)?;
        if found.state != as_read {
            found = self.reread(&found)?;
        }
        let name =
            self.resource.external_name().map_or_else(|| self.name_of(&found), str::to_owned);
        self.event("AdoptedExternalResource", format!("Adopted the existing object {name}"));
        (self.record.external_name, self.record.needs_fill) = (Some(name), true);
        Ok(Some(found))
    }

    fn unrecoverable<T>(&mut self, id: &str) -> Flow<T> {
        self.show_unavailable("The object cannot be found");
        fail(format!(
            "this resource stands for an object that existed, but there is no stored state and the object cannot be \
             recovered by its ID ({id}), so nothing is created or deleted. Restore the state Secret, or correct the annotation {}, \
             the region or the ProviderConfig. To let go, delete this resource under a policy that orphans; \
             for a new object, then apply it again without crossplane.io/external-* annotations",
            annotation::EXTERNAL_NAME
        ))
    }

    /// `status.atProvider`, unless the external name has moved on to another object.
    fn shown_state(&self) -> Value {
        let shown = Reader(Source::Status)
            .object(&self.kind.layout, &self.resource.status()["atProvider"], "")
            .unwrap_or_default();
        let stale = self.resource.external_name().is_some_and(|name| {
            let derived = self.kind.external_name_of(&shown, &self.site.facts);
            derived.is_some_and(|derived| derived != name) && shown.get("id").as_str() != Some(name)
        });
        if stale && !self.kind.rules.external_name.unverified { Value::Null } else { shown }
    }

    /// In a preview, the ID may hang on an object that is yet to be created.
    fn name_is_unknown(&self, desired: &Desired) -> bool {
        let rule = &self.kind.rules.external_name;
        let is_unknown = |name: &String| !desired.initial.get(name).is_wholly_known();
        let mut unknown = self.kind.block().fields.keys().filter(|name| is_unknown(name));
        unknown.any(|name| rule.id.iter().chain(&rule.argument_value).any(|id| id.uses(name)))
    }

    fn id_to_try(
        &mut self,
        seed: &Value,
        shown: &Value,
        desired: &Desired,
    ) -> Flow<Option<String>> {
        let (rule, name) = (&self.kind.rules.external_name, self.external_name());
        let whole = name.clone().filter(|name| {
            rule.whole_id_prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix))
        });
        if let Some(id) = shown.get("id").to_text().filter(|id| !id.is_empty()).or(whole) {
            return Ok(Some(id));
        }
        let template = rule
            .id
            .clone()
            .or_else(|| rule.argument_value.clone())
            .unwrap_or_else(|| Template::of(EXTERNAL_NAME));
        let missing =
            match template.render(&self.kind.placeholders(seed, &self.site.facts, name.as_deref()))
            {
                Ok(id) => return Ok(Some(id)),
                Err(missing) => missing,
            };
        let is_computed =
            self.kind.block().fields.get(&missing).is_some_and(|field| field.computed);
        match name {
            Some(name) if !template.uses(EXTERNAL_NAME) && rule.argument.is_none() => {
                Ok(Some(name))
            }
            // Only a create can supply it.
            None if self.policies.create && (template.uses(EXTERNAL_NAME) || is_computed) => {
                Ok(None)
            }
            _ if self.resource.is_deleted() && !self.once_existed() => Ok(None),
            None if template.uses(EXTERNAL_NAME) => {
                self.show_absent(desired)?;
                fail(format!(
                    "the external resource does not exist, since none is named; set the annotation {}",
                    annotation::EXTERNAL_NAME
                ))
            }
            _ if missing.starts_with("provider.") => fail(format!(
                "the ID {template} needs {missing}, which the ProviderConfig does not supply"
            )),
            _ => fail(format!(
                "{}: is needed to work out the ID {template}; set it",
                self.kind.spell(&Path::parse(&missing))
            )),
        }
    }

    /// The object at the ID that the spec gives now, whatever the status and the stored state say.
    pub(super) fn look_up_desired(&mut self, desired: &Desired) -> Flow<Option<Instance>> {
        let seed = desired.initial.clone().without_unknowns();
        let Ok(Some(id)) = self.attempt(|pass| pass.id_to_try(&seed, &Value::Null, desired))?
        else {
            return Ok(None);
        };
        Ok(match self.look_up(&id, seed)? {
            Lookup::Found(found) => Some(found),
            Lookup::Absent | Lookup::Inconclusive(_) => None,
        })
    }

    /// A listing may leave out what an import sets, so an object with an ID is looked up afresh.
    pub(super) fn read_listed(&mut self, listed: &Instance) -> Flow<Option<Instance>> {
        let Some(id) = listed.state.get("id").to_text() else { return self.read(listed) };
        Ok(match self.look_up(&id, listed.state.clone())? {
            Lookup::Found(found) | Lookup::Inconclusive(found) => Some(found),
            Lookup::Absent => None,
        })
    }

    /// Imports, or else reads a state seeded from the ID.
    fn look_up(&mut self, id: &str, mut seed: Value) -> Flow<Lookup> {
        if self.kind.block().fields.contains_key("id") {
            seed.insert("id", id.into());
        }
        let import_id = self.import_id(id, &seed);
        match self.outcome(|| Effect::Import { id: import_id })? {
            Ok(Answer::Instance(imported))
                if imported.exists() && !self.took_id_for_secret(&imported.state, id) =>
            {
                return Ok(self.read(imported)?.map_or(Lookup::Absent, Lookup::Found));
            }
            Ok(_) | Err(Fault::Refused(_)) => {}
            Err(fault) => return Err(self.halt(fault)),
        }
        self.fill_from_connection_secret(&mut seed)?;
        let seed = json::encode(
            &self.kind.block().without_write_only(&self.kind.block().complete(&seed)),
            &self.kind.state_type,
        )?;
        let seeded = Instance::from(self.upgrade(self.kind.schema.version, &seed)?);
        let Some(read) = self.read(&seeded)? else { return Ok(Lookup::Absent) };
        let lacks_outputs = self
            .kind
            .block()
            .fields
            .iter()
            .any(|(name, field)| !field.is_argument() && read.state.get(name).is_null());
        let learned_nothing = read.state == seeded.state && (lacks_outputs || !self.once_existed());
        Ok(if learned_nothing { Lookup::Inconclusive(read) } else { Lookup::Found(read) })
    }

    fn import_id(&self, id: &str, seed: &Value) -> String {
        let (rules, name) = (&self.kind.rules, self.external_name());
        let value_of = self.kind.placeholders(seed, &self.site.facts, name.as_deref());
        let with_id = |placeholder: &str| {
            if placeholder == "id" { Some(id.to_owned()) } else { value_of(placeholder) }
        };
        let id = rules
            .external_name
            .import_id
            .as_ref()
            .and_then(|template| template.render(&with_id).ok())
            .unwrap_or_else(|| id.to_owned());
        match (
            rules.lifecycle.region.as_ref().and_then(|region| region.import_separator.as_ref()),
            self.region_of(seed),
        ) {
            (Some(separator), Some(region)) => format!("{id}{separator}{region}"),
            _ => id,
        }
    }

    /// Some imports take the secret itself, so that importing a password's ID would make the ID the password.
    fn took_id_for_secret(&self, imported: &Value, id: &str) -> bool {
        manifest::secret_values(self.kind.block(), imported).iter().any(|(_, _, text)| text == id)
    }

    fn fill_from_connection_secret(&mut self, state: &mut Value) -> Flow<()> {
        let wanted =
            !self.record.disowned && self.once_existed() && self.kind.block().holds_secrets();
        let Some(name) = self.connection_secret()?.filter(|_| wanted) else { return Ok(()) };
        let published = self.read_secrets(vec![name.clone()])?.0.remove(&name).unwrap_or_default();
        let mut found = Vec::new();
        self.kind.block().walk(state, &mut |path, field, value| {
            if field.sensitive
                && value.is_zero()
                && field.implied_type() == jetbridge_value::Type::String
            {
                let bytes = published
                    .get(&connection::key(path, &Path::default()))
                    .filter(|bytes| !bytes.is_empty());
                found.extend(
                    bytes.map(|bytes| (path.clone(), String::from_utf8_lossy(bytes).into_owned())),
                );
            }
            !matches!(value, Value::Set(_))
        });
        for (path, text) in found {
            state.replace_at(&path, text.into());
        }
        Ok(())
    }

    /// Lets the cloud overrule whatever was filled in that it does report.
    fn reread(&mut self, filled: &Instance) -> Flow<Instance> {
        self.read(filled)?
            .ok_or_else(|| Halt::Fail("the object vanished while it was being adopted".into()))
    }

    /// Completes an adopted state from the spec and the plugin's defaults, with no apply.
    pub(super) fn fill_adopted(
        &mut self,
        mut observed: Instance,
        desired: &Desired,
    ) -> Flow<Instance> {
        let as_read = observed.state.clone();
        let given = self.kind.block().without_write_only(
            &self.with_write_only_versions(&desired.initial, &observed.state)?.0.without_unknowns(),
        );
        // A password that we made up is not yet that of an object that someone else created.
        let rule = self.kind.rules.fields.generated.as_ref();
        let made_up = rule.filter(|rule| {
            self.resource.spec()["forProvider"][&rule.flag] == true
                && self.resource.annotation(annotation::CREATE_PENDING).is_none()
        });
        let is_given = |name: &str| made_up.is_none_or(|rule| rule.argument != name);
        fill(self.kind, &mut observed.state, &given, &is_given);
        let defaults = self.defaults(&observed, desired)?;
        fill(self.kind, &mut observed.state, &defaults, &|name| {
            is_given(name)
                && !self.kind.block().fields.get(name).is_some_and(|field| field.computed)
        });
        self.lay_deletion_arguments(&mut observed.state, desired, &defaults);
        if observed.state != as_read {
            observed = self.reread(&observed)?;
        }
        self.record.needs_fill = false;
        self.keep(&observed)?;
        self.save().map(|()| observed)
    }

    /// The state as a plan would leave it, which holds the plugin's default for each unset argument.
    pub(super) fn defaults(&mut self, observed: &Instance, desired: &Desired) -> Flow<Value> {
        let config = self.with_required(desired.initial.clone(), &observed.state);
        Ok(self.plan(observed, &config)?.instance.state.clone().without_unknowns())
    }

    /// Gives required arguments that the spec lacks their observed values.
    pub(super) fn with_required(&self, mut config: Value, state: &Value) -> Value {
        let is_name = |name: &String| self.kind.rules.external_name.argument.as_ref() == Some(name);
        let arguments = self.kind.block().arguments_of(state);
        for (name, field) in &self.kind.block().fields {
            if (field.required || is_name(name)) && config.get(name).is_null() {
                config.insert(name, arguments.get(name).clone());
            }
        }
        config
    }
}

/// Gives null attributes of `state` their values from `source`, under the top-level fields that
/// `wanted` accepts. It adds no block: a read always reports those.
fn fill(kind: &Kind, state: &mut Value, source: &Value, wanted: &dyn Fn(&str) -> bool) {
    let mut paths = Vec::new();
    kind.block().walk(state, &mut |path, field, value| {
        let wanted = path.root().is_some_and(wanted) && !field.write_only;
        let is_block = matches!(field.shape, jetbridge_value::Shape::Blocks(_));
        if wanted
            && !is_block
            && (value.is_null() || field.sensitive && value.as_str() == Some(""))
            && !source.at(path).is_null()
        {
            paths.push(path.clone());
        }
        // Positions in two sets correspond only if there is no choice.
        wanted
            && (!matches!(value, Value::Set(_))
                || value.elements().len() == 1 && source.at(path).elements().len() == 1)
    });
    for path in paths {
        state.replace_at(&path, source.at(&path).clone());
    }
}
