//! Reads Maestro's flows. Whatever cannot be played is refused here, by its name, before a device is touched.

mod commands;
mod selectors;
mod yaml;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use regex::Regex;
use walkdir::WalkDir;
use yaml::{Node, Value};

use crate::model::Flow;
use crate::model::flow::{Block, Command, Condition, Instruction, Origin, Rounds};
use crate::support::text;

const LIMIT_MB: u64 = 4;
/// With each included flow counted as often as it is included.
const MOST_COMMANDS: usize = 20_000;
const DEEPEST: usize = 32;
const LAYOUT: &str = "a flow has its settings, such as `appId`, then a line of `---`, and then its commands";

pub type Variables = [(String, String)];

pub fn is_flow_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("yaml") || ending.eq_ignore_ascii_case("yml"))
}

/// A file, or the flows of a folder as `maestro test` picks them.
pub fn read_all(path: &Path, variables: &Variables) -> Result<Vec<Flow>> {
    if !path.is_dir() {
        return Ok(vec![read(path, variables)?]);
    }
    let workspace = ["config.yaml", "config.yml"].map(|name| path.join(name)).into_iter().find(|file| file.exists());
    let settings = workspace.as_deref().map(documents).transpose()?.and_then(|documents| documents.into_iter().next());
    let texts = |node: Option<&Node>, key: &str| -> Result<Vec<String>> {
        let items = node.and_then(|node| node.get(key)).map(Node::list).transpose()?.unwrap_or_default();
        items.iter().map(|item| item.text().map(String::from)).collect()
    };
    let [patterns, included, excluded] =
        ["flows", "includeTags", "excludeTags"].map(|key| texts(settings.as_deref(), key));
    let (mut patterns, included, excluded) = (patterns?, included?, excluded?);
    patterns.extend(patterns.iter().all(|pattern| pattern.starts_with('!')).then(|| "*".to_owned()));
    let mut flows = Vec::new();
    for file in WalkDir::new(path).sort_by_file_name().into_iter().flatten().map(walkdir::DirEntry::into_path) {
        let name = file.strip_prefix(path)?.iter().map(|part| part.to_string_lossy()).join("/");
        let (against, wanted): (Vec<_>, Vec<_>) = patterns.iter().partition(|pattern| pattern.starts_with('!'));
        let is_named =
            wanted.iter().any(|glob| matches(glob, &name)) && !against.iter().any(|glob| matches(&glob[1..], &name));
        if is_named && is_flow_file(&file) && Some(&file) != workspace.as_ref() {
            let tags = texts(documents(&file)?.first().map(Rc::as_ref), "tags")?;
            let has_any = |wanted: &[String]| wanted.iter().any(|tag| tags.contains(tag));
            if (included.is_empty() || has_any(&included)) && !has_any(&excluded) {
                flows.push(read(&file, variables)?);
            }
        }
    }
    ensure!(
        !flows.is_empty(),
        "there is no flow in {}. Those in its subfolders count when its config.yaml names them",
        path.display()
    );
    Ok(flows)
}

/// `variables` are those of `-e`. Maestro also hands on the shell's that begin with `MAESTRO_`.
pub fn read(path: &Path, variables: &Variables) -> Result<Flow> {
    let shell =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let env = shell.filter(|(name, _)| name.starts_with("MAESTRO_")).chain(variables.iter().cloned());
    // A password may hold what looks like a script.
    let env = env
        .map(|(name, value)| {
            (name, Regex::new(r"\$\{[^$]*\}").map_or(value.clone(), |script| script.replace_all(&value, r"\$0").into()))
        })
        .collect();
    let commands = Reader { including: Vec::new(), app_id: None, commands_left: MOST_COMMANDS, depth: 0 }.file(path)?;
    let whole = block(Block { commands, env, ..Block::default() }, false, Origin { file: path.to_owned(), line: 1 });
    Ok(Flow { file: Some(std::path::absolute(path)?), commands: [whole].into() })
}

fn matches(glob: &str, name: &str) -> bool {
    let pattern = regex::escape(glob).replace(r"\*\*", ".*").replace(r"\*", "[^/]*").replace(r"\?", "[^/]");
    Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(name))
}

fn documents(path: &Path) -> Result<Vec<Rc<Node>>> {
    yaml::documents(&text::read(path, LIMIT_MB)?).with_context(|| path.display().to_string())
}

fn block(block: Block, optional: bool, origin: Origin) -> Command {
    Command { instruction: Instruction::Block(Arc::new(block)), optional, origin }
}

fn variables(node: &Node) -> Result<Vec<(String, String)>> {
    let entries = node.get("env").map(Node::entries).transpose()?.unwrap_or_default();
    entries.iter().map(|(name, value)| Ok((name.clone(), value.text()?.to_owned()))).collect()
}

