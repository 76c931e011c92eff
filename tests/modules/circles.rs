//! Follows each path to the modules that it draws on, and looks for circles among siblings.

use crate::source::{Crate, Path};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// For each module, the siblings that it or anything inside it draws on.
type Graph = BTreeMap<Path, BTreeSet<Path>>;

/// Each is written as "a → b → a".
pub fn find(source: &Crate) -> Vec<String> {
    let graph = sibling_graph(source);
    let name = |circle: Vec<&Path>| circle.iter().map(|path| path.join("::")).collect::<Vec<_>>().join(" → ");
    graph.keys().filter_map(|first| shortest_circle(&graph, first)).map(name).collect()
}

fn sibling_graph(source: &Crate) -> Graph {
    let mut graph = Graph::new();
    for (from, module) in &source.0 {
        let mut resolver = Resolver { source, used: BTreeSet::new(), following: Vec::new() };
        for (_, path) in &module.imports {
            let imported = resolver.resolve(from, path);
            resolver.used.extend(imported);
        }
        // A module's bare name here would be a variable's.
        module.mentions.iter().for_each(|path| _ = resolver.resolve(from, path));
        for to in resolver.used {
            // Where the paths part. They never do between a module and its ancestor.
            if let Some(depth) = from.iter().zip(&to).position(|(ours, theirs)| ours != theirs) {
                graph.entry(from[..=depth].to_vec()).or_default().insert(to[..=depth].to_vec());
            }
        }
    }
    graph
}

struct Resolver<'a> {
    source: &'a Crate,
    /// The modules that have supplied a name, by defining it or by passing it on.
    used: BTreeSet<Path>,
    /// The imports on the way here, which can lead back to themselves.
    following: Vec<&'a (String, Path)>,
}

impl Resolver<'_> {
    /// Gives the module that a path names, if that is what it names.
    fn resolve(&mut self, module: &Path, path: &[String]) -> Option<Path> {
        path.iter().try_fold(module.clone(), |module, name| match name.as_str() {
            "crate" => Some(Path::new()),
            "super" => Some(module.split_last()?.1.to_vec()),
            "self" => Some(module),
            _ => self.look_up(&module, name),
        })
    }

    fn look_up(&mut self, module: &Path, name: &str) -> Option<Path> {
        self.used.insert(module.clone());
        let mut found = Some([&module[..], &[name.into()]].concat()).filter(|child| self.source.0.contains_key(child));
        for import @ (alias, path) in &self.source.0[module].imports {
            if (alias == name || alias == "*") && !self.following.iter().any(|&other| std::ptr::eq(other, import)) {
                self.following.push(import);
                let target = self.resolve(module, path);
                found = found.or(if alias == name { target } else { target.and_then(|all| self.look_up(&all, name)) });
                self.following.pop();
            }
        }
        found
    }
}

/// Only through later modules, so that each circle is found from one of its members alone.
fn shortest_circle<'a>(graph: &'a Graph, first: &'a Path) -> Option<Vec<&'a Path>> {
    let (mut ways, mut seen) = (VecDeque::from([vec![first]]), BTreeSet::new());
    while let Some(way) = ways.pop_front() {
        for next in graph.get(*way.last()?).into_iter().flatten() {
            let longer = [&way[..], &[next]].concat();
            if next == first {
                return Some(longer);
            } else if next > first && seen.insert(next) {
                ways.push_back(longer);
            }
        }
    }
    None
}
