//! Files with a JSON value on each line, which a kill may cut off anywhere.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

/// Far above the largest screen that a dump may hold.
const LINE_LIMIT: u64 = 256 << 20;

/// One write for the whole line, so that all before it survives a kill.
pub fn append(mut file: &File, value: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    file.write_all(&line).context("cannot write the journal")
}

/// Calls `each` with every line and its offset. A last line that is cut off is passed over.
pub fn read(path: &Path, mut each: impl FnMut(&[u8], u64) -> Result<()>) -> Result<()> {
    let mut reader = BufReader::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?);
    let (mut line, mut offset) = (Vec::new(), 0);
    for number in 1.. {
        line.clear();
        let length = (&mut reader).take(LINE_LIMIT).read_until(b'\n', &mut line)? as u64;
        ensure!(length < LINE_LIMIT, "line {number} of {} is longer than the limit of 256 MB", path.display());
        let is_last = !line.ends_with(b"\n");
        if is_last && serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_err() {
            break;
        }
        if !line.trim_ascii().is_empty() {
            each(&line, offset).with_context(|| format!("cannot read line {number} of {}", path.display()))?;
        }
        offset += length;
    }
    Ok(())
}
