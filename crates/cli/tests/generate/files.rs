//! What is read and written, with no cluster and no plugin.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::{ACME, DEFINITION, SCHEMA, Workspace};

const WIDGETS: &str = "out/crds/acme.example.org_widgets.yaml";

#[test]
fn output_is_the_same_whatever_the_encoding_of_the_input() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let outputs = forms.map(|form| {
        let workspace = Workspace::new();
        workspace.write("acme.json", form(SCHEMA));
        workspace.write("acme.yaml", form(DEFINITION));
        workspace.succeed(&format!("{ACME} --rust --docs"));
        assert!(workspace.read("out/crds/acme.example.org_strings.yaml").contains("Zürich"));
        workspace.snapshot("out")
    });
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn bad_input_is_explained_and_leaves_earlier_output_intact() {
    let workspace = Workspace::new();
    workspace.succeed(ACME);
    let before = workspace.snapshot("out");
    let two_plugins = SCHEMA
        .replace(r#""provider_schemas": {"#, r#""provider_schemas": {"example.org/x/y": {},"#);
    for (contents, expected) in [
        (&SCHEMA.as_bytes()[..400], "it ends too early"),
        (b"", "it ends too early"),
        (
            br#"{"version": 4, "resources": []}"#,
            "as the output of `terraform providers schema -json`",
        ),
        (br#"{"format_version": "1.0"}"#, "run `terraform init` first"),
        (b"\x7fELF\x02\x01\0\0\xff", "is not UTF-8 or UTF-16 text"),
        (two_plugins.as_bytes(), "it describes example.org/acme/acme, example.org/x/y"),
    ] {
        workspace.write("bad.json", contents);
        workspace.fail("generate --schema bad.json --out out --allow-breaking", expected);
    }
    workspace.write("impostor", "#!/bin/sh\necho hello\n");
    fs::set_permissions(workspace.path("impostor"), fs::Permissions::from_mode(0o755)).unwrap();
    workspace.write("typo.yaml", DEFINITION.replace("[rule]", "[rules]"));
    workspace.write("empty.yaml", "");
    workspace.write("hook.yaml", "diff:\n  acme_widget: {hooks: [aws-secret-replica]}");
    for (arguments, expected) in [
        (
            "--schema acme.json --provider hook.yaml",
            "hook.yaml:2: this build has no hook `aws-secret-replica`; did you",
        ),
        ("--schema acme.json --provider empty.yaml", "empty.yaml is empty"),
        ("--plugin ./impostor", "impostor"),
        ("--plugin ./absent", "absent"),
        ("--schema absent.json", "cannot read absent.json"),
        ("--schema acme.json --provider aws", "types that start with `aws_`"),
        ("--schema acme.json --provider azurerm", "did you mean `azure`?"),
        (
            "--schema acme.json --provider typo.yaml",
            "typo.yaml:17: acme_widget has no field `rules`; did you mean `rule`?",
        ),
        ("--schema acme.json --include acme_widgit", "did you mean `acme_widget`?"),
        ("--schema acme.json --include [", "cannot use --include"),
    ] {
        workspace.fail(&format!("generate {arguments} --out out --allow-breaking"), expected);
    }
    assert!(workspace.snapshot("out") == before);
}

#[test]
fn check_names_what_is_stale_and_writes_nothing() {
    let workspace = Workspace::new();
    let (generate, check) = (format!("{ACME} --rust"), format!("{ACME} --rust --check"));
    workspace.fail(&check, "is missing");
    assert!(!workspace.path("out").exists());
    workspace.succeed(&generate);
    workspace.write(WIDGETS, workspace.read(WIDGETS).replace('\n', "\r\n"));
    workspace.succeed(&check);

    workspace.write("out/rust/src/lib.rs", workspace.read("out/rust/src/lib.rs") + "// mine\n");
    workspace.fail(&check, "out/rust/src/lib.rs differs");
    workspace.fail(&format!("{check} --include acme_string"), &format!("{WIDGETS} is left over"));
    workspace.succeed(&generate);
    workspace.succeed(&check);
}

#[test]
fn breaking_changes_are_listed_and_refused_until_allowed() {
    let changed = |from: &str, to: &str| {
        assert!(SCHEMA.contains(from));
        SCHEMA.replace(from, to)
    };
    let size = r#""size": {"type": "number", "optional": true}"#;
    for (schema, expected) in [
        (
            changed(size, &size.replace("size", "length")),
            "String.acme.example.org: spec.forProvider.size is removed",
        ),
        (
            changed(size, &size.replace("number", "string")),
            "spec.forProvider.size changes from number to string",
        ),
        (
            changed(size, &size.replace("optional", "required")),
            "spec.forProvider.size is newly required",
        ),
        (changed(r#""max_items": 1,"#, ""), "spec.forProvider.spec changes from object to array"),
        (changed(r#""port""#, r#""ports""#), "spec.forProvider.rule[].port is removed"),
    ] {
        let workspace = Workspace::new();
        workspace.succeed(ACME);
        let before = workspace.snapshot("out");
        workspace.write("acme.json", schema);
        workspace.fail(ACME, expected);
        assert!(workspace.snapshot("out") == before);
        assert!(workspace.succeed(&format!("{ACME} --allow-breaking")).contains(expected));
        workspace.succeed(&format!("{ACME} --check"));
    }
}

#[test]
fn new_kinds_and_optional_fields_break_nothing() {
    let workspace = Workspace::new();
    workspace.succeed(&format!("{ACME} --include acme_string"));
    workspace.write(
        "acme.json",
        SCHEMA.replace(r#""size":"#, r#""colour": {"type": "string", "optional": true}, "size":"#),
    );
    assert!(!workspace.succeed(ACME).contains("breaking"));
    assert!(workspace.read("out/crds/acme.example.org_strings.yaml").contains("colour:"));
}

#[test]
fn only_generated_files_are_replaced_or_removed() {
    let workspace = Workspace::new();
    workspace.succeed(ACME);
    workspace.write("out/crds/kustomization.yaml", "resources: []\n");
    let fewer = format!("{ACME} --include acme_string");
    workspace.fail(&fewer, "Widget.acme.m.example.org: the kind is removed");
    workspace.succeed(&format!("{fewer} --allow-breaking"));
    assert!(!workspace.path(WIDGETS).exists());
    assert_eq!(workspace.read("out/crds/kustomization.yaml"), "resources: []\n");

    workspace.write("Cargo.toml", "[workspace]\n");
    workspace.fail(&format!("{ACME} --rust ."), "Cargo.toml was not generated by jetbridge");
    assert_eq!(workspace.read("Cargo.toml"), "[workspace]\n");
}

#[test]
fn a_page_gives_the_external_name_and_the_connection_keys() {
    let workspace = Workspace::new();
    workspace.succeed(&format!("{ACME} --docs"));
    assert!(
        workspace
            .read("out/docs/_/string.md")
            .contains("The Terraform ID is `{zone}/{externalName}`.")
    );
    let page = workspace.read("out/docs/_/widget.md");
    for key in ["url", "attribute.password", "attribute.key.<index>", "attribute.header.<key>"] {
        assert!(page.contains(&format!("| `{key}` |")), "no {key} in:\n{page}");
    }
    assert!(!page.contains("attribute.token_wo"));
}

#[test]
fn init_starts_a_definition_that_changes_nothing_yet() {
    let workspace = Workspace::new();
    workspace.succeed("init --schema acme.json --out mine");
    workspace.succeed("generate --schema acme.json --out out");
    workspace.succeed("generate --schema acme.json --provider mine --out out --check");
    workspace.fail("init --schema acme.json --out mine", "provider.yaml exists already");
}

#[test]
fn pages_replace_neither_other_output_nor_a_copied_example() {
    let workspace = Workspace::new();
    workspace.succeed(&format!("{ACME} --rust"));
    workspace.write("out/mine.yaml", "# Generated by jetbridge. Do not edit.\n");
    let said = workspace.succeed(&format!("{ACME} --docs out --no-bundle"));
    assert!(said.contains("Removed:\n  out/bundle\nKinds"), "{said}");
    assert!(
        workspace.path("out/mine.yaml").exists() && workspace.path("out/rust/src/lib.rs").exists()
    );
}