struct Reader {
    /// The files that are being read, outermost first.
    including: Vec<PathBuf>,
    app_id: Option<String>,
    commands_left: usize,
    depth: usize,
}

impl Reader {
    fn file(&mut self, path: &Path) -> Result<Arc<[Command]>> {
        let source = text::read(path, LIMIT_MB)?;
        let has_commands = source.split(['\n', '\r']).any(|line| line.starts_with("---"));
        ensure!(has_commands, "{}: {LAYOUT}", path.display());
        let documents = yaml::documents(&source).with_context(|| path.display().to_string())?;
        let canonical = path.canonicalize()?;
        ensure!(!self.including.contains(&canonical), "{} includes itself", path.display());
        self.including.push(canonical);
        let mut read = || {
            let [header, body] = documents.as_slice() else {
                bail!(LAYOUT);
            };
            ensure!(header.get("url").is_none(), "Lockstep cannot play a flow for the web (`url`)");
            self.app_id = self.app_id.take().or(header.text_of("appId")?);
            let mut commands = Vec::new();
            for list in [header.get("onFlowStart"), Some(body), header.get("onFlowComplete")].into_iter().flatten() {
                commands.extend(self.commands(list, path)?.iter().cloned());
            }
            let origin = Origin { file: path.to_owned(), line: 1 };
            Ok([block(Block { commands: commands.into(), env: variables(header)?, ..Block::default() }, false, origin)]
                .into())
        };
        let commands = read().with_context(|| path.display().to_string());
        self.including.pop();
        commands
    }

    fn commands(&mut self, list: &Node, file: &Path) -> Result<Arc<[Command]>> {
        ensure!(self.depth < DEEPEST, "line {}: flows are nested more than {DEEPEST} deep", list.line);
        self.depth += 1;
        let commands = list.list()?.iter().filter_map(|item| self.command(item, file).transpose()).collect();
        self.depth -= 1;
        commands
    }

    fn command(&mut self, item: &Node, file: &Path) -> Result<Option<Command>> {
        let line = item.line;
        self.commands_left = self
            .commands_left
            .checked_sub(1)
            .with_context(|| format!("line {line}: the flow has more than {MOST_COMMANDS} commands"))?;
        let nothing = Node { line, value: Value::Null };
        let (name, node) = match &item.value {
            Value::Text { text, .. } => (text.as_str(), &nothing),
            Value::Map(entries) if entries.len() == 1 => (entries[0].0.as_str(), &*entries[0].1),
            _ => bail!("line {line}: each item is one command. Indent its settings further than its name"),
        };
        let (optional, origin) = (node.switch("optional")?.unwrap_or(false), Origin { file: file.to_owned(), line });
        let (rounds, when) = match name {
            "runFlow" | "runScript" => (Rounds::Once, "when"),
            "repeat" => (Rounds::Repeat(node.text_of("times")?), "while"),
            "retry" => (Rounds::Retry(node.text_of("maxRetries")?.unwrap_or("1".into())), "when"),
            _ => {
                let instruction = commands::instruction(name, node, optional, self.app_id.as_deref())?;
                return Ok(instruction.map(|instruction| Command { instruction, optional, origin }));
            }
        };
        node.allow_only(&["file", "commands", "env", when, "times", "maxRetries"])?;
        let mut condition = Condition::default();
        if let Some(when) = node.get(when) {
            when.allow_only(&["visible", "notVisible", "true", "platform"])?;
            if when.text_of("platform")?.is_some_and(|platform| !platform.eq_ignore_ascii_case("android")) {
                return Ok(None);
            }
            condition = selectors::condition(when)?;
        }
        let named = || anyhow::Ok(file.with_file_name(node.main_text("file")?));
        let commands = match node.get("commands") {
            _ if name == "runScript" => {
                [script(&named()?, origin.clone()).with_context(|| format!("line {line}"))?].into()
            }
            Some(list) => self.commands(list, file)?,
            None => self.file(&named()?).with_context(|| format!("line {line}"))?,
        };
        Ok(Some(block(Block { commands, env: variables(node)?, condition, rounds }, optional, origin)))
    }
}

fn script(path: &Path, origin: Origin) -> Result<Command> {
    let source = text::read(path, LIMIT_MB)?;
    let calls_out = Regex::new(r"\bhttp\.(get|post|put|delete|request)\s*\(")?.is_match(&source);
    ensure!(!calls_out, "Lockstep cannot play `http` in {}: a flow's scripts have no network", path.display());
    Ok(Command { instruction: Instruction::RunScript(source.into()), optional: false, origin })
}
