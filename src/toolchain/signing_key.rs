//! The key that signs the APKs that Lockstep makes.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Jdk;
use crate::support::{cache, text};

/// The key guards nothing: it only lets one APK of ours upgrade another.
pub const KEY_PASSWORD: &str = "lockstep";

pub async fn signing_key(jdk: &Jdk) -> Result<PathBuf> {
    let folder = cache::entry("signing-key".into(), async |folder| {
        let mut keytool = jdk.command("keytool");
        keytool.args(["-genkeypair", "-alias", "lockstep", "-keyalg", "RSA", "-keysize", "2048", "-validity", "10000"]);
        keytool.args(["-dname", "CN=Lockstep", "-storepass", KEY_PASSWORD, "-keystore", "key.p12"]);
        let output = keytool.current_dir(folder).output().await.context("cannot run keytool")?;
        ensure!(output.status.success(), "cannot make a signing key: {}", text::decode(&output.stdout));
        Ok(())
    });
    Ok(folder.await?.join("key.p12"))
}
