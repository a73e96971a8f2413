//! The OpenPGP signature on a release's list of checksums.

use anyhow::{Context, Result, ensure};
use pgp::{
    composed::{Deserializable, DetachedSignature, SignedPublicKey},
    packet::SignatureType,
};

/// Expiry is ignored: a release outlives the key that signed it.
pub fn verify<'a>(
    document: &[u8],
    signature: &[u8],
    armored_keys: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let (signature, _) = DetachedSignature::from_reader_single(signature)
        .context("the signature on its checksums is unreadable; tell whoever publishes it")?;
    // A key that we cannot read may stand beside the one that signed.
    let rings =
        armored_keys.filter_map(|armor| SignedPublicKey::from_string_many(armor.trim()).ok());
    let keys: Vec<_> = rings.flat_map(|(ring, _)| ring).flatten().collect();
    ensure!(!keys.is_empty(), "none of the signing keys that the registry lists is readable");
    ensure!(
        keys.iter().any(|key| has_signed(key, &signature, document)),
        "the signature on its checksums is wrong, or by no key that the registry lists; do not use \
         this release, and tell whoever publishes it"
    );
    Ok(())
}

fn has_signed(key: &SignedPublicKey, signature: &DetachedSignature, document: &[u8]) -> bool {
    let mut subkeys = key.public_subkeys.iter().filter(|subkey| {
        let mut kinds = subkey.signatures.iter().map(|signature| signature.typ());
        !kinds.any(|kind| kind == Some(SignatureType::SubkeyRevocation))
            && subkey.verify_bindings(&key.primary_key).is_ok()
    });
    key.details.revocation_signatures.is_empty()
        && matches!(signature.signature.typ(), Some(SignatureType::Binary | SignatureType::Text))
        && (signature.verify(&key.primary_key, document).is_ok()
            || subkeys.any(|subkey| signature.verify(&subkey.key, document).is_ok()))
}
