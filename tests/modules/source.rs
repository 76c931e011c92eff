//! Reads the paths that each module names. It works on tokens, so it sees inside macros, and code of every `cfg`.

use proc_macro2::{Spacing, TokenStream, TokenTree};
use std::collections::BTreeMap;

pub type Path = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// What `use` brings in, each with the name that it has here, or `*`.
    pub imports: Vec<(String, Path)>,
    /// Every other path, down to single names.
    pub mentions: Vec<Path>,
}

/// The modules, by their paths from the root.
#[derive(Default)]
pub struct Crate(pub BTreeMap<Path, Module>);

/// Gives the text of a file under `src/`, if there is one.
type Files<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Crate {
    pub fn read(files: Files) -> Self {
        let mut modules = Self::default();
        modules.scan(&Path::new(), files("lib.rs").unwrap().parse().unwrap(), files);
        modules
    }

    fn module(&mut self, path: &Path) -> &mut Module {
        self.0.entry(path.clone()).or_default()
    }

    fn scan(&mut self, module: &Path, stream: TokenStream, files: Files) {
        self.module(module);
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            rest = match rest {
                [_, TokenTree::Ident(name), body, after @ ..] if is(first, "mod") => {
                    let child = [&module[..], &[name.to_string()]].concat();
                    let file = |ending: &str| files(&(child.join("/") + ending));
                    let body = match body {
                        TokenTree::Group(body) => body.stream(),
                        _ => file(".rs").or_else(|| file("/mod.rs")).expect("a module's file").parse().unwrap(),
                    };
                    self.scan(&child, body, files);
                    after
                }
                // `use<…>` is a bound.
                [_, next, ..] if is(first, "use") && !is(next, "<") => {
                    let end = rest.iter().position(|token| is(token, ";")).unwrap();
                    read_use_tree(Path::new(), &rest[1..end], &mut self.module(module).imports);
                    &rest[end..]
                }
                [TokenTree::Group(group), after @ ..] => {
                    self.scan(module, group.stream(), files);
                    after
                }
                [TokenTree::Ident(_), ..] => {
                    let (path, after) = split_path(rest);
                    self.module(module).mentions.push(path);
                    after
                }
                // A range, and then a field or a method.
                [TokenTree::Punct(dot), next, after @ ..] if is(first, ".") => match next {
                    _ if dot.spacing() == Spacing::Joint && is(next, ".") => after,
                    TokenTree::Ident(_) => after,
                    _ => &rest[1..],
                },
                _ => &rest[1..],
            };
        }
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(ident) => ident == text,
        TokenTree::Punct(punct) => text.chars().eq([punct.as_char()]),
        TokenTree::Group(_) | TokenTree::Literal(_) => false,
    }
}

/// Takes names joined by `::` from the front, with any `::` that follows the last.
fn split_path(mut tokens: &[TokenTree]) -> (Path, &[TokenTree]) {
    let mut path = Path::new();
    while let [TokenTree::Ident(name), after @ ..] = tokens {
        path.push(name.to_string());
        match after {
            [first, second, after @ ..] if is(first, ":") && is(second, ":") => tokens = after,
            _ => return (path, after),
        }
    }
    (path, tokens)
}

fn read_use_tree(mut path: Path, tokens: &[TokenTree], imports: &mut Vec<(String, Path)>) {
    let (more, rest) = split_path(tokens);
    path.extend(more);
    path.pop_if(|name| name == "self");
    match rest {
        [TokenTree::Group(group)] => {
            let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
            for branch in tokens.split(|token| is(token, ",")).filter(|branch| !branch.is_empty()) {
                read_use_tree(path.clone(), branch, imports);
            }
        }
        // `*`, or `as` and a name.
        [.., name] => imports.push((name.to_string(), path)),
        [] => imports.push((path.last().unwrap().clone(), path)),
    }
}
