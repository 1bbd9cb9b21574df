//! Builds the tree from JSON tokens, so that the limits hold while the file is read.

use std::mem::discriminant;

use jsonc_parser::errors::ParseError;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Entry, Kind, Node, SourceText, Span};
use crate::words::limits::Size;
use crate::words::{Error, Result};

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(source: &SourceText, shadowed: &mut Vec<Entry>) -> Result<Node> {
    let mut parser = JsonParser {
        scanner: Scanner::new(&source.text, &STRICT),
        source,
        shadowed,
        nodes: 0,
        items: Vec::new(),
        entries: Vec::new(),
    };
    let first = parser.next()?;
    let root = parser.value(first, 0)?;
    match parser.next()? {
        None => Ok(root),
        Some(_) => {
            Err(parser.error("more follows the end of the JSON value; keep one value a file"))
        }
    }
}

struct JsonParser<'a> {
    scanner: Scanner<'a>,
    source: &'a SourceText,
    shadowed: &'a mut Vec<Entry>,
    nodes: u32,
    /// Of all the lists and maps that are open, so that each is allocated once, at its full size.
    items: Vec<Node>,
    entries: Vec<Entry>,
}

impl<'a> JsonParser<'a> {
    #[inline(always)]
    fn next(&mut self) -> Result<Option<Token<'a>>> {
        match self.scanner.scan() {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {
                Err(self.error("JSON has no comments; remove it"))
            }
            Ok(token) => Ok(token),
            Err(error) => Err(self.unscannable(&error)),
        }
    }

    #[cold]
    fn unscannable(&self, error: &ParseError) -> Error {
        let message = format!("not valid JSON: {}", error.kind());
        self.source.error(error.range().start as u32, message)
    }

    #[cold]
    fn error(&self, message: &str) -> Error {
        self.source
            .error(self.scanner.token_start() as u32, message)
    }

    fn invalid(&self, reason: &str) -> Error {
        self.error(&format!("not valid JSON: {reason}"))
    }

    fn span_from(&self, start: usize) -> Span {
        Span::of(start..self.scanner.token_end())
    }

    fn value(&mut self, token: Option<Token<'a>>, depth: u32) -> Result<Node> {
        self.nodes += 1;
        let start = self.scanner.token_start();
        let size = Size {
            nodes: self.nodes,
            bytes: 0,
            depth,
        };
        size.check()
            .map_err(|limit| self.source.past_limit(start as u32, limit))?;

        let kind = match token {
            Some(Token::String(text)) => Kind::Quoted(text.into()),
            Some(Token::Number(text)) => Kind::Bare(text.into()),
            Some(Token::Boolean(true)) => Kind::Bare("true".into()),
            Some(Token::Boolean(false)) => Kind::Bare("false".into()),
            Some(Token::Null) => Kind::Null,
            Some(Token::OpenBracket) => {
                let first = self.items.len();
                self.sequence(&Token::CloseBracket, Self::add_item, depth + 1)?;
                Kind::List(self.items.drain(first..).collect())
            }
            Some(Token::OpenBrace) => {
                let first = self.entries.len();
                self.sequence(&Token::CloseBrace, Self::add_entry, depth + 1)?;
                let entries = self.entries.drain(first..).collect();
                return Ok(Node::map_noting(
                    entries,
                    self.span_from(start),
                    self.shadowed,
                ));
            }
            Some(_) => {
                return Err(
                    self.invalid("expected a value; look for a stray comma or missing quotes")
                );
            }
            None => return Err(self.invalid("the file ends too early")),
        };
        Ok(Node::new(kind, self.span_from(start)))
    }

    fn add_item(&mut self, token: Option<Token<'a>>, depth: u32) -> Result<()> {
        let item = self.value(token, depth)?;
        self.items.push(item);
        Ok(())
    }

    fn add_entry(&mut self, token: Option<Token<'a>>, depth: u32) -> Result<()> {
        let Some(Token::String(key)) = token else {
            return Err(self.invalid("expected a key in double quotes; look for a stray comma"));
        };
        let key_span = self.span_from(self.scanner.token_start());
        if !matches!(self.next()?, Some(Token::Colon)) {
            return Err(self.invalid("expected a colon after the key"));
        }
        let first = self.next()?;
        let value = self.value(first, depth)?;
        self.entries.push(Entry {
            key: key.into(),
            key_span,
            value,
        });
        Ok(())
    }

    fn sequence(
        &mut self,
        close: &Token<'a>,
        add: impl Fn(&mut Self, Option<Token<'a>>, u32) -> Result<()>,
        depth: u32,
    ) -> Result<()> {
        let is_end = |token: &Token<'a>| discriminant(token) == discriminant(close);
        let mut token = self.next()?;
        if token.as_ref().is_some_and(is_end) {
            return Ok(());
        }
        loop {
            add(self, token, depth)?;
            match self.next()? {
                Some(Token::Comma) => token = self.next()?,
                Some(token) if is_end(&token) => return Ok(()),
                Some(_) => {
                    return Err(self.invalid("expected a comma or a closing bracket before this"));
                }
                None => return Err(self.invalid("the file ends too early")),
            }
        }
    }
}
