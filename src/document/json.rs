//! Builds the tree from JSON tokens, so that the limits hold while the file is read.

use std::mem::discriminant;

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
}

impl<'a> JsonParser<'a> {
    #[inline]
    fn next(&mut self) -> Result<Option<Token<'a>>> {
        match self.scanner.scan() {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {
                Err(self.error("JSON has no comments; remove it"))
            }
            Ok(token) => Ok(token),
            Err(error) => {
                let message = format!("not valid JSON: {}", error.kind());
                Err(self.source.error(error.range().start as u32, message))
            }
        }
    }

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
                let items = self.sequence(&Token::CloseBracket, Self::value, depth + 1)?;
                Kind::List(items.into())
            }
            Some(Token::OpenBrace) => {
                let entries = self.sequence(&Token::CloseBrace, Self::entry, depth + 1)?;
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

    fn entry(&mut self, token: Option<Token<'a>>, depth: u32) -> Result<Entry> {
        let Some(Token::String(key)) = token else {
            return Err(self.invalid("expected a key in double quotes; look for a stray comma"));
        };
        let key_span = self.span_from(self.scanner.token_start());
        if !matches!(self.next()?, Some(Token::Colon)) {
            return Err(self.invalid("expected a colon after the key"));
        }
        let first = self.next()?;
        Ok(Entry {
            key: key.into(),
            key_span,
            value: self.value(first, depth)?,
        })
    }

    fn sequence<T>(
        &mut self,
        close: &Token<'a>,
        item: impl Fn(&mut Self, Option<Token<'a>>, u32) -> Result<T>,
        depth: u32,
    ) -> Result<Vec<T>> {
        let is_end = |token: &Token<'a>| discriminant(token) == discriminant(close);
        let mut items = Vec::new();
        let mut token = self.next()?;
        if token.as_ref().is_some_and(is_end) {
            return Ok(items);
        }
        loop {
            items.push(item(self, token, depth)?);
            match self.next()? {
                Some(Token::Comma) => token = self.next()?,
                Some(token) if is_end(&token) => return Ok(items),
                Some(_) => {
                    return Err(self.invalid("expected a comma or a closing bracket before this"));
                }
                None => return Err(self.invalid("the file ends too early")),
            }
        }
    }
}
