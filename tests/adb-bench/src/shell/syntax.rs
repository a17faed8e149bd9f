//! As much of the shell's grammar as it takes to tell a quoted word from a command that was smuggled in.

use std::iter::Peekable;
use std::str::Chars;

pub type Script = Vec<(Joint, Command)>;

/// How a command follows the one before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Always,
    OnSuccess,
    OnFailure,
    Pipe,
}

#[derive(Default)]
pub struct Command {
    /// A script in round brackets.
    pub group: Option<Script>,
    pub words: Vec<Word>,
    /// The descriptor, and a path or `&N`.
    pub redirections: Vec<(u8, Word)>,
}

pub type Word = Vec<Part>;

pub enum Part {
    Text(char),
    Variable(String),
    Substitution(Script),
}

type Parsed<T> = Result<T, &'static str>;

pub fn parse(text: &str) -> Parsed<Script> {
    Parser(text.chars().peekable()).script(None)
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.0.next_if_eq(&wanted).is_some()
    }

    fn until(&mut self, end: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.0.next_if(|&c| !end(c))).collect()
    }

    fn script(&mut self, closer: Option<char>) -> Parsed<Script> {
        let mut script = Vec::new();
        let mut joint = Joint::Always;
        loop {
            script.push((joint, self.command()?));
            joint = match self.0.next() {
                end if end == closer => return Ok(script),
                Some('&') if self.eat('&') => Joint::OnSuccess,
                Some('|') if self.eat('|') => Joint::OnFailure,
                Some('|') => Joint::Pipe,
                Some(';' | '\n' | '&') => Joint::Always,
                _ => return Err("unmatched bracket"),
            };
        }
    }

    fn command(&mut self) -> Parsed<Command> {
        let mut command = Command::default();
        loop {
            self.until(|c| c != ' ' && c != '\t');
            let is_stderr = self.0.clone().take(2).eq("2>".chars());
            match self.0.peek().copied() {
                None | Some(';' | '\n' | '&' | '|' | ')') => return Ok(command),
                Some('#') => drop(self.until(|c| c == '\n')),
                Some('(') if command.words.is_empty() => {
                    self.0.next();
                    command.group = Some(self.script(Some(')'))?);
                }
                Some('(') => return Err("'(' unexpected"),
                Some(first) if is_stderr || first == '<' || first == '>' => {
                    self.0.nth(usize::from(is_stderr));
                    let mut target: Word = self.eat('&').then_some(Part::Text('&')).into_iter().collect();
                    self.until(|c| c != ' ');
                    target.extend(self.word()?);
                    command.redirections.push((u8::from(first != '<') + u8::from(is_stderr), target));
                }
                Some(_) => command.words.push(self.word()?),
            }
        }
    }

    fn word(&mut self) -> Parsed<Word> {
        let mut word = Vec::new();
        let mut in_quotes = false;
        while let Some(c) = self.0.next_if(|&c| in_quotes || !" \t\n;&|()<>".contains(c)) {
            match c {
                '"' => in_quotes = !in_quotes,
                '\'' if !in_quotes => {
                    word.extend(self.until(|c| c == '\'').chars().map(Part::Text));
                    self.0.next().ok_or("no closing quote")?;
                }
                '\\' => word.push(Part::Text(self.0.next_if(|&c| !in_quotes || "$`\"\\".contains(c)).unwrap_or('\\'))),
                '`' => {
                    word.push(Part::Substitution(parse(&self.until(|c| c == '`'))?));
                    self.0.next().ok_or("no closing quote")?;
                }
                '$' if self.eat('(') => word.push(Part::Substitution(self.script(Some(')'))?)),
                '$' => {
                    let special = self.0.next_if(|&c| c == '$' || c == '?').map(String::from);
                    let name = special.unwrap_or_else(|| self.until(|c| !c.is_ascii_alphanumeric() && c != '_'));
                    word.push(if name.is_empty() { Part::Text('$') } else { Part::Variable(name) });
                }
                _ => word.push(Part::Text(c)),
            }
        }
        if in_quotes { Err("no closing quote") } else { Ok(word) }
    }
}
